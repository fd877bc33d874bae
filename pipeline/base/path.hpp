// Paths as plain strings with "/" between their parts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

#if defined(_WIN32)
constexpr bool windows_paths = true;
#elif defined(SPRITEBAKE_NODE)
/// One WebAssembly program serves every system, so `prepare_process` finds this out.
inline bool windows_paths = false;
#else
constexpr bool windows_paths = false;
#endif

/// The start of an absolute path that names no folder: "/", or on Windows also "C:/", "C:" and "//server/share/". It is
/// empty for a relative path.
std::string_view root_of(std::string_view path);
inline bool is_absolute(std::string_view path) { return !root_of(path).empty(); }
/// The names that follow the root, without empty ones and ".".
std::vector<std::string_view> parts_of(std::string_view path);

/// `path` under `folder`, or `path` alone if it is absolute or `folder` is "" or ".".
std::string join_path(std::string_view folder, std::string_view path);
/// "a/b" for "a/b/c", "." for "c".
std::string parent_of(std::string_view path);
std::string_view file_name(std::string_view path);
/// ".png" for "a/B.PNG"; empty if the name has no dot.
std::string extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);

/// Whether `name` stays inside any folder that it is joined to, on every system: it is relative, and has no empty,
/// "." or ".." part, no backslash, no drive letter and no zero byte.
bool is_contained_name(std::string_view name);

/// A path of this system, with "/" between its parts. On Windows it may have backslashes, and \\?\ in front.
std::string typed_path(std::string path);

/// A path as people type it, with backslashes, "./" in front or a slash behind, in our own spelling.
std::string tidy_path(std::string path);
/// An absolute path without "." and "..". It goes by the text alone, as if there were no links.
std::string normal_path(std::string_view path);
/// The way from `folder` to `path`, which are both absolute and normal. It is `path` itself if their roots differ.
std::string relative_path(std::string_view folder, std::string_view path);

/// Whether Windows takes a file of this name for a device, as it does "aux" and "COM1.png".
bool is_windows_device(std::string_view name);
/// Why Windows cannot hold a file or a folder of this name. Empty if it can.
std::string_view windows_name_fault(std::string_view name);

}  // namespace spritebake
