// From the paths that a bake asked about to the watches and names that tell when an answer may have changed.
//
// Only folders are watched, since an editor that saves by renaming replaces the file. A path depends on each name on
// the way to it, through every symbolic link, and up to the first that is absent.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "bake/session.hpp"
#include "platform/notifier.hpp"
#include "project/project.hpp"

namespace spritebake {

/// From the project's folder, or absolute.
struct FollowedPaths {
  /// Read or looked for.
  std::unordered_set<std::string> named;
  std::unordered_set<std::string> listed;
};

struct Coverage {
  struct Folder {
    /// With no link in it.
    std::string path;
    bool listed = false;
    /// Folded, since a rule may spell a name in other letter case than a disk that ignores it.
    std::unordered_set<std::string> names;
  };

  /// The project's folder, with no link in it.
  std::string root;
  std::map<WatchId, Folder> folders;
  /// The folders and links that the paths lead through, folded, and with no link above them.
  std::unordered_set<std::string> ways;
  /// Whether a path leads through a link, so that a file may have several paths.
  bool has_links = false;
  /// Why some folders have no watch, if they have none.
  std::optional<Diagnostic> gap;

  /// Whether the event is about a path that was named, or about a watched folder itself.
  bool names(const FolderEvent& event) const;
  /// Whether it changes a listing. Those leave out hidden names, and the `unlisted` paths.
  bool lists(const FolderEvent& event, const std::set<std::string>& unlisted) const;
  /// The path, with no link above it, that the event is about. Nothing if that is not known.
  std::optional<std::string> place_of(const FolderEvent& event) const;
  /// Whether the same paths still need just these watches, after events about these places. That is so if none of the
  /// places was a way or has become one.
  bool outlasts(const std::set<std::string>& places, Disk& disk) const;
  /// Adds the paths that the event is about.
  void add_save(const FolderEvent& event, const std::set<std::string>& unlisted, Saves& saves) const;
};

/// Places the watches that `paths` need.
Coverage cover(const Project& project, const FollowedPaths& paths, Notifier& notifier);

}  // namespace spritebake
