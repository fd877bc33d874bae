// Pixels that are worth keeping in memory, within a budget. Anything here can be fetched or made again.
#pragma once

#include <atomic>
#include <deque>
#include <shared_mutex>
#include <unordered_map>

#include "image/patch.hpp"

namespace spritebake {

/// Safe from any thread. When it is full, the oldest entry that nobody has asked for lately makes way ("second
/// chance").
class PixelStore {
 public:
  explicit PixelStore(uint64_t budget) : budget_(budget) {}

  /// Null if the pixels are not here.
  SharedPatch find(const Digest& key) const;
  void put(const Digest& key, SharedPatch pixels);

  uint64_t bytes() const { return bytes_; }

 private:
  struct Entry {
    SharedPatch pixels;
    mutable std::atomic<bool> asked_for = false;
  };

  uint64_t budget_;
  uint64_t bytes_ = 0;
  mutable std::shared_mutex mutex_;
  std::unordered_map<Digest, Entry, DigestHash> entries_;
  std::deque<Digest> by_age_;
};

}  // namespace spritebake
