// The folder of a preview, with the record of which files in it are the preview's.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "project/project.hpp"
#include "publish/ownership.hpp"

namespace spritebake {

/// An instance is valid for one update only, since another process may write to the folder between updates. File names
/// are relative to the folder.
class PreviewFolder {
 public:
  /// Reads the record, and writes nothing.
  PreviewFolder(const Project& project, std::string path);

  std::string path_of(const std::string& name) const { return join_path(path_, name); }
  /// Throws an Error if one of these files exists and this project's preview did not write it.
  void claim(std::span<const std::string> names);
  /// Records the claimed files. Call it before writing them, so that a crash leaves no unrecorded file.
  void save_record();
  /// Removes the preview's files that are not wanted.
  void keep_only(const std::function<bool(const std::string&)>& is_wanted);

  /// Whether the file exists and is the preview's.
  bool has(const std::string& name) const;
  /// Empty unless `has(name)`.
  std::string read(const std::string& name) const;
  void replace(const std::string& name, std::string_view bytes) const;
  void replace_if_other(const std::string& name, std::string_view bytes) const;

 private:
  bool exists(const std::string& name) const { return disk_.stat_link(path_of(name)).exists(); }

  Disk& disk_;
  std::string path_;
  Owner owner_;
  /// The owner that the record names, if that is not this project's preview.
  std::optional<Owner> other_;
  /// `recorded_` has the file names in the record on the disk. `names_` has the names that the record should hold.
  std::set<std::string> recorded_;
  std::set<std::string> names_;
};

}  // namespace spritebake
