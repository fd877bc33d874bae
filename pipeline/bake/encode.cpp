#include "engine/encode.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "engine/page_palette.hpp"
#include "image/png_indexed.hpp"
#include "image/webp.hpp"

namespace spritebake {
namespace {

/// A page holds its sprites' pixels outside the memory budget, so more threads must not mean more pages at once.
/// Their bands keep the other threads busy.
constexpr size_t most_pages_in_flight = 8;

enum class Encoding : uint8_t { rgba_png, png_indexed_if_possible, webp };

/// A page is a job, keyed by its bands. Its result is the file's size and digest; the cache holds the bytes by band.
struct PageJob {
  Encoding encoding;
  Compression compression;
  std::vector<Band> bands;
  Digest key;
  std::optional<FileFacts> facts;
};

/// How many of the first images are encoded at once: those that fit half the budget, and at least one.
size_t count_in_flight(std::span<const PagePlan> images, uint64_t budget) {
  size_t count = 0;
  for (uint64_t bytes = 0; count < images.size(); ++count) {
    bytes += images[count].size.area() * sizeof(Rgba);
    if (bytes > budget / 2) break;
  }
  return std::max<size_t>(count, 1);
}

Encoding page_encoding(const AtlasSettings& settings) {
  if (settings.image == ImageFormat::webp) return Encoding::webp;
  return settings.indexed ? Encoding::png_indexed_if_possible : Encoding::rgba_png;
}

PageJob plan_job(const PagePlan& page, Encoding encoding, Compression compression, const Cache& cache) {
  // A WebP file cannot be joined from pieces, so it is one band.
  PageJob job{encoding, compression,
              cut_into_bands(page, encoding == Encoding::webp ? page.size.h : band_rows(page.size.w))};
  ByteWriter key;
  key.put("page", encoding, compression);
  for (const Band& band : job.bands) key.put(band.key);
  job.key = hash_bytes(key.bytes());
  if (const auto facts = cache.fact(job.key)) job.facts = ByteReader(*facts).get<FileFacts>();
  return job;
}

/// Each band's bytes, from the cache or else from `encode`. `method` is the digest of all that `encode` depends on.
std::vector<std::string> encode_bands(PageCanvas& canvas, const Digest& method, Workspace& work,
                                      const std::function<std::string(const Image&)>& encode) {
  const auto key_of = [&](size_t band) { return hash_of("encoded band", canvas.bands()[band].key, method); };
  std::vector<std::string> encoded(canvas.bands().size());
  std::vector<size_t> missing;
  for (size_t i = 0; i < encoded.size(); ++i) {
    if (std::optional<std::string> stored = work.cache.blob(key_of(i))) {
      encoded[i] = std::move(*stored);
      work.progress.advance();
    } else {
      missing.push_back(i);
    }
  }
  canvas.draw(missing, [&](size_t band, const Image& rows) {
    encoded[band] = encode(rows);
    work.cache.put_blob(key_of(band), encoded[band]);
    work.progress.advance();
  });
  return encoded;
}

std::string encode_page(const PagePlan& page, const PageJob& job, const SpritePixels& pixels, Workspace& work) {
  PageCanvas canvas(page, job.bands, pixels);
  if (job.encoding == Encoding::webp) {
    const auto encode = [&](const Image& rows) { return encode_webp(rows, job.compression); };
    return std::move(encode_bands(canvas, hash_of("webp", job.compression), work, encode).front());
  }
  std::vector<Rgba> palette;
  if (job.encoding == Encoding::png_indexed_if_possible) palette = find_page_palette(canvas, work.cache);
  const Digest method = hash_of("png", job.compression, bytes_of(std::span(palette)));
  const std::vector<std::string> bands = encode_bands(canvas, method, work, [&](const Image& rows) {
    return palette.empty() ? encode_band(rows, job.compression) : encode_indexed_band(rows, palette, job.compression);
  });
  return palette.empty() ? assemble_png(page.size, bands) : assemble_indexed_png(page.size, palette, bands);
}

}  // namespace

FileTable encode_images(std::span<const PagePlan> images, size_t page_count, const AtlasSettings& settings,
                        const SpritePixels& pixels, Output& output, Workspace& work) {
  std::vector<PageJob> jobs(images.size());
  parallel_for(images.size(), [&](size_t i) {
    const Encoding encoding = i < page_count ? page_encoding(settings) : Encoding::rgba_png;
    jobs[i] = plan_job(images[i], encoding, settings.compression, work.cache);
  });
  std::vector<Digest> pending;
  size_t band_count = 0;
  for (size_t i = 0; i < jobs.size(); ++i) {
    band_count += jobs[i].bands.size();
    if (jobs[i].facts) continue;
    pending.push_back(jobs[i].key);
    if (i < page_count) work.remade_pages.push_back(images[i].file);
  }
  work.counters.pages_encoded = work.remade_pages.size();
  work.counters.resumed += work.ledger.begin(pending);

  work.progress.begin_stage("encoding", band_count);
  const auto encode = [&](size_t i) {
    PageJob& job = jobs[i];
    if (job.facts && output.holds(images[i].file, *job.facts)) {
      for (size_t band = 0; band < job.bands.size(); ++band) work.progress.advance();
      return;
    }
    const std::string file = encode_page(images[i], job, pixels, work);
    const FileFacts facts = facts_of_file(file);
    if (job.facts != facts) {
      work.cache.put_fact(job.key, bytes_of(std::span(&facts, 1)));
      work.cache.commit_facts();
      job.facts = facts;
    }
    if (!output.holds(images[i].file, facts)) output.put(images[i].file, file, facts);
  };
  for (size_t first = 0; first < images.size();) {
    const auto rest = first < page_count ? images.subspan(first, std::min(most_pages_in_flight, page_count - first))
                                         : images.subspan(first);
    const size_t count = count_in_flight(rest, work.store.budget());
    parallel_for(count, [&](size_t i) { encode(first + i); });
    first += count;
  }
  FileTable files;
  for (size_t i = 0; i < jobs.size(); ++i) files[images[i].file] = *jobs[i].facts;
  return files;
}

}  // namespace spritebake
