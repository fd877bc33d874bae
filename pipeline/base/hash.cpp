#include "base/hash.hpp"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // Redirects the calls below to the widest vectors that this processor has.
#endif

#include <charconv>
#include <memory>

namespace spritebake {

Digest hash_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest hash_pieces(const std::function<std::string_view()>& next) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  for (std::string_view piece = next(); !piece.empty(); piece = next())
    XXH3_128bits_update(state.get(), piece.data(), piece.size());
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return {hash.high64, hash.low64};
}

std::string to_hex(const Digest& digest) {
  std::string hex(32, '0');
  char* next = hex.data();
  for (const uint64_t half : {digest.high, digest.low}) {
    for (int shift = 60; shift >= 0; shift -= 4) *next++ = "0123456789abcdef"[half >> shift & 15];
  }
  return hex;
}

std::optional<Digest> parse_digest(std::string_view hex) {
  const auto half = [&](size_t start, uint64_t& value) {
    const char* end = hex.data() + start + 16;
    return std::from_chars(hex.data() + start, end, value, 16).ptr == end;
  };
  Digest digest;
  if (hex.size() != 32 || !half(0, digest.high) || !half(16, digest.low)) return std::nullopt;
  return digest;
}

void FirstIndices::make_room(size_t count) {
  entries_.reserve(count);
  slots_.assign(std::bit_ceil(2 * count + 2), 0);
  for (size_t i = 0; i < entries_.size(); ++i) slots_[slot_of(entries_[i].first)] = static_cast<uint32_t>(i + 1);
}

size_t FirstIndices::slot_of(const Digest& key) const {
  size_t slot = key.low & (slots_.size() - 1);
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].first != key) slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

size_t FirstIndices::add(const Digest& key, size_t index) {
  if (2 * entries_.size() + 2 > slots_.size()) make_room(2 * entries_.size());
  uint32_t& slot = slots_[slot_of(key)];
  if (slot == 0) {
    entries_.emplace_back(key, index);
    slot = static_cast<uint32_t>(entries_.size());
  }
  return entries_[slot - 1].second;
}

std::optional<size_t> FirstIndices::find(const Digest& key) const {
  const uint32_t slot = slots_[slot_of(key)];
  return slot == 0 ? std::nullopt : std::optional(entries_[slot - 1].second);
}

}  // namespace spritebake
