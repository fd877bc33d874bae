// The art that a .tps file lists, as a rule's `source` and `exclude`.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "switching/importers.hpp"
#include "switching/old_settings.hpp"
#include "switching/rule_parts.hpp"

namespace spritebake {

/// Sprites in a listed folder are named by their paths below that folder. A listed file is named by its file name.
/// A parameter called `typed` is a path as the .tps file spells it.
class TpsSources {
 public:
  /// `lists` are the keys of the settings that list art. Throws an Error if none of that art exists.
  TpsSources(const SettingsFile& file, OldSettings& old, std::span<const std::string> lists, Diagnostics& diagnostics);

  /// Excludes a file that TexturePacker wrote, if it lies among the art. Returns whether the file exists anywhere.
  bool leave_out_sheet(const std::string& typed);
  /// Returns the path that the rule's patterns are matched against for this file, or null if it is not among the art.
  const std::string* name_of(const std::string& typed) const;
  void write(JsonWriter& rule) const;

 private:
  void add_folder(const ArtSurvey& art, const std::string& prefix);
  void add_file(const std::string& typed);
  void ignore(const std::string& typed);
  /// Excludes one image. `path` is its source path, as `path_of` returns it.
  void leave_out(const std::string& path);
  /// Returns the file's source path, which is how a rule would write it. Returns "" if the file is missing or empty.
  std::string path_of(const std::string& typed) const;

  const SettingsFile& file_;
  Diagnostics& diagnostics_;
  PrefixedSources sources_;
  std::set<std::string> single_files_;
  /// Maps each image's source path to the prefixed path that the rule's patterns are matched against.
  std::map<std::string, std::string> names_;
  std::set<std::string> excluded_;
};

}  // namespace spritebake
