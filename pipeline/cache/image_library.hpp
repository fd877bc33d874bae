// The image files of one bake. The cache maps a file's digest to its cells' facts, so a file is decoded only when it
// has changed or when a cell must be drawn that is no longer in memory.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include <set>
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

  LoadedImage load(const SourcePath& path, CellReader reader);
  /// For a kind, whose description may then depend on these pixels.
  SharedPatch pixels(const Digest& key, const node::Cell& cell);
  /// From memory, the cache or the source.
  SharedPatch pixels_to_draw(const Digest& key, const node::Cell& cell);
  const SourcePath& path_of(const node::Cell& cell) { return entry(cell.file).path; }
  /// How many files have been decoded since the last call.
  size_t take_decoded_count();

  /// Loads files again, which the reader has forgotten, and returns their cells that changed. It returns nothing if a
  /// kind could tell the new files from the old, and the library is then of no more use. Kinds see a file's details,
  /// its cells' boxes, and which cells are equal.
  std::optional<CellReplacer::Cells> reload(const std::set<std::string_view>& paths);

 private:
  struct Entry {
    SourcePath path;
    CellReader reader;
    /// Absent if the file could not be loaded, or if a kind has seen its pixels.
    std::optional<Digest> outline;
    std::vector<Digest> cell_keys;
    std::mutex decoding;
    int times_decoded = 0;
  };

  LoadedImage load(Entry& file, uint32_t number);
  Entry& entry(uint32_t file);
  FileDetails decode(Entry& file, std::string_view bytes, const CellSink& sink);

  TrackedReader& reader_;
  Cache& cache_;
  PixelStore& store_;
  StoredPixels& stored_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::atomic<size_t> files_decoded_ = 0;
};

}  // namespace spritebake
