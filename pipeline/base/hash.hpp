// Content digests: XXH3 with 128 bits.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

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
  thread_local ByteWriter writer;
  writer.clear();
  return hash_bytes(writer.put(values...).bytes());
}

/// 32 digits, as `xxh128sum` prints them.
std::string to_hex(const Digest& digest);
std::optional<Digest> parse_digest(std::string_view hex);

}  // namespace spritebake
