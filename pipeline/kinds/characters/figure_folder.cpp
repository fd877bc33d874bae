#include "kinds/characters/figure_folder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace spritebake::characters {
namespace {

constexpr std::string_view frame_prefix = "frame_";
/// Frame numbers must be below this, which is far more than any sheet holds. Each number skipped before a stray file is
/// reported as a missing frame, so this bounds the count of those errors.
constexpr unsigned most_frames = 1000;

using Folders = std::vector<SourcePath>;

std::vector<FolderEntry> entries_of(const SourcePath& folder, Sources& sources) {
  std::vector<FolderEntry> entries;
  sources.diagnostics().attempt([&] {
    if (sources.kind_of(folder) == FileKind::folder) entries = sources.list(folder);
  });
  return entries;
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

/// Splits a name into lower-case words and numbers. Drops the hexadecimal id that a PixelLab export appends.
std::vector<std::string> words_of_name(std::string_view name) {
  constexpr size_t shortest_id = 6;
  std::vector<std::string> words(1);
  for (const char letter : to_lower(name)) {
    if (std::string_view("-_ .()").find(letter) == std::string_view::npos) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  const auto is_id = [](const std::string& word) {
    return word.size() >= shortest_id && word.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  if (!words.empty()) words.erase(std::find_if(words.begin() + 1, words.end(), is_id), words.end());
  return words;
}

/// Whether `word` is `verb` or its form in "-ing", such as "running" or "sliding".
bool is_form_of(const std::string& word, const std::string& verb) {
  if (verb.empty()) return false;
  const std::string stem = verb.ends_with('e') ? verb.substr(0, verb.size() - 1) : verb + verb.back();
  return word == verb || word == verb + "ing" || word == stem + "ing";
}

/// The words that set an animation apart from the plain move: "crouched" for "crouched-walking", and none for
/// "Walking-0a7c6193" or "walking-8-frames".
std::vector<std::string> variety_of(const Move& move, const SourcePath& animation) {
  std::vector<std::string> words = words_of_name(file_name(animation.path));
  const bool is_own_walk = move.name == walk_move && file_name(animation.path) == own_walk_folder;
  if (is_own_walk || words == words_of_name(move.template_id) || words == words_of_name(move.folder_or_name()))
    return {};
  if (words.size() > 2 && words.back() == "frames") words.resize(words.size() - 2);
  std::erase_if(words, [&](const std::string& word) { return is_form_of(word, to_lower(move.name)); });
  return words;
}

/// Whether the animation's name says that it is another move, as "running-jump" does for a run.
bool is_another_move(const Move& move, const SourcePath& animation, const Motion& motion) {
  return std::ranges::any_of(variety_of(move, animation), [&](const std::string& word) {
    return !usual_template(word).empty() || std::ranges::any_of(motion.moves, [&](const Move& other) {
      return is_form_of(word, to_lower(other.name)) || variety_of(other, animation).empty();
    });
  });
}

/// Scores how well an animation's folder name matches the move, so that "walking" ranks above "crouched-walking".
/// Returns 0 if it does not match.
int rank_as(const Move& move, const SourcePath& animation) {
  const std::string name = to_lower(file_name(animation.path));
  const std::string word = to_lower(move.folder_or_name());
  if (!move.folder.empty()) return name == word ? 1 : 0;
  const bool is_walk = word == walk_move;
  const bool is_template = name == move.template_id && !is_walk;
  const bool is_own_walk = is_walk && name == own_walk_folder;
  const std::array signs{is_walk && name.find(word) != std::string::npos,
                         name.starts_with(word) || is_template,
                         is_template,
                         name == word || is_own_walk,
                         name == word || is_own_walk,
                         is_own_walk};
  const auto count = static_cast<int>(std::ranges::count(signs, true));
  return count > 0 && variety_of(move, animation).empty() ? count + static_cast<int>(signs.size()) : count;
}

/// The animations under `root` that are named like the move, and not like another.
Folders animations_under(const SourcePath& root, const Move& move, const Motion& motion, Sources& sources) {
  const auto is_meant = [&](const SourcePath& animation) {
    const auto owns_it = [&](const Move& one) { return one.folder_or_name() == file_name(animation.path); };
    if (rank_as(move, animation) == 0 || is_another_move(move, animation, motion)) return false;
    return owns_it(move) || std::ranges::none_of(motion.moves, owns_it);
  };
  Folders found;
  if (const SourcePath own = root / own_walk_folder; is_meant(own) && sources.kind_of(own) == FileKind::folder)
    found.push_back(own);
  for (const SourcePath& state : with_states(root, sources)) {
    for (const std::string& name : folders_in(state / "animations", sources))
      std::ranges::copy_if(with_states(state / "animations" / name, sources), std::back_inserter(found), is_meant);
  }
  return found;
}

/// Returns the folder that holds the figure's rotations. If there are several state folders, it picks the one that has
/// the first move after standing.
SourcePath choose_state(const SourcePath& folder, const Motion& motion, Sources& sources) {
  const Folders states = states_with_rotations(folder, sources);
  if (states.empty()) {
    throw Error({folder.path}, R"(this folder is no body or NPC: it has no frames in a "rotations" folder)",
                "add rotations/south.png, east.png and north.png, or move the folder out of the source");
  }
  if (states.size() == 1) return states.front();
  Folders moving = states;
  std::erase_if(moving, [&](const SourcePath& state) {
    return motion.moves.size() == 1 || animations_under(state, motion.moves[1], motion, sources).empty();
  });
  if (moving.size() == 1) return moving.front();
  throw Error({folder.path}, fmt::format("several states could be meant: {}", list_of_paths(states)),
              "keep one here, and give each of the others a folder of its own");
}

Error unclear_choice(const Folders& found, const Move& move, const std::string& wanted) {
  return {{parent_of(found.front().path)},
          fmt::format("several animations could be the {}: {}", wanted, list_of_paths(found)),
          fmt::format("see that the one to use, and no other, is called {}", in_quotes(move.folder_or_name()))};
}

/// Keeps the animations in `found` that are the same variety of the move as the best-ranked one. A direction that they
/// lack is mirrored or missing, and is never taken from another variety.
Folders of_one_variety(Folders found, const Move& move, Sources& sources) {
  Folders filled = found;
  std::erase_if(filled, [&](const SourcePath& one) {
    return std::ranges::all_of(
        direction_names, [&](std::string_view direction) { return entries_of(one / direction, sources).empty(); });
  });
  if (filled.empty()) return found;
  const auto rank = [&](const SourcePath& animation) { return rank_as(move, animation); };
  const SourcePath best = std::ranges::max(filled, {}, rank);
  const auto differs = [&](const SourcePath& one) { return variety_of(move, one) != variety_of(move, best); };
  std::erase_if(filled, [&](const SourcePath& one) { return rank(one) < rank(best); });
  if (std::ranges::any_of(filled, differs)) throw unclear_choice(filled, move, move.name);
  std::erase_if(found, differs);
  return found;
}

/// Picks the best-ranked animation that has frames for `direction`. Each direction is chosen separately, because an
/// export has a folder for each request, and a request may cover only one direction.
std::optional<SourcePath> choose_animation(Folders found, const Move& move, Direction direction, Sources& sources) {
  std::erase_if(found,
                [&](const SourcePath& one) { return numbered_frames(one / name_of(direction), sources).empty(); });
  if (found.empty()) return std::nullopt;
  const auto rank = [&](const SourcePath& animation) { return rank_as(move, animation); };
  const int best = rank(std::ranges::max(found, {}, rank));
  std::erase_if(found, [&](const SourcePath& animation) { return rank(animation) < best; });
  if (found.size() == 1) return found.front();
  throw unclear_choice(found, move, fmt::format("{} to the {}", move.name, name_of(direction)));
}

/// Adds a note about art for the directions that are not read. An export has up to five such rotation files, and as
/// many folders for each walk, so one note covers them all.
void note_unread_directions(const SourcePath& rotations, const Folders& animations, Sources& sources) {
  std::vector<std::string> unread;
  const auto search = [&](const SourcePath& folder, std::string_view ending) {
    const std::vector<FolderEntry> entries = entries_of(folder, sources);
    for (const std::string_view direction : std::span(direction_names).subspan(static_cast<size_t>(Direction::west))) {
      const std::string name = fmt::format("{}{}", direction, ending);
      for (const FolderEntry& entry : entries) {
        if (to_lower(entry.name) == name) unread.push_back((folder / entry.name).path);
      }
    }
  };
  search(rotations, ".png");
  for (const SourcePath& animation : animations) search(animation, "");
  if (unread.empty()) return;
  const std::string subject =
      unread.size() == 1 ? "this is" : fmt::format("this and {} more like it are", unread.size() - 1);
  sources.diagnostics().add({{unread.front()},
                             Severity::note,
                             subject + " not read: only south, east and north are baked, and west is east mirrored",
                             R"(list the rule's "directions" to bake them, or remove them to silence this note)"});
}

/// Finds the strips of one figure.
class StripFinder {
 public:
  StripFinder(const SourcePath& folder, const Motion& motion, Sources& sources)
      : motion_(motion),
        sources_(sources),
        state_(choose_state(folder, motion, sources)),
        animations_(motion.moves.size()) {
    Folders all;
    for (size_t move = 1; move < motion.moves.size(); ++move) {
      animations_[move] = animations_under(state_, motion.moves[move], motion, sources);
      if (animations_[move].empty()) animations_[move] = animations_under(folder, motion.moves[move], motion, sources);
      animations_[move] = of_one_variety(std::move(animations_[move]), motion.moves[move], sources);
      all.insert(all.end(), animations_[move].begin(), animations_[move].end());
    }
    if (!motion.lists_directions) note_unread_directions(state_ / "rotations", all, sources);
  }

  Strip find(Direction direction, size_t move) const {
    if (move == 0) {
      Strip strip{direction, move, state_ / "rotations", {{0, fmt::format("{}.png", name_of(direction))}}};
      if (!motion_.reads(direction) || sources_.kind_of(strip.file(0)) == FileKind::absent) strip.frames.clear();
      return strip;
    }
    const Move& wanted = motion_.moves[move];
    const Folders& found = animations_[move];
    const SourcePath usual = found.empty() ? state_ / wanted.home : found.front();
    if (!motion_.reads(direction)) return {direction, move, usual / name_of(direction)};
    const SourcePath folder = choose_animation(found, wanted, direction, sources_).value_or(usual) / name_of(direction);
    return {direction, move, folder, numbered_frames(folder, sources_)};
  }

 private:
  const Motion& motion_;
  Sources& sources_;
  SourcePath state_;
  /// For each move, the folders that could hold it.
  std::vector<Folders> animations_;
};

}  // namespace

SourcePath Strip::file(int frame) const {
  if (move == 0) return folder / fmt::format("{}.png", name_of(direction));
  const auto found = frames.find(frame);
  return folder / (found != frames.end() ? found->second : frame_name(frame));
}

const Strip& FigureFolder::strip_of(Pose pose) const {
  return *std::ranges::find_if(
      strips, [&](const Strip& strip) { return strip.direction == pose.direction && strip.move == pose.move; });
}

SheetLayout FigureFolder::layout(const Motion& motion) const {
  SheetLayout layout;
  for (const Strip& strip : strips) {
    auto row = std::ranges::find(layout.rows, strip.direction, &SheetLayout::Row::direction);
    if (row == layout.rows.end())
      row = layout.rows.insert(row, {strip.direction, std::vector<int>(motion.moves.size())});
    // A standing frame that is missing keeps its place, and is reported when it is loaded.
    row->lengths[strip.move] = strip.move == 0 ? 1 : strip.length();
  }
  return layout;
}

std::optional<int> number_of_frame(std::string_view name) {
  if (name.starts_with(frame_prefix)) name.remove_prefix(frame_prefix.size());
  const char* end = name.data() + name.size();
  unsigned number = most_frames;
  const char* rest = std::from_chars(name.data(), end, number).ptr;
  if (number >= most_frames || to_lower({rest, end}) != ".png") return std::nullopt;
  return static_cast<int>(number);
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

FigureFolder find_figure(const SourcePath& folder, const Motion& motion, Sources& sources) {
  const StripFinder finder(folder, motion, sources);
  FigureFolder figure;
  const auto add = [](std::vector<Strip>& strips, const Strip& strip) {
    const auto is_same = [&](const Strip& other) {
      return other.direction == strip.direction && other.move == strip.move;
    };
    if (std::ranges::none_of(strips, is_same)) strips.push_back(strip);
  };
  for (const Direction direction : motion.directions) {
    const bool stands = finder.find(direction, 0).length() > 0;
    for (size_t move = 0; move < motion.moves.size(); ++move) {
      const Strip own = finder.find(direction, move);
      const Strip other = finder.find(opposite_side(direction), move);
      // If both sides are missing, ask for the side that has a standing frame.
      const bool is_own =
          own.length() > 0 || (other.length() == 0 && (stands || (move == 0 && motion.reads(direction))));
      add(figure.strips, is_own ? own : other);
      if (move > 0 && own.length() == 0 && (stands || other.length() == 0)) add(figure.gaps, stands ? own : other);
    }
  }
  return figure;
}

}  // namespace spritebake::characters
