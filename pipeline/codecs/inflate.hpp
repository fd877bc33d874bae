// Inflating, through libdeflate.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace spritebake {

enum class Wrapper : unsigned char { zlib, gzip };

/// Returns how many bytes it wrote to `out`. Returns nullopt if the data is damaged, or inflates to more than fits.
std::optional<size_t> inflate_into(std::span<std::byte> out, std::string_view data, Wrapper wrapper = Wrapper::zlib);

}  // namespace spritebake
