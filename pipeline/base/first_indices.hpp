#pragma once

#include <memory_resource>
#include <unordered_map>

#include "base/hash.hpp"

namespace spritebake {

/// Finds which of many items are equal. Its nodes lie side by side and are freed at once, which the general heap
/// cannot do once it is strewn with sprites.
class FirstIndices {
 public:
  explicit FirstIndices(size_t expected) : first_(expected, &memory_) {}

  /// The index that was first added with this key.
  size_t add(const Digest& key, size_t index) { return first_.try_emplace(key, index).first->second; }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<Digest, size_t, DigestHash> first_;
};

}  // namespace spritebake
