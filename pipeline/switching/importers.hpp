// Rules from other packers' settings, for `init`. Each adds keys to a new rule of the kind `sprites`, warns of what it
// cannot carry over, and throws an Error for a file that it cannot read.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sources/kind.hpp"

namespace spritebake {

/// Whether the folder has a pack.json, at any depth.
bool has_libgdx_settings(const ArtSurvey& art);
/// `folder` is what messages call the art's folder, and `name` is the atlas's.
void import_libgdx(const ArtSurvey& art, const std::string& folder, const std::string& name, JsonWriter& rule,
                   Diagnostics& diagnostics);

struct TexturePackerFile {
  std::string path;
  std::string bytes;
  /// For a path from the file's folder: the art in it if it is a folder, or else nothing.
  std::function<std::optional<ArtSurvey>(const std::string& path)> survey;
  /// For such a path: how a rule names it, and the first bytes of that file, which are none if it is absent.
  std::function<std::string(const std::string& path)> source_for;
  std::function<std::string(const std::string& path)> read_start;
  /// For such a path: the folder's own name, even if the path is "." or "..".
  std::function<std::string(const std::string& path)> folder_name;
};

void import_texturepacker(const TexturePackerFile& file, JsonWriter& rule, Diagnostics& diagnostics);

}  // namespace spritebake
