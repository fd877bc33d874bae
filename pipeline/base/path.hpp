// Paths as plain strings with "/" between their parts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

#if defined(_WIN32)
constexpr bool windows_paths = true;
#elif defined(SPRITEBAKE_NODE)
/// One WebAssembly build runs on every operating system, so `prepare_process` sets this at run time.
inline bool windows_paths = false;
#else
constexpr bool windows_paths = false;
#endif

/// Returns the root of an absolute path: "/", or on Windows also "C:/", "C:" or "//server/share/".
/// The root of a relative path is empty.
std::string_view root_of(std::string_view path);
inline bool is_absolute(std::string_view path) { return !root_of(path).empty(); }
/// Returns the components that follow the root, leaving out empty ones and ".".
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

/// Converts a native path to one with "/" separators.
/// On Windows, it replaces backslashes and removes a leading \\?\ prefix. On other systems it changes nothing.
std::string typed_path(std::string path);

/// Cleans up a path that a user typed: backslashes become "/", and a leading "./" and a trailing slash are removed.
std::string tidy_path(std::string path);
/// Resolves "." and ".." in an absolute path. It works on the text alone, and ignores symbolic links.
std::string normal_path(std::string_view path);
/// Returns `path` relative to `folder`. Both must be absolute and normalised. If their roots differ, it returns `path`.
std::string relative_path(std::string_view folder, std::string_view path);

/// Whether Windows takes a file of this name for a device, as it does "aux" and "COM1.png".
bool is_windows_device(std::string_view name);
/// Returns the reason why Windows forbids this file or folder name, or an empty string if the name is allowed.
std::string_view windows_name_fault(std::string_view name);

}  // namespace spritebake
