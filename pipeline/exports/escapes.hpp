// Escapes user text for use inside a quoted string, in each language that exports are written in.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Escapes for JSON, and for the languages whose double-quoted strings are like JSON's.
std::string json_escaped(std::string_view text);
/// The result is pure ASCII, so it does not depend on which source encoding a compiler assumes.
std::string c_escaped(std::string_view text);
std::string lua_escaped(std::string_view text);
/// Escapes for XML elements and attributes.
/// Throws an Error for what XML cannot hold: most control characters, U+FFFE and U+FFFF.
std::string xml_escaped(std::string_view text);
/// Escapes for CSS class names and strings.
std::string css_escaped(std::string_view text);
/// Percent-encodes a path for a URL. Slashes and colons are kept, since a page's own file name never contains them.
std::string url_escaped(std::string_view path);

}  // namespace spritebake
