// Small things that messages and names need.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

using Words = std::vector<std::string_view>;

/// A remedy for a mistyped word: `did you mean "padding"?` if one of `known` is near, else a list of some of them.
std::string suggest(std::string_view word, const Words& known);

/// The keys of a map, for `suggest`.
template <class Map>
Words keys_of(const Map& map) {
  Words keys;
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

/// A user's text in quotes for a message, shortened if it is very long.
std::string in_quotes(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
Words split(std::string_view text, char separator);
/// Changes ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);
/// "1 page", "5,782 sprites".
std::string count_of(uint64_t count, std::string_view noun);
/// "912 bytes", "7.1 MB".
std::string byte_size(uint64_t bytes);

}  // namespace spritebake
