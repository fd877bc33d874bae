// The image files of one bake. The cache maps a file's digest to its cells' facts, so a file is decoded only when it
// has changed or when a cell must be drawn that is no longer in memory.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "cache/cache.hpp"
#include "cache/pixel_store.hpp"
#include "project/tracked_reader.hpp"
#include "recipe/recipe.hpp"
#include "sources/sources.hpp"

namespace spritebake {

/// Safe from any thread.
class ImageLibrary {
 public:
  ImageLibrary(TrackedReader& reader, Cache& cache, PixelStore& store, StoredPixels& stored)
      : reader_(reader), cache_(cache), store_(store), stored_(stored) {}

  LoadedImage load(const SourcePath& path, CellReader reader, InputList& asked);
  /// From memory, the cache or the source.
  SharedPatch pixels(const Digest& key, const node::Cell& cell);
  const SourcePath& path_of(const node::Cell& cell) { return entry(cell.file).path; }
  size_t decoded_count() const { return files_decoded_; }

 private:
  struct Entry {
    SourcePath path;
    CellReader reader;
    Digest digest;
    std::vector<Digest> cell_keys;
    /// For a slow file, the number of the batch in which the cache keeps each cell.
    std::vector<uint32_t> batches;
    std::mutex decoding;
    int times_decoded = 0;
  };

  Entry& entry(uint32_t file);
  /// Null if the cache lacks it.
  SharedPatch from_stored_batch(const Entry& file, uint32_t cell);
  /// It stores the cells of a slow file.
  FileDetails decode(Entry& file, std::string_view bytes, const std::function<void(const SharedPatch&)>& sink);

  TrackedReader& reader_;
  Cache& cache_;
  PixelStore& store_;
  StoredPixels& stored_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::atomic<size_t> files_decoded_ = 0;
};

}  // namespace spritebake
