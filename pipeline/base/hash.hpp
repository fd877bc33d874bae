// Content digests: XXH3 with 128 bits.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/bytes.hpp"
#include "base/per_thread.hpp"

namespace spritebake {

struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Digest&) const = default;
};

/// Lets a digest be the key of a hash table. No output may depend on the order of such a table.
struct DigestHash {
  size_t operator()(const Digest& digest) const noexcept { return static_cast<size_t>(digest.low); }
};

Digest hash_bytes(std::string_view bytes);
/// The digest that `hash_bytes` gives for all the pieces joined. `next` returns one piece, or an empty one at the end.
Digest hash_pieces(const std::function<std::string_view()>& next);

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

/// Finds which of many items are equal, by their digests. It is a flat table, because allocating and freeing a node for
/// each item is slow once many sprites have fragmented the heap.
class FirstIndices {
 public:
  /// Makes room for `expected` keys. The table grows if more are added.
  explicit FirstIndices(size_t expected = 0) { make_room(expected); }

  /// Adds `index` under the key, unless the key is already there. Returns the index that was first added with the key.
  size_t add(const Digest& key, size_t index);
  /// Many threads may call this at once, as long as none calls `add`.
  std::optional<size_t> find(const Digest& key) const;

 private:
  void make_room(size_t count);
  /// Returns the slot that holds the key, or the free slot where the key would go.
  size_t slot_of(const Digest& key) const;

  std::vector<std::pair<Digest, size_t>> entries_;
  /// Each slot holds an index into `entries_` plus one, or 0 if it is free.
  std::vector<uint32_t> slots_;
};

}  // namespace spritebake
