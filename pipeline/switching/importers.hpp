// Importers make rules from other packers' settings, for `init`. Each one adds keys to a new rule of the kind
// `sprites`. It warns about settings that it cannot carry over, and throws an Error for a file that it cannot read.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sources/kind.hpp"

namespace spritebake {

/// Whether the folder has a pack.json, at any depth.
bool has_libgdx_settings(const ArtSurvey& art);
/// Converts a folder's pack.json files. `folder` is the art folder's name in messages, and `name` is the atlas's name.
/// `top_file` names the file that holds the top folder's settings.
void import_libgdx(const ArtSurvey& art, const std::string& folder, const std::string& top_file,
                   const std::string& name, JsonWriter& rule, Diagnostics& diagnostics);

struct SettingsFile {
  std::string path;
  std::string bytes;
  /// Lists the art in a folder, or returns nothing if the path is not a folder.
  /// All of these callbacks take a path relative to the settings file's folder.
  std::function<std::optional<ArtSurvey>(const std::string& path)> survey;
  /// `source_for` returns the path as a rule would write it.
  /// `read_start` returns the first bytes of the file, or "" if there is no such file.
  std::function<std::string(const std::string& path)> source_for;
  std::function<std::string(const std::string& path)> read_start;
  /// Returns the folder's own name, even if the path is "." or "..".
  std::function<std::string(const std::string& path)> folder_name;
  /// Returns whether anything exists at the path.
  std::function<bool(const std::string& path)> exists;

  /// Resolves a path that the settings file contains, and returns it relative to that file's folder.
  /// An absolute path from the author's machine may not exist here. Its trailing parts are then looked for in the
  /// file's folder and a few folders above it. If nothing is found, the path is returned as it was given.
  std::string find(const std::string& typed) const;
  /// Like `source_for`, for a file. Only its folder is converted, so the file keeps its name even if it is a link.
  std::string source_of_file(const std::string& art_file) const;
};

/// Starts a rule, and returns its open JSON object. It takes the atlas's name, or "" if the file gives none.
using RuleStarter = std::function<JsonWriter&(const std::string& name)>;

/// A packer that keeps its settings in one file.
struct Importer {
  std::string_view name;
  std::string_view ending;
  void (*import)(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics);
};

std::span<const Importer> all_importers();

/// Throws an Error that explains what the file is, if it is an .atlas file. People mistake those for packer settings.
void refuse_lookalike(const std::string& path, std::string_view bytes);

}  // namespace spritebake
