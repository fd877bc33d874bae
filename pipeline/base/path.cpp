#include "base/path.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spritebake {

std::string join_path(std::string_view folder, std::string_view path) {
  if (folder.empty() || folder == "." || path.starts_with('/')) return std::string(path);
  std::string joined;
  joined.reserve(folder.size() + path.size() + 1);
  joined += folder;
  if (!folder.ends_with('/') && !path.empty()) joined += '/';
  joined += path;
  return joined;
}

std::string parent_of(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string ending_of(std::string_view path) { return to_lower(path.substr(without_ending(path).size())); }

std::string_view without_ending(std::string_view path) {
  return file_name(path).find('.') == std::string_view::npos ? path : path.substr(0, path.rfind('.'));
}

bool is_contained_name(std::string_view name) {
  if (name.find_first_of(std::string_view("\\\0", 2)) != std::string_view::npos || name.find(':') == 1) return false;
  const Words parts = split(name, '/');
  return std::none_of(parts.begin(), parts.end(),
                      [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

}  // namespace spritebake
