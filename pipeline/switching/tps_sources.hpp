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

/// A listed folder gives the names below it, and a listed file its own name. Paths that are `typed` are as the .tps
/// file gives them.
class TpsSources {
 public:
  /// `lists` are the keys that list art. Throws an Error if none of it is there.
  TpsSources(const SettingsFile& file, OldSettings& old, std::span<const std::string> lists, Diagnostics& diagnostics);

  /// Leaves out a file that TexturePacker wrote, if it lies among the art. Returns whether there is such a file at all.
  bool leave_out_sheet(const std::string& typed);
  /// The file's path as a rule's patterns see it. Null if it is not among the art.
  const std::string* name_of(const std::string& typed) const;
  void write(JsonWriter& rule) const;

 private:
  void add_folder(const ArtSurvey& art, const std::string& prefix);
  void add_file(const std::string& typed);
  void ignore(const std::string& typed);
  /// Takes the path as a rule names it.
  void leave_out(const std::string& path);
  /// How a rule names the file. Empty if it is not there.
  std::string path_of(const std::string& typed) const;

  const SettingsFile& file_;
  Diagnostics& diagnostics_;
  PrefixedSources sources_;
  std::set<std::string> single_files_;
  /// From each image's path as a rule names it, to its path as the rule's patterns see it.
  std::map<std::string, std::string> names_;
  std::set<std::string> excluded_;
};

}  // namespace spritebake
