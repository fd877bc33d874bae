#include "cache/image_library.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace spritebake {

ImageLibrary::Entry& ImageLibrary::entry(uint32_t file) {
  const std::scoped_lock lock(mutex_);
  return entries_[file];
}

FileDetails ImageLibrary::decode(Entry& file, std::string_view bytes, const CellSink& sink) {
  ++files_decoded_;
  ++file.times_decoded;
  try {
    return file.reader.decode(bytes, sink);
  } catch (const Error& error) {
    throw error.at({file.path.path});
  }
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
  if (const std::optional<Digest> digest = reader_.known_digest(path, asked))
    facts = cache_.fact(facts_key(file.digest = *digest));
  std::string fresh;
  if (!facts) {
    // One buffer is hashed and decoded, so a save cannot pair one version's digest with another's pixels.
    const TrackedReader::Content content = reader_.read(path, limits::image_file_bytes, asked);
    facts = cache_.fact(facts_key(file.digest = content.digest));
    if (!facts) {
      // Decoding holds the image and the cell that is cut from it. A TGA file has no signature, so that is tried last.
      const Size size = declared_image_size(content.bytes, decoder_for_name(".tga"));
      const PixelStore::Reservation room(store_, 2 * size.area() * sizeof(Rgba));
      ByteWriter cells;
      const FileDetails found = decode(file, content.bytes, [&](Patch cell) {
        const PatchFacts of_cell = facts_of(cell);
        cells.put(of_cell);
        store_.put(cell_key(of_cell), share(std::move(cell)));
      });
      fresh = ByteWriter().put(found.details, found.unusual_colors).take() + cells.bytes();
      facts = fresh;
      cache_.put_fact(facts_key(content.digest), *facts);
    }
  }

  ByteReader in(*facts);
  LoadedImage image{{std::string(in.text()), std::string(in.text())}};
  for (uint32_t cell = 0; !in.done(); ++cell) {
    const auto of_cell = in.get<PatchFacts>();
    image.cells.push_back(source_cell({number, cell, of_cell, file.reader.trims}));
    file.cell_keys.push_back(image.cells.back()->key);
  }
  return image;
}

SharedPatch ImageLibrary::pixels(const Digest& key, const node::Cell& cell) {
  if (SharedPatch pixels = store_.find(key)) return pixels;
  Entry& file = entry(cell.file);
  const PixelStore::Reservation room(store_, 2 * cell.facts.size.area() * sizeof(Rgba));
  const std::scoped_lock lock(file.decoding);
  if (SharedPatch pixels = store_.find(key)) return pixels;

  // A sheet that does not stay in memory would be decoded for every cell drawn. So the second time, its cells are
  // stored where each can be had alone.
  const bool evicted_sheet = file.cell_keys.size() > 1 && file.times_decoded > 0;
  if (const auto stored = evicted_sheet ? stored_.find(key) : std::nullopt) {
    store_.put(key, stored->front());
    return stored->front();
  }
  SharedPatch wanted;
  size_t index = 0;
  decode(file, reader_.read_again(file.path, limits::image_file_bytes, file.digest), [&](Patch decoded) {
    const SharedPatch pixels = share(std::move(decoded));
    store_.put(file.cell_keys[index], pixels);
    if (evicted_sheet && file.times_decoded == 2) stored_.put(file.cell_keys[index], {&pixels, 1});
    if (index++ == cell.cell) wanted = pixels;
  });
  store_.put(key, wanted);  // again, in case the cells after it pushed it out
  return wanted;
}

}  // namespace spritebake
