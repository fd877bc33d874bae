// The image files of one bake. The cache maps a file's digest to its cells' facts.
// So a file is decoded only when it has changed, or when a cell is needed that is no longer in memory.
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
  /// Returns a cell's pixels from memory, from the cache or by decoding the source file.
  SharedPatch pixels(const Digest& key, const node::Cell& cell);
  const SourcePath& path_of(const node::Cell& cell) { return entry(cell.file).path; }
  size_t decoded_count() const { return files_decoded_; }

 private:
  struct Entry {
    SourcePath path;
    CellReader reader;
    Digest digest;
    std::vector<Digest> cell_keys;
    /// For a file that is slow to decode, the number of the cached batch that holds each cell.
    std::vector<uint32_t> batches;
    std::mutex decoding;
    int times_decoded = 0;
  };

  Entry& entry(uint32_t file);
  /// Returns a cell's pixels from its stored batch, or null if that batch is not stored.
  SharedPatch from_stored_batch(const Entry& file, uint32_t cell);
  /// Passes each decoded cell to `sink`. If the file is slow to decode, this also stores the cells in batches.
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
