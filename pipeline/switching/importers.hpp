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
/// `folder` is what messages call the art's folder, and `name` is the atlas's. `top_file` has the top folder's
/// settings.
void import_libgdx(const ArtSurvey& art, const std::string& folder, const std::string& top_file,
                   const std::string& name, JsonWriter& rule, Diagnostics& diagnostics);

struct SettingsFile {
  std::string path;
  std::string bytes;
  /// For a path from the file's folder: the art in it if it is a folder, or else nothing.
  std::function<std::optional<ArtSurvey>(const std::string& path)> survey;
  /// For such a path: how a rule names it, and the first bytes of that file, which are none if it is absent.
  std::function<std::string(const std::string& path)> source_for;
  std::function<std::string(const std::string& path)> read_start;
  /// For such a path: the folder's own name, even if the path is "." or "..".
  std::function<std::string(const std::string& path)> folder_name;
  /// For such a path: whether it leads to anything.
  std::function<bool(const std::string& path)> exists;

  /// The path from the file's folder of something that the file names. A path of the author's machine is looked for by
  /// its last parts, in the file's folder and a few above it. It stays as it is if nothing is found.
  std::string find(const std::string& typed) const;
};

/// Starts a rule, and returns its open object. It is given the atlas's name, or nothing if the file has none for it.
using RuleStarter = std::function<JsonWriter&(const std::string& name)>;

/// A packer that keeps its settings in one file.
struct Importer {
  std::string_view name;
  std::string_view ending;
  void (*import)(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics);
};

std::span<const Importer> all_importers();

/// Throws an Error that says what the file is, if it is one that people take for a packer's settings.
void refuse_lookalike(const std::string& path, std::string_view bytes);

}  // namespace spritebake
