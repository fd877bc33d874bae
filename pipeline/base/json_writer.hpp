// Writing JSON. Values are strings of JSON text, nested by these functions, so a writer decides where lines break.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spritebake {

/// Keys as plain text, each with its value as JSON text.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

std::string json_string(std::string_view text);
/// `["a", "b"]` from plain text.
std::string json_strings(std::span<const std::string> texts);

/// On one line, from JSON text.
std::string json_array(std::span<const std::string> items);
/// On one line, with sorted keys.
std::string json_object(JsonMembers members);

/// One item or member a line, with sorted keys. `depth` is the nesting of the line on which the value starts.
std::string json_array_lines(std::span<const std::string> items, int depth);
std::string json_object_lines(JsonMembers members, int depth);

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

bool is_utf8(std::string_view text);
inline bool is_utf8_continuation(char c) { return (c & 0xC0) == 0x80; }

}  // namespace spritebake
