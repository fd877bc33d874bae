// Patterns in the manner of .gitignore. Matching takes at most the pattern's length times the path's.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace spritebake {

/// `*` is any text within a part of the path, `?` one character, and a part `**` any number of parts. A backslash makes
/// the next character plain. A pattern matches at any depth unless a slash stands before its end, only folders if it
/// ends with one, and all that lies in a folder that it matches.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  /// `path` is split at its slashes.
  bool matches(const Words& path) const;
  /// The stretches of plain text between its wildcards; there is at least one. A path that matches holds each of them
  /// when it is written with a slash at both ends: "ui/*.png" gives "/ui/" and ".png/".
  std::vector<std::string> literals() const;

 private:
  std::vector<std::string> parts_;
};

}  // namespace spritebake
