// Pixels that are worth keeping in memory, within a budget. Anything here can be fetched or made again.
#pragma once

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "cache/cache.hpp"
#include "image/patch.hpp"

namespace spritebake {

/// Safe from any thread. When it is full, the oldest entry that nobody has asked for lately makes way ("second
/// chance").
class PixelStore {
 public:
  explicit PixelStore(uint64_t budget) : budget_(budget) {}

  /// Null if the pixels are not here.
  SharedPatch find(const Digest& key);
  void put(const Digest& key, SharedPatch pixels);

  uint64_t bytes() const { return bytes_; }
  uint64_t budget() const { return budget_; }

  /// Holds a part of the budget for the buffers of one large piece of work, so that many threads do not each take that
  /// much at once. It waits until the part is free, but one holder is always let in, however much it asks for.
  ///
  /// A holder must start no parallel loop, and a thread must hold no lock when it makes its outermost reservation.
  class Reservation {
   public:
    Reservation(PixelStore& store, uint64_t bytes);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

   private:
    PixelStore& store_;
    uint64_t bytes_ = 0;
  };

 private:
  struct Entry {
    SharedPatch pixels;
    bool asked_for = false;
  };
  /// A part of the keys, so that threads seldom wait for each other.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<Digest, Entry, DigestHash> entries;
  };

  Shard& shard_of(const Digest& key) { return shards_[key.high % shards_.size()]; }
  /// Drops it, or gives it its second chance.
  void age_oldest();

  std::array<Shard, 64> shards_;
  uint64_t budget_;
  /// Guards what follows, and is taken before a shard's.
  std::mutex age_mutex_;
  std::condition_variable released_;
  uint64_t reserved_ = 0;
  uint64_t bytes_ = 0;
  std::deque<Digest> by_age_;
};

// Pixels that cost more to make again than to expand, compressed with zstd.
//
// They go to the cache. A command that has no cache to write keeps the first few megabytes in memory, and the rest in a
// scratch file that is gone when it ends.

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
