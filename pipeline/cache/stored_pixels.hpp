// Pixels that cost more to make again than to expand, compressed with zstd.
//
// They go to the cache. A command that has no cache to write keeps the first few megabytes in memory, and the rest in a
// scratch file that is gone when it ends.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>
#include "engine/cache.hpp"
#include "image/patch.hpp"

namespace spritebake {

/// Safe from any thread. Nothing here throws: what cannot be stored or read is simply not there.
class StoredPixels {
 public:
  /// `cache` may be null.
  StoredPixels(Disk& disk, Cache* cache) : disk_(disk), cache_(cache) {}

  void put(const Digest& key, std::span<const SharedPatch> patches);
  std::optional<std::vector<SharedPatch>> find(const Digest& key);

 private:
  /// In `held_`, or past its end in `scratch_`.
  struct Extent {
    uint64_t offset = 0;
    size_t size = 0;
  };

  void put_aside(const Digest& key, std::string_view packed);
  std::optional<std::string> find_aside(const Digest& key);

  Disk& disk_;
  Cache* cache_;
  std::mutex mutex_;
  std::unordered_map<Digest, Extent, DigestHash> aside_;
  std::string held_;
  std::unique_ptr<File> scratch_;
  uint64_t size_ = 0;
};

}  // namespace spritebake
