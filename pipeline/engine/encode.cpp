#include "engine/encode.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

/// A page holds its sprites' pixels outside the memory budget, so more threads must not mean more pages at once.
/// Their bands keep the other threads busy.
constexpr size_t most_pages_in_flight = 8;

/// A page is a job, keyed by its bands. Its result is the file's size and digest; the cache holds the bytes by band.
struct PageJob {
  std::vector<Band> bands;
  Digest key;
  std::optional<FileFacts> facts;
};

PageJob plan_job(const PagePlan& page, Compression compression, const Cache& cache) {
  PageJob job{cut_into_bands(page, band_rows(page.size.w))};
  ByteWriter key;
  key.put("page");
  for (Band& band : job.bands) {
    band.key = hash_of("png", band.key, compression);
    key.put(band.key);
  }
  job.key = hash_bytes(key.bytes());
  if (const auto facts = cache.fact(job.key)) job.facts = ByteReader(*facts).get<FileFacts>();
  return job;
}

std::string encode_page(const PagePlan& page, const PageJob& job, Compression compression, const SpritePixels& pixels,
                        Workspace& work) {
  std::vector<std::string> encoded(job.bands.size());
  std::vector<size_t> missing;
  std::vector<bool> is_needed(page.stamps.size());
  for (size_t i = 0; i < job.bands.size(); ++i) {
    if (std::optional<std::string> stored = work.cache.blob(job.bands[i].key)) {
      encoded[i] = std::move(*stored);
      work.progress.advance();
      continue;
    }
    missing.push_back(i);
    for (const size_t stamp : job.bands[i].stamps) is_needed[stamp] = true;
  }

  // Fetched for the whole page first, since many sprites lie in two bands.
  std::vector<SharedPatch> stamps(page.stamps.size());
  parallel_for(stamps.size(), [&](size_t i) {
    if (is_needed[i]) stamps[i] = finish_stamp(page, i, pixels(page.stamps[i].sprite));
  });
  parallel_for(missing.size(), [&](size_t i) {
    const Band& band = job.bands[missing[i]];
    encoded[missing[i]] = encode_band(draw_band(page, band, stamps), compression);
    work.cache.put_blob(band.key, encoded[missing[i]]);
    work.progress.advance();
  });
  return assemble_png(page.size, encoded);
}

}  // namespace

FileTable encode_images(std::span<const PagePlan> images, size_t page_count, Compression compression,
                        const SpritePixels& pixels, Output& output, Workspace& work) {
  std::vector<PageJob> jobs(images.size());
  parallel_for(images.size(), [&](size_t i) { jobs[i] = plan_job(images[i], compression, work.cache); });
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
    const std::string file = encode_page(images[i], job, compression, pixels, work);
    const FileFacts facts = facts_of_file(file);
    if (job.facts != facts) {
      work.cache.put_fact(job.key, bytes_of(std::span(&facts, 1)));
      work.cache.commit_facts();
      job.facts = facts;
    }
    if (!output.holds(images[i].file, facts)) output.put(images[i].file, file, facts);
  };
  for (size_t first = 0; first < page_count; first += most_pages_in_flight) {
    parallel_for(std::min(most_pages_in_flight, page_count - first), [&](size_t i) { encode(first + i); });
  }
  parallel_for(images.size() - page_count, [&](size_t i) { encode(page_count + i); });

  FileTable files;
  for (size_t i = 0; i < jobs.size(); ++i) files[images[i].file] = *jobs[i].facts;
  return files;
}

}  // namespace spritebake
