#include "base/path.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spritebake {

std::string_view root_of(std::string_view path) {
  if (windows_paths && path.size() >= 2 && path[1] == ':')
    return path.substr(0, path.substr(2).starts_with('/') ? 3 : 2);
  if (windows_paths && path.starts_with("//")) {
    const size_t after_server = path.find('/', 2);
    const size_t after_share = after_server == std::string_view::npos ? after_server : path.find('/', after_server + 1);
    return after_share == std::string_view::npos ? path : path.substr(0, after_share + 1);
  }
  return path.substr(0, path.starts_with('/') ? 1 : 0);
}

std::vector<std::string_view> parts_of(std::string_view path) {
  Words parts = split(path.substr(root_of(path).size()), '/');
  std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
  return parts;
}

std::string join_path(std::string_view folder, std::string_view path) {
  if (folder.empty() || folder == "." || is_absolute(path)) return std::string(path);
  std::string joined;
  joined.reserve(folder.size() + path.size() + 1);
  joined += folder;
  if (!folder.ends_with('/') && !path.empty()) joined += '/';
  joined += path;
  return joined;
}

std::string parent_of(std::string_view path) {
  const size_t root = root_of(path).size();
  while (path.size() > root && path.ends_with('/')) path.remove_suffix(1);
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos && root == 0) return ".";
  return std::string(path.substr(0, slash == std::string_view::npos ? root : std::max(slash, root)));
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string extension_of(std::string_view path) { return to_lower(path.substr(without_extension(path).size())); }

std::string_view without_extension(std::string_view path) {
  return file_name(path).find('.') == std::string_view::npos ? path : path.substr(0, path.rfind('.'));
}

bool is_contained_name(std::string_view name) {
  if (name.find_first_of(std::string_view("\\\0", 2)) != std::string_view::npos || name.find(':') == 1) return false;
  const Words parts = split(name, '/');
  return std::none_of(parts.begin(), parts.end(),
                      [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

std::string typed_path(std::string path) {
  if (!windows_paths) return path;
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("//?/UNC/")) return path.replace(0, 8, "//");
  return path.starts_with("//?/") ? path.substr(4) : path;
}

std::string tidy_path(std::string path) {
  path = typed_path(std::move(path));
  std::ranges::replace(path, '\\', '/');
  while (path.size() > 2 && path.starts_with("./") && path[2] != '/') path.erase(0, 2);
  while (path.size() > root_of(path).size() && path.ends_with('/')) path.pop_back();
  return path;
}

std::string normal_path(std::string_view path) {
  std::string normal(root_of(path));
  for (const std::string_view part : parts_of(path))
    normal = part == ".." ? parent_of(normal) : join_path(normal, part);
  return normal;
}

std::string relative_path(std::string_view folder, std::string_view path) {
  if (to_lower(root_of(folder)) != to_lower(root_of(path))) return std::string(path);
  const Words from = parts_of(folder);
  const Words to = parts_of(path);
  const auto [first_to_leave, first_to_enter] = std::ranges::mismatch(from, to);
  std::vector<std::string> steps(static_cast<size_t>(from.end() - first_to_leave), "..");
  steps.insert(steps.end(), first_to_enter, to.end());
  return steps.empty() ? "." : join(steps, "/");
}

bool is_windows_device(std::string_view name) {
  const std::string word = to_lower(name.substr(0, name.find('.')));
  if (word.size() == 4 && word[3] >= '0' && word[3] <= '9') return word.starts_with("com") || word.starts_with("lpt");
  return word == "con" || word == "prn" || word == "aux" || word == "nul";
}

std::string_view windows_name_fault(std::string_view name) {
  if (is_windows_device(name)) return "is that of a device";
  if (name.ends_with('.') || name.ends_with(' ')) return "ends with a dot or a space";
  const auto is_forbidden = [](unsigned char c) {
    return c < ' ' || std::string_view(R"(<>:"\|?*)").find(static_cast<char>(c)) != std::string_view::npos;
  };
  return std::ranges::any_of(name, is_forbidden) ? R"(holds one of < > : " \ | ? * or a control character)" : "";
}

}  // namespace spritebake
