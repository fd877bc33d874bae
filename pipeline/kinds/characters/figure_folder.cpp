#include "kinds/characters/figure_folder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace spritebake::characters {
namespace {

constexpr std::string_view frame_prefix = "frame_";
constexpr std::string_view own_walk_folder = "walk4";
constexpr std::string_view walk_word = "walk";
/// Far more than any sheet holds. It bounds the errors about the gap below a stray file's number.
constexpr unsigned most_frames = 1000;

/// The other directions that an export may hold.
constexpr std::array<std::string_view, 5> unread_directions{"west", "south-west", "north-west", "south-east",
                                                            "north-east"};

using Folders = std::vector<SourcePath>;

std::vector<FolderEntry> entries_of(const SourcePath& folder, Sources& sources) {
  std::vector<FolderEntry> entries;
  sources.diagnostics().attempt([&] {
    if (sources.kind_of(folder) == FileKind::folder) entries = sources.list(folder);
  });
  return entries;
}

std::optional<int> number_of_frame(std::string_view name) {
  if (name.starts_with(frame_prefix)) name.remove_prefix(frame_prefix.size());
  const char* end = name.data() + name.size();
  unsigned number = most_frames;
  const char* rest = std::from_chars(name.data(), end, number).ptr;
  if (number >= most_frames || to_lower({rest, end}) != ".png") return std::nullopt;
  return static_cast<int>(number);
}

std::string list_of_paths(const Folders& folders) {
  std::vector<std::string> paths(folders.size());
  std::ranges::transform(folders, paths.begin(), &SourcePath::path);
  return join(paths, ", ");
}

/// `folder` itself, followed by the folders in it.
Folders with_states(const SourcePath& folder, Sources& sources) {
  Folders states{folder};
  for (const std::string& name : folders_in(folder, sources)) states.push_back(folder / name);
  return states;
}

Folders states_with_rotations(const SourcePath& folder, Sources& sources) {
  const auto lacks_rotations = [&](const SourcePath& state) {
    return entries_of(state / "rotations", sources).empty();
  };
  if (!lacks_rotations(folder)) return {folder};
  Folders states = with_states(folder, sources);
  std::erase_if(states, lacks_rotations);
  return states;
}

/// How surely an animation is the plain walk, so that "walking" goes before "crouched-walking". 0 if it is no walk.
int walk_rank(const SourcePath& animation) {
  const std::string name = to_lower(file_name(animation.path));
  const std::array signs{name.find(walk_word) != std::string::npos, name.starts_with(walk_word),
                         name == walk_word || name == own_walk_folder, name == own_walk_folder};
  return static_cast<int>(std::ranges::count(signs, true));
}

/// The animations under `root` that are named as walks.
Folders walks_under(const SourcePath& root, Sources& sources) {
  Folders walks;
  if (sources.kind_of(root / own_walk_folder) == FileKind::folder) walks.push_back(root / own_walk_folder);
  for (const SourcePath& state : with_states(root, sources)) {
    for (const std::string& name : folders_in(state / "animations", sources)) {
      std::ranges::copy_if(with_states(state / "animations" / name, sources), std::back_inserter(walks), walk_rank);
    }
  }
  return walks;
}

/// The folder that holds the figure's rotations. Of several states, it is the one that walks.
SourcePath choose_state(const SourcePath& folder, Sources& sources) {
  const Folders states = states_with_rotations(folder, sources);
  if (states.empty()) {
    throw Error({folder.path}, R"(this folder is no body or NPC: it has no frames in a "rotations" folder)",
                "add rotations/south.png, east.png and north.png, or move the folder out of the source");
  }
  if (states.size() == 1) return states.front();
  Folders walking = states;
  std::erase_if(walking, [&](const SourcePath& state) { return walks_under(state, sources).empty(); });
  if (walking.size() == 1) return walking.front();
  throw Error({folder.path}, fmt::format("several states could be meant: {}", list_of_paths(states)),
              "keep one here, and give each of the others a folder of its own");
}

/// Each direction is chosen by itself, because an export has a folder for each request and a request may be for one.
std::optional<SourcePath> choose_walk(Folders walks, Direction direction, Sources& sources) {
  std::erase_if(walks,
                [&](const SourcePath& walk) { return numbered_frames(walk / name_of(direction), sources).empty(); });
  if (walks.empty()) return std::nullopt;
  const int best = walk_rank(std::ranges::max(walks, {}, walk_rank));
  std::erase_if(walks, [&](const SourcePath& walk) { return walk_rank(walk) < best; });
  if (walks.size() == 1) return walks.front();
  throw Error(
      {parent_of(walks.front().path)},
      fmt::format("several animations could be the walk to the {}: {}", name_of(direction), list_of_paths(walks)),
      R"(see that the one to use, and no other, is called "walk")");
}

/// An export has up to five such files and as many folders for each walk, so one note speaks for them all.
void note_unread_directions(const SourcePath& rotations, const Folders& walks, Sources& sources) {
  std::vector<std::string> unread;
  const auto look_in = [&](const SourcePath& folder, std::string_view ending) {
    const std::vector<FolderEntry> entries = entries_of(folder, sources);
    for (const std::string_view direction : unread_directions) {
      const std::string name = fmt::format("{}{}", direction, ending);
      for (const FolderEntry& entry : entries) {
        if (to_lower(entry.name) == name) unread.push_back((folder / entry.name).path);
      }
    }
  };
  look_in(rotations, ".png");
  for (const SourcePath& walk : walks) look_in(walk, "");
  if (unread.empty()) return;
  const std::string subject =
      unread.size() == 1 ? "this is" : fmt::format("this and {} more like it are", unread.size() - 1);
  sources.diagnostics().add({{unread.front()},
                             Severity::note,
                             subject + " not read: only south, east and north are baked, and west is east mirrored",
                             "remove the other directions' files and folders to silence this note"});
}

}  // namespace

int FigureFolder::walk_length(Direction direction) const {
  const std::map<int, std::string>& frames = walk_frames[static_cast<size_t>(direction)];
  return frames.empty() ? 0 : frames.rbegin()->first + 1;
}

SourcePath FigureFolder::file_of(Pose pose) const {
  if (pose.column == 0) return rotations / fmt::format("{}.png", name_of(pose.direction));
  const auto row = static_cast<size_t>(pose.direction);
  const auto found = walk_frames[row].find(pose.column - 1);
  return walk_folders[row] / (found != walk_frames[row].end() ? found->second : frame_name(pose.column - 1));
}

std::string frame_name(int number) { return fmt::format("{}{}.png", frame_prefix, number); }

std::map<int, std::string> numbered_frames(const SourcePath& folder, Sources& sources) {
  std::map<int, std::string> frames;
  for (const FolderEntry& entry : entries_of(folder, sources)) {
    const std::optional<int> number = number_of_frame(entry.name);
    if (!number || frames.emplace(*number, entry.name).second) continue;
    sources.diagnostics().error({(folder / entry.name).path},
                                fmt::format("this file and {} are both frame {}", frames[*number], *number),
                                "remove one of them");
  }
  return frames;
}

std::vector<std::string> folders_in(const SourcePath& folder, Sources& sources) {
  std::vector<std::string> names;
  for (const FolderEntry& entry : entries_of(folder, sources)) {
    if (entry.kind == FileKind::folder) names.push_back(entry.name);
  }
  return names;
}

bool holds_figure(const SourcePath& folder, Sources& sources) {
  return !states_with_rotations(folder, sources).empty();
}

FigureFolder find_figure(const SourcePath& folder, Sources& sources) {
  const SourcePath state = choose_state(folder, sources);
  Folders walks = walks_under(state, sources);
  if (walks.empty()) walks = walks_under(folder, sources);
  const SourcePath usual_walk = walks.empty() ? state / own_walk_folder : walks.front();

  FigureFolder figure{state / "rotations"};
  note_unread_directions(figure.rotations, walks, sources);
  for (const Direction direction : directions) {
    const auto row = static_cast<size_t>(direction);
    figure.walk_folders[row] = choose_walk(walks, direction, sources).value_or(usual_walk) / name_of(direction);
    figure.walk_frames[row] = numbered_frames(figure.walk_folders[row], sources);
    if (!figure.walk_frames[row].empty()) continue;
    sources.diagnostics().error(
        {figure.walk_folders[row].path}, fmt::format("the walk to the {} is missing", name_of(direction)),
        R"(put frame_0.png, frame_1.png and so on in this folder; an export's animation needs "walk" in its name)");
  }
  return figure;
}

}  // namespace spritebake::characters
