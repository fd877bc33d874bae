#pragma once

#include <algorithm>
#include <string>

namespace spritebake {

/// As people type paths: with backslashes on Windows, "./" in front or a slash behind.
inline std::string tidy_path(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  while (path.size() > 2 && path.starts_with("./") && path[2] != '/') path.erase(0, 2);
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace spritebake
