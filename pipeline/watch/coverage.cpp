#include "watch/coverage.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/path.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

/// Resolves paths as the kernel does.
/// Each folder is watched before it is examined, so that no change is missed in between.
class Tracer {
 public:
  Tracer(const Project& project, Notifier& notifier)
      : disk_(project.disk), notifier_(notifier), root_(disk_.real_path(project.root)), coverage_{root_} {}

  void name(const std::string& path) { trace(root_, path); }

  void list(const std::string& path) {
    const std::string place = trace(root_, path);
    Coverage::Folder* folder = watched(place);
    if (folder == nullptr) return;
    folder->listed = true;
    // A listing includes the kind of each link's target, so the targets are watched too.
    // If the listing fails, the bake reports that.
    Diagnostics().attempt([&] {
      for (const FolderEntry& entry : disk_.list(place)) {
        if (entry.kind == FileKind::link && !entry.name.starts_with('.')) step(place, entry.name, 0);
      }
    });
  }

  Coverage take() { return std::move(coverage_); }

 private:
  std::string trace(const std::string& from, const std::string& path, int links = 0) {
    std::string place(is_absolute(path) ? root_of(path) : from);
    for (const std::string_view part : parts_of(path)) {
      place = part == ".." ? parent_of(place) : step(place, std::string(part), links);
    }
    return place;
  }

  /// Watches for changes to one entry of the folder `place`. Returns the entry's path, with any link resolved.
  std::string step(const std::string& place, const std::string& entry, int links) {
    std::string path = join_path(place, entry);
    // The project's folder and the folders above it are assumed not to move. Their parents are often too busy to watch.
    if (root_.starts_with(path) && (root_.size() == path.size() || root_[path.size()] == '/')) return path;
    if (const auto [known, is_new] = targets_.try_emplace(path, path); !is_new) return known->second;
    if (Coverage::Folder* folder = watched(place)) folder->names.insert(fold_case(entry));
    const std::optional<std::string> target = disk_.read_link(path);
    if (!target || links == most_links) return path;
    coverage_.has_links = true;
    coverage_.ways.insert(fold_case(path));
    return targets_[path] = trace(place, *target, links + 1);
  }

  Coverage::Folder* watched(const std::string& place) {
    const auto [known, is_new] = folders_.try_emplace(place, nullptr);
    if (!is_new) return known->second;
    try {
      if (const std::optional<WatchId> id = notifier_.watch(place)) {
        known->second = &coverage_.folders[*id];
        known->second->path = place;
        coverage_.ways.insert(fold_case(place));
      }
    } catch (const Error& error) {
      coverage_.gap = error.diagnostic();
    }
    return known->second;
  }

  Disk& disk_;
  Notifier& notifier_;
  std::string root_;
  Coverage coverage_;
  std::unordered_map<std::string, std::string> targets_;
  std::unordered_map<std::string, Coverage::Folder*> folders_;
};

}  // namespace

bool Coverage::names(const FolderEvent& event) const {
  const auto folder = folders.find(event.folder);
  return folder != folders.end() && (event.name.empty() || folder->second.names.contains(fold_case(event.name)));
}

bool Coverage::lists(const FolderEvent& event, const std::set<std::string>& unlisted) const {
  using Type = FolderEvent::Type;
  if (event.type != Type::created && event.type != Type::arrived && event.type != Type::removed) return false;
  const auto folder = folders.find(event.folder);
  return folder != folders.end() && folder->second.listed && !event.name.starts_with('.') &&
         !unlisted.contains(join_path(folder->second.path, event.name));
}

std::optional<std::string> Coverage::place_of(const FolderEvent& event) const {
  const auto folder = folders.find(event.folder);
  if (event.type == FolderEvent::Type::overflow || folder == folders.end() || event.name.empty()) return std::nullopt;
  return join_path(folder->second.path, event.name);
}

bool Coverage::outlasts(const std::set<std::string>& places, Disk& disk) const {
  const auto is_plain = [&](const std::string& place) {
    const FileKind kind = disk.stat_link(place).kind;
    return (kind == FileKind::file || kind == FileKind::absent) && !ways.contains(fold_case(place));
  };
  bool holds = false;
  Diagnostics().attempt([&] { holds = !gap && std::ranges::all_of(places, is_plain); });
  return holds;
}

void Coverage::add_save(const FolderEvent& event, const std::set<std::string>& unlisted, Saves& saves) const {
  const auto folder = folders.find(event.folder);
  if (event.type == FolderEvent::Type::overflow || folder == folders.end() || has_links || gap) {
    saves.is_vague = true;
    return;
  }
  const std::string path = relative_path(root, folder->second.path);
  if (names(event)) saves.files.insert(join_path(path, event.name));
  if (lists(event, unlisted)) saves.folders.insert(path);
}

Coverage cover(const Project& project, const FollowedPaths& paths, Notifier& notifier) {
  Tracer tracer(project, notifier);
  for (const std::string& path : paths.listed) tracer.list(path);
  for (const std::string& path : paths.named) tracer.name(path);
  return tracer.take();
}

}  // namespace spritebake
