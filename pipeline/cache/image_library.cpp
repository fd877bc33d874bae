#include "cache/image_library.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace spritebake {

namespace {

/// Groups a file's cells into batches, because caching each of a font's thousands of glyphs separately would be slow.
class Batcher {
 public:
  /// The number of the next cell's batch.
  uint32_t add(const Rect& box) {
    constexpr uint64_t most_pixels = 1 << 16;
    if (pixels_ > 0 && pixels_ + box.size().area() > most_pixels) {
      ++number_;
      pixels_ = 0;
    }
    pixels_ += box.size().area();
    return number_;
  }

 private:
  uint32_t number_ = 0;
  uint64_t pixels_ = 0;
};

Digest batch_key(const Digest& file, const CellReader& reader, uint32_t batch) {
  return hash_of("cells", file, reader.key, batch);
}

}  // namespace

ImageLibrary::Entry& ImageLibrary::entry(uint32_t file) {
  const std::scoped_lock lock(mutex_);
  return entries_[file];
}

FileDetails ImageLibrary::decode(Entry& file, std::string_view bytes,
                                 const std::function<void(const SharedPatch&)>& sink) {
  ++files_decoded_;
  ++file.times_decoded;
  Batcher batcher;
  uint32_t number = 0;
  std::vector<SharedPatch> batch;
  const auto store_batch = [&] {
    if (!batch.empty()) stored_.put(batch_key(file.digest, file.reader, number), std::exchange(batch, {}));
  };
  try {
    FileDetails details = file.reader.decode(bytes, [&](Patch decoded) {
      const SharedPatch cell = share(std::move(decoded));
      sink(cell);
      if (!file.reader.is_slow) return;
      if (const uint32_t next = batcher.add(cell->box()); next != number) {
        store_batch();
        number = next;
      }
      batch.push_back(cell);
    });
    store_batch();
    return details;
  } catch (const Error& error) {
    throw error.at({file.path.path});
  }
}

SharedPatch ImageLibrary::from_stored_batch(const Entry& file, uint32_t cell) {
  const auto stored = stored_.find(batch_key(file.digest, file.reader, file.batches[cell]));
  if (!stored) return nullptr;
  const auto first =
      static_cast<size_t>(std::ranges::lower_bound(file.batches, file.batches[cell]) - file.batches.begin());
  for (size_t i = 0; i < stored->size(); ++i) store_.put(file.cell_keys[first + i], (*stored)[i]);
  return (*stored)[cell - first];
}

LoadedImage ImageLibrary::load(const SourcePath& path, CellReader reader, InputList& asked) {
  std::unique_lock lock(mutex_);
  const auto number = static_cast<uint32_t>(entries_.size());
  Entry& file = entries_.emplace_back();
  lock.unlock();
  file.path = path;
  file.reader = std::move(reader);
  const auto facts_key = [&](const Digest& digest) { return hash_of("image", digest, file.reader.key); };
  std::optional<std::string_view> facts;
  if (const std::optional<Digest> digest = file.reader.reads_file ? reader_.known_digest(path, asked) : Digest{})
    facts = cache_.fact(facts_key(file.digest = *digest));
  std::string fresh;
  if (!facts) {
    // A layered working file can take hundreds of megabytes, and its pixels about twice as much.
    std::optional<PixelStore::Reservation> room_for_file;
    if (file.reader.is_slow) room_for_file.emplace(store_, 3 * reader_.size_of(path));
    // One buffer is hashed and decoded, so a save cannot pair one version's digest with another's pixels.
    const TrackedReader::Content content =
        file.reader.reads_file ? reader_.read(path, limits::image_file_bytes, asked) : TrackedReader::Content();
    facts = cache_.fact(facts_key(file.digest = content.digest));
    if (!facts) {
      // Decoding needs memory for the image and for the cell that is cut from it.
      // TGA has no signature, so it is the fallback when no other format matches.
      const Size size = declared_image_size(content.bytes, decoder_for_name(".tga"));
      const PixelStore::Reservation room(store_, 2 * size.area() * sizeof(Rgba));
      ByteWriter cells;
      const FileDetails found = decode(file, content.bytes, [&](const SharedPatch& cell) {
        const PatchFacts of_cell = facts_of(*cell);
        cells.put(of_cell);
        store_.put(cell_key(of_cell), cell);
      });
      fresh = ByteWriter().put(found.details, found.unusual_colors).take() + cells.bytes();
      facts = fresh;
      cache_.put_fact(facts_key(content.digest), *facts);
    }
  }

  ByteReader in(*facts);
  LoadedImage image{{std::string(in.text()), std::string(in.text())}};
  Batcher batcher;
  for (uint32_t cell = 0; !in.done(); ++cell) {
    const auto of_cell = in.get<PatchFacts>();
    image.cells.push_back(source_cell({number, cell, of_cell, file.reader.trims}));
    file.cell_keys.push_back(image.cells.back()->key);
    if (file.reader.is_slow) file.batches.push_back(batcher.add(of_cell.box));
  }
  return image;
}

SharedPatch ImageLibrary::pixels(const Digest& key, const node::Cell& cell) {
  if (SharedPatch pixels = store_.find(key)) return pixels;
  Entry& file = entry(cell.file);
  const PixelStore::Reservation room(store_, 2 * cell.facts.size.area() * sizeof(Rgba));
  const std::scoped_lock lock(file.decoding);
  if (SharedPatch pixels = store_.find(key)) return pixels;

  if (SharedPatch pixels = file.reader.is_slow ? from_stored_batch(file, cell.cell) : nullptr) return pixels;

  // A sheet that has been evicted from memory would be decoded again for every cell that is drawn.
  // So when a sheet is decoded a second time, each of its cells is stored separately.
  const bool evicted_sheet = !file.reader.is_slow && file.cell_keys.size() > 1 && file.times_decoded > 0;
  if (const auto stored = evicted_sheet ? stored_.find(key) : std::nullopt) {
    store_.put(key, stored->front());
    return stored->front();
  }
  SharedPatch wanted;
  size_t index = 0;
  const std::string bytes =
      file.reader.reads_file ? reader_.read_again(file.path, limits::image_file_bytes, file.digest) : "";
  decode(file, bytes, [&](const SharedPatch& pixels) {
    store_.put(file.cell_keys[index], pixels);
    if (evicted_sheet && file.times_decoded == 2) stored_.put(file.cell_keys[index], {&pixels, 1});
    if (index++ == cell.cell) wanted = pixels;
  });
  store_.put(key, wanted);  // Stored again, in case later cells have evicted it.
  return wanted;
}

}  // namespace spritebake
