// Paths as plain strings with "/" between their parts.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// `path` under `folder`, or `path` alone if it is absolute or `folder` is "" or ".".
std::string join_path(std::string_view folder, std::string_view path);
/// "a/b" for "a/b/c", "." for "c".
std::string parent_of(std::string_view path);
std::string_view file_name(std::string_view path);
/// ".png" for "a/B.PNG"; empty if the name has no dot.
std::string ending_of(std::string_view path);
std::string_view without_ending(std::string_view path);

/// Whether `name` stays inside any folder that it is joined to, on every system: it is relative, and has no empty,
/// "." or ".." part, no backslash, no drive letter and no zero byte.
bool is_contained_name(std::string_view name);

}  // namespace spritebake
