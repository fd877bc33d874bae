#include "base/hash.hpp"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // Redirects the calls below to the widest vectors that this processor has.
#endif

#include <charconv>

namespace spritebake {

Digest hash_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::string to_hex(const Digest& digest) { return fmt::format("{:016x}{:016x}", digest.high, digest.low); }

std::optional<Digest> parse_digest(std::string_view hex) {
  const auto half = [&](size_t start, uint64_t& value) {
    const char* end = hex.data() + start + 16;
    return std::from_chars(hex.data() + start, end, value, 16).ptr == end;
  };
  Digest digest;
  if (hex.size() != 32 || !half(0, digest.high) || !half(16, digest.low)) return std::nullopt;
  return digest;
}

}  // namespace spritebake
