#include "bake/encode.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <vector>

#include "bake/canvas.hpp"
#include "base/parallel.hpp"
#include "cache/cache.hpp"
#include "codecs/png_writer.hpp"
#include "codecs/texture_containers.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

/// A page that is being encoded holds its sprites' pixels outside the memory budget, so the number of such pages must
/// not grow with the number of threads. The pages' bands keep the remaining threads busy.
constexpr size_t most_pages_in_flight = 8;

/// Returns how many images from the start of the list to encode at once: as many as fit in half the
/// budget, and at least one.
size_t count_in_flight(std::span<const PagePlan> images, uint64_t budget) {
  size_t count = 0;
  for (uint64_t bytes = 0; count < images.size(); ++count) {
    bytes += images[count].size.area() * sizeof(Rgba);
    if (bytes > budget / 2) break;
  }
  return std::max<size_t>(count, 1);
}

PageTask plan_task(const PagePlan& page, bool is_loose, const AtlasSettings& settings, const Cache& cache) {
  const PageEncoder& encoder = *page.format.encoder;
  PageTask task{!is_loose && settings.indexed && encoder.takes_palette, settings.compression,
                cut_into_bands(page, encoder.band_rows(page.size, page.format))};
  ByteWriter key;
  key.put("page", page.format.digest(), page.alpha, task.wants_palette, task.compression);
  for (const Band& band : task.bands) key.put(band.key);
  task.key = hash_bytes(key.bytes());
  if (const auto facts = cache.fact(task.key)) task.facts = ByteReader(*facts).get<FileFacts>();
  task.is_new = !task.facts;
  return task;
}

/// Encodes the bands of one page, and keeps each in the cache under a digest that stands for its pixels.
class BandEncoder {
 public:
  /// `reduction` is a digest of the palette that the page was quantised to, or zero if it was not quantised.
  BandEncoder(const EncodeOptions& options, const Digest& reduction, Cache& cache)
      : options_(options),
        cache_(cache),
        method_(hash_of(options.format.digest(), options.compression, options.alpha, bytes_of(options.palette),
                        reduction)) {}

  std::optional<std::string> stored(const Digest& pixels) const { return cache_.blob(key_of(pixels)); }
  std::string encode(const Digest& pixels, const Image& rows) const {
    std::string bytes = options_.format.encoder->encode_band(rows, options_);
    cache_.put_blob(key_of(pixels), bytes);
    return bytes;
  }

 private:
  Digest key_of(const Digest& pixels) const { return hash_of("encoded band", pixels, method_); }

  const EncodeOptions& options_;
  Cache& cache_;
  Digest method_;
};

std::vector<std::string> encode_bands(PageCanvas& canvas, const BandEncoder& encoder, Progress& progress) {
  std::vector<std::string> encoded(canvas.bands().size());
  std::vector<size_t> missing;
  for (size_t i = 0; i < encoded.size(); ++i) {
    if (std::optional<std::string> stored = encoder.stored(canvas.bands()[i].key)) {
      encoded[i] = std::move(*stored);
      progress.advance();
    } else {
      missing.push_back(i);
    }
  }
  canvas.draw(missing, [&](size_t band, const Image& rows) {
    encoded[band] = encoder.encode(canvas.bands()[band].key, rows);
    progress.advance();
  });
  return encoded;
}

/// Appends the encoded bands of the smaller mipmap levels. Each level is filtered from the whole previous level,
/// because an odd size shifts every row. The bands are therefore keyed by a hash of their pixels, so that only those
/// that an edit changed are encoded.
void add_mipmaps(const PagePlan& page, PageCanvas& canvas, const BandEncoder& encoder,
                 std::vector<std::string>& encoded) {
  Image level = canvas.draw_whole();
  const std::vector<Size> sizes = mipmap_sizes(page.size);
  for (const Size size : std::span(sizes).subspan(1)) {
    const bool is_straight = page.alpha == AlphaMeaning::straight;
    level = resampled(level, size, is_straight ? ScaleFilter::smooth : ScaleFilter::smooth_data);
    // Bleed by one pixel only.
    // Texture filtering reads no further, and a wider bleed would spread an edit over more bands.
    if (page.finish.bleed) bleed_colors(level, 1);
    const int rows = page.format.encoder->band_rows(size, page.format);
    const size_t first = encoded.size();
    encoded.resize(first + static_cast<size_t>((size.h + rows - 1) / rows));
    parallel_for(encoded.size() - first, [&](size_t i) {
      const Image band = crop(level, intersect({0, static_cast<int>(i) * rows, size.w, rows}, rect_of(size)));
      const Digest pixels = hash_of("mipmap band", band.size(), hash_bytes(bytes_of(band.pixels())));
      std::optional<std::string> stored = encoder.stored(pixels);
      encoded[first + i] = stored ? std::move(*stored) : encoder.encode(pixels, band);
    });
  }
}

std::string encode_page(const PagePlan& page, const PageTask& task, const SpritePixels& pixels, Workspace& work) {
  PageCanvas canvas(page, task.bands, pixels);
  std::vector<Rgba> palette =
      task.wants_palette || page.format.colors > 0 ? canvas.find_palette(work.cache) : std::vector<Rgba>();
  const bool is_reduced = page.format.colors > 0 && (palette.empty() || std::ssize(palette) > page.format.colors);
  if (is_reduced) palette = canvas.reduce(task.compression);
  const EncodeOptions options{page.format, task.compression, page.alpha,
                              task.wants_palette ? palette : std::span<const Rgba>()};
  const BandEncoder encoder(options, is_reduced ? hash_bytes(bytes_of(std::span(palette))) : Digest{}, work.cache);
  std::vector<std::string> bands = encode_bands(canvas, encoder, work.progress);
  if (page.format.mipmaps) add_mipmaps(page, canvas, encoder, bands);
  return page.format.encoder->assemble(page.size, bands, options);
}

}  // namespace

ImageEncoder::ImageEncoder(std::span<const PagePlan> images, size_t page_count, const AtlasSettings& settings,
                           ImagePixels pixels, Workspace& work)
    : images_(images),
      page_count_(page_count),
      pixels_(std::move(pixels)),
      work_(work),
      tasks_(images.size()),
      unnamed_(work.site.disk, work.site.memory / 8) {
  parallel_for(images.size(),
               [&](size_t i) { tasks_[i] = plan_task(images[i], i >= page_count, settings, work.cache); });
  std::vector<Digest> pending;
  for (const PageTask& task : tasks_) {
    if (task.is_new) pending.push_back(task.key);
  }
  resumed_ = work.pending.begin(pending);
}

void ImageEncoder::for_each_image(size_t count, const std::function<void(size_t)>& visit) {
  size_t band_count = 0;
  for (const PageTask& task : std::span(tasks_).first(count)) band_count += task.bands.size();
  work_.progress.begin_stage("encoding", band_count);
  for (size_t first = 0; first < count;) {
    const auto rest = first < page_count_ ? images_.subspan(first, std::min(most_pages_in_flight, page_count_ - first))
                                          : images_.subspan(first);
    const size_t at_once = count_in_flight(rest, work_.store.budget());
    parallel_for(at_once, [&](size_t i) { visit(first + i); });
    first += at_once;
  }
}

std::string ImageEncoder::encode(size_t index) {
  PageTask& task = tasks_[index];
  std::string bytes = encode_page(
      images_[index], task, [&](size_t sprite) { return pixels_(index, sprite); }, work_);
  const FileFacts facts = facts_of_file(bytes);
  if (task.facts == facts) return bytes;
  work_.cache.put_fact(task.key, bytes_of(std::span(&facts, 1)));
  work_.cache.commit_facts();
  task.facts = facts;
  return bytes;
}

std::vector<FileFacts> ImageEncoder::page_facts() {
  std::vector<FileFacts> facts(page_count_);
  for_each_image(page_count_, [&](size_t i) {
    if (!tasks_[i].facts) unnamed_.put(std::to_string(i), encode(i));
    facts[i] = *tasks_[i].facts;
  });
  return facts;
}

std::vector<std::string> ImageEncoder::new_pages() const {
  std::vector<std::string> files;
  for (size_t i = 0; i < page_count_; ++i) {
    if (tasks_[i].is_new) files.push_back(images_[i].file);
  }
  return files;
}

FileTable ImageEncoder::write(Output& output) {
  // If pages are named only by their digests, equal pages have the same name and are written once.
  std::set<std::string_view> names;
  std::vector<bool> is_copy;
  for (const PagePlan& image : images_) is_copy.push_back(!names.insert(image.file).second);

  for_each_image(tasks_.size(), [&](size_t i) {
    PageTask& task = tasks_[i];
    const std::string& name = images_[i].file;
    const auto is_there = [&] { return is_copy[i] || output.holds(name, *task.facts); };
    const bool is_encoded = unnamed_.contains(std::to_string(i));
    if (!is_encoded && !(task.facts && is_there())) {
      const std::string bytes = encode(i);
      if (!is_there()) output.put(name, bytes, *task.facts);
      return;
    }
    for (size_t band = 0; band < task.bands.size(); ++band) work_.progress.advance();
    if (is_encoded && !is_there()) output.put(name, unnamed_.get(std::to_string(i)), *task.facts);
  });
  FileTable files;
  for (size_t i = 0; i < tasks_.size(); ++i) files[images_[i].file] = *tasks_[i].facts;
  return files;
}

}  // namespace spritebake
