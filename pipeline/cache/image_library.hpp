// The image files of one bake. The cache maps a file's digest to its cells' facts, so a file is decoded only when it
// has changed or when a cell must be drawn that is no longer in memory.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>

#include "engine/cache.hpp"
#include "engine/pixel_store.hpp"
#include "engine/stored_pixels.hpp"
#include "engine/tracked_reader.hpp"
#include "recipe/recipe.hpp"

namespace spritebake {

struct DecodedImage {
  std::vector<Patch> cells;
  /// Whatever else the decoder found, in an encoding of its own.
  std::string details;
};

/// One way to turn a file into cells.
struct Decoder {
  /// Of the format and every setting that `decode` reads.
  Digest key;
  /// Whether the cells come trimmed.
  bool trims = false;
  std::function<DecodedImage(std::string_view bytes)> decode;
  /// About how much memory `decode` takes for a file, if the decoder can tell.
  uint64_t (*memory)(std::string_view bytes) = nullptr;
};

struct LoadedImage {
  std::vector<Recipe> cells;
  std::string details;
};

/// Safe from any thread.
class ImageLibrary {
 public:
  ImageLibrary(TrackedReader& reader, Cache& cache, PixelStore& store, StoredPixels& stored)
      : reader_(reader), cache_(cache), store_(store), stored_(stored) {}

  LoadedImage load(const SourcePath& path, Decoder decoder);
  /// From memory, the cache or the source.
  SharedPatch pixels(const Digest& key, const node::Cell& cell);

  const SourcePath& path_of(const node::Cell& cell) { return entry(cell.file).path; }
  size_t files_decoded() const { return files_decoded_; }

 private:
  struct Entry {
    SourcePath path;
    Decoder decoder;
    std::vector<Digest> cell_keys;
    std::mutex decoding;
    int times_decoded = 0;
  };

  Entry& entry(uint32_t file);
  DecodedImage decode(Entry& file, std::string_view bytes);

  TrackedReader& reader_;
  Cache& cache_;
  PixelStore& store_;
  StoredPixels& stored_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::atomic<size_t> files_decoded_ = 0;
};

}  // namespace spritebake
