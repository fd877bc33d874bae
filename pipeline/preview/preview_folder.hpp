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

/// It holds for one update, since another process may write to the folder between two. Names are from the folder.
class PreviewFolder {
 public:
  /// Reads the record, and writes nothing.
  PreviewFolder(const Project& project, std::string path);

  std::string path_of(const std::string& name) const { return join_path(path_, name); }
  /// Throws an Error if one of these files exists and this project's preview did not write it.
  void claim(std::span<const std::string> names);
  /// Records the files that were claimed. That comes before they are written, so that a crash leaves no stray file.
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
  /// Whom the record names instead.
  std::optional<Owner> other_;
  /// As the record on the disk has them, and as it should.
  std::set<std::string> recorded_;
  std::set<std::string> names_;
};

}  // namespace spritebake
