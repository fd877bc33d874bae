// Users' text as the inside of a quoted string, in each language that exports are written in.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Also for the languages whose strings in double quotes are like JSON's.
std::string json_escaped(std::string_view text);
/// Only ASCII, so that no compiler's idea of the file's encoding changes it.
std::string c_escaped(std::string_view text);
std::string lua_escaped(std::string_view text);
/// For elements and attributes. Throws an Error for what XML cannot hold: most control characters, U+FFFE and U+FFFF.
std::string xml_escaped(std::string_view text);
/// For class names and strings.
std::string css_escaped(std::string_view text);
/// For a URL. Slashes and colons stay, which no page has in its own name.
std::string url_escaped(std::string_view path);

}  // namespace spritebake
