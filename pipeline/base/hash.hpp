// Content digests: XXH3 with 128 bits.
#pragma once

#include <compare>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/per_thread.hpp"

namespace spritebake {

struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Digest&) const = default;
};

/// For hash tables. No output may depend on their order.
struct DigestHash {
  size_t operator()(const Digest& digest) const noexcept { return digest.low; }
};

Digest hash_bytes(std::string_view bytes);

/// The digest of a sequence of plain values and strings. Start it with a word that says what is being keyed.
template <class... Values>
Digest hash_of(const Values&... values) {
  ByteWriter& writer = per_thread([] { return ByteWriter(); });
  writer.clear();
  return hash_bytes(writer.put(values...).bytes());
}

/// 32 digits, as `xxh128sum` prints them.
std::string to_hex(const Digest& digest);
std::optional<Digest> parse_digest(std::string_view hex);

/// Finds which of many items are equal, by their digests. The table's nodes come from one arena, because allocating and
/// freeing each on the heap is slow once many sprites have fragmented it.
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
