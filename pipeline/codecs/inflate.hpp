// Inflating, through libdeflate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace spritebake {

/// Deflate needs two bits for a run of 258 bytes, so it shrinks data this many times at most.
/// The type has 64 bits so that a product with it does not wrap in WebAssembly, where size_t has 32.
constexpr uint64_t best_deflate_ratio = 1032;

enum class Wrapper : unsigned char { zlib, gzip };

/// Returns how many bytes it wrote to `out`. Returns nullopt if the data is damaged, or inflates to more than fits.
std::optional<size_t> inflate_into(std::span<std::byte> out, std::string_view data, Wrapper wrapper = Wrapper::zlib);

}  // namespace spritebake
