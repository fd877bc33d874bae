#include "kinds/characters/body_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.hpp"
#include "kinds/characters/figure_folder.hpp"

namespace spritebake::characters {
namespace {

/// An item's frame_N.png files are numbered along this many rows of the sheet: south, east and north.
constexpr int numbered_rows = 3;

SourcePath containing_folder(const SourcePath& file) { return {parent_of(file.path), parent_of(file.label)}; }

std::string pose_in_words(Pose pose, const Motion& motion) {
  if (pose.move == 0) return fmt::format("the standing frame that faces {}", name_of(pose.direction));
  return fmt::format("frame {} of the {} to the {}", pose.frame, motion.moves[pose.move].name, name_of(pose.direction));
}

/// Returns the N of the item file frame_N.png for a pose, with `columns` numbers in each row. Returns nothing for a
/// pose that has no number.
std::optional<int> number_of(Pose pose, const Motion& motion, int columns) {
  const auto row = static_cast<int>(pose.direction);
  if (row >= numbered_rows || (pose.move > 0 && motion.moves[pose.move].name != walk_move)) return std::nullopt;
  const int column = pose.move == 0 ? 0 : 1 + pose.frame;
  return column < columns ? std::optional(row * columns + column) : std::nullopt;
}

/// Returns the number of columns in an item's numbering: one for standing, and one for each frame of the longest walk.
/// If the body has no walk, the count is inferred from the item's highest frame number.
int numbered_columns(const SheetLayout& layout, const Motion& motion, const std::map<int, std::string>& numbered) {
  const auto walk = static_cast<size_t>(std::ranges::find(motion.moves, walk_move, &Move::name) - motion.moves.begin());
  int longest = 0;
  for (int row = 0; row < numbered_rows && walk < motion.moves.size(); ++row)
    longest = std::max(longest, layout.length(static_cast<Direction>(row), walk));
  return longest > 0 || numbered.empty() ? 1 + longest : numbered.rbegin()->first / numbered_rows + 1;
}

/// Finds an item's frames for one move and direction. The move's folder may have the name that the rule gives it, or
/// the name of the body's folder for that move.
Strip item_strip(const SourcePath& item, Pose pose, const SourcePath& body_frame, const Motion& motion,
                 Sources& sources) {
  if (pose.move == 0) return {pose.direction, 0, item / "rotations"};
  const Move& move = motion.moves[pose.move];
  const std::string bodys(file_name(parent_of(parent_of(body_frame.path))));
  for (const std::string& name : {move.folder_or_name(), move.name, bodys}) {
    Strip strip{pose.direction, pose.move, item / "animations" / name / name_of(pose.direction)};
    strip.frames = numbered_frames(strip.folder, sources);
    if (strip.length() > 0) return strip;
  }
  return {pose.direction, pose.move, item / "animations" / move.folder_or_name() / name_of(pose.direction)};
}

/// Returns the most common side length of the square frames, or 0 if none is square. Size errors then name the odd
/// frame out.
int usual_side(const std::vector<Recipe>& frames) {
  std::map<int, int> counts{{0, 0}};
  for (const Recipe& frame : frames) {
    if (frame && frame->size.w == frame->size.h) ++counts[frame->size.w];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// Reads one body or NPC.
class FigureReader {
 public:
  FigureReader(const SourcePath& folder, const Motion& motion, Sources& sources)
      : sources_(sources),
        diagnostics_(sources.diagnostics()),
        motion_(motion),
        folder_(folder),
        found_(find_figure(folder, motion, sources)),
        layout_(found_.layout(motion)) {}

  /// Call this first, because it measures the cell size. An NPC may lack some moves altogether.
  FigureFiles read_figure(bool is_body) {
    for (const Strip& strip : found_.strips) {
      const bool is_needed = is_body || motion_.moves[strip.move].is_needed_by_npcs || layout_.width(strip.move) > 0;
      if (strip.move > 0 && strip.length() == 0 && is_needed) report_missing(strip);
    }
    std::vector<SourcePath> paths;
    for (const Pose pose : layout_.poses()) paths.push_back(found_.strip_of(pose).file(pose.frame));
    FrameFiles files = load_frames(folder_, std::move(paths));
    layout_.cell = usual_side(files.frames);
    drop_unless_fit(files);
    if (!is_whole_ || (!files.frames.empty() && !fits_limits())) files.frames.clear();
    return {std::move(files), std::string(file_name(folder_.path)), layout_};
  }

  /// `paths` are what `item_frame_files` gives.
  FrameFiles read_item(const SourcePath& folder, std::vector<SourcePath> paths) {
    // If the body has no walk at all, an item's frame numbers cannot be mapped to cells.
    if ((!is_whole_ && layout_.columns() == 1) || layout_.cell == 0) return {folder};
    if (is_whole_) motion_.numbers_items ? report_surplus(folder) : report_longer_strips(paths);
    FrameFiles files = load_frames(folder, std::move(paths));
    drop_unless_fit(files);
    add_overrides(files);
    return files;
  }

  void add_overrides(FrameFiles& files) {
    if (files.frames.empty()) return;
    std::vector<SourcePath> paths(files.frame_files.size());
    std::ranges::transform(files.frame_files, paths.begin(), override_file);
    files.overrides = load_present(paths);
    report_sizes(paths, files.overrides);
    std::ranges::replace_if(
        files.overrides, [&](const Recipe& image) { return !is_fit(image); }, nullptr);
  }

 private:
  bool is_absent(const SourcePath& file) { return sources_.kind_of(file) == FileKind::absent; }
  bool is_fit(const Recipe& image) const { return image && image->size == Size{layout_.cell, layout_.cell}; }

  /// Loads the files. The recipe is null for a file that is absent or cannot be read.
  std::vector<Recipe> load_present(std::span<const SourcePath> files) {
    std::vector<SourcePath> present;
    std::vector<size_t> places;
    for (size_t i = 0; i < files.size(); ++i) {
      if (is_absent(files[i])) continue;
      present.push_back(files[i]);
      places.push_back(i);
    }
    const std::vector<Recipe> loaded = sources_.images(present);
    std::vector<Recipe> images(files.size());
    for (size_t i = 0; i < loaded.size(); ++i) images[places[i]] = loaded[i];
    return images;
  }

  void report_missing(const Strip& strip) {
    const Move& move = motion_.moves[strip.move];
    is_whole_ = false;
    diagnostics_.error({strip.folder.path},
                       fmt::format("the {} to the {} is missing", move.name, name_of(strip.direction)),
                       std::string(motion_.if_move_is_missing));
  }

  FrameFiles load_frames(const SourcePath& folder, std::vector<SourcePath> paths) {
    FrameFiles files{folder, std::move(paths)};
    const std::vector<Pose> poses = layout_.poses();
    for (size_t i = 0; i < poses.size(); ++i) {
      if (!is_absent(files.frame_files[i])) continue;
      // A move whose folder is missing gets one error, and not one for each frame.
      const SourcePath strip = containing_folder(files.frame_files[i]);
      const bool lacks_strip = poses[i].move > 0 && is_absent(strip);
      if (lacks_strip && poses[i].frame > 0) continue;
      diagnostics_.error({files.frame_files[i].path},
                         fmt::format("{} is missing{}", pose_in_words(poses[i], motion_),
                                     lacks_strip ? ", with the rest of that move" : ""),
                         "add the file, or generate the frames again");
    }
    files.frames = load_present(files.frame_files);
    return files;
  }

  void report_sizes(std::span<const SourcePath> files, std::span<const Recipe> images) {
    const std::string rule = layout_.cell > 0 ? "this body's frames are " + to_string(Size{layout_.cell, layout_.cell})
                                              : "frames must be square";
    for (size_t i = 0; i < files.size(); ++i) {
      if (!images[i] || is_fit(images[i])) continue;
      diagnostics_.error({files[i].path}, fmt::format("this frame is {}, but {}", to_string(images[i]->size), rule),
                         "change its canvas size, without scaling the figure");
    }
  }

  void drop_unless_fit(FrameFiles& files) {
    report_sizes(files.frame_files, files.frames);
    if (!std::ranges::all_of(files.frames, [&](const Recipe& image) { return is_fit(image); })) files.frames.clear();
  }

  bool fits_limits() {
    try {
      check_image_size(layout_.size().w, int64_t{layout_.cell} * static_cast<int>(motion_.rows.size()));
      return true;
    } catch (const Error& failure) {
      diagnostics_.error({folder_.path}, fmt::format("this body's sheets would be too large: {}", failure.what()),
                         "use smaller frames or fewer of them, or share the moves out among several rules");
      return false;
    }
  }

  /// Reports an item's numbered frames that the body lacks. Either the body's walk has lost its last frames, or the
  /// item was made for another body.
  void report_surplus(const SourcePath& folder) {
    std::map<int, std::string> surplus = numbered_frames(folder, sources_);
    const int columns = layout_.columns();
    for (const Pose pose : layout_.poses()) surplus.erase(number_of(pose, motion_, columns).value_or(-1));
    for (const auto& [number, name] : surplus) {
      if (number / columns < numbered_rows) {
        const Pose pose{
            .direction = static_cast<Direction>(number / columns), .move = 1, .frame = number % columns - 1};
        diagnostics_.error({found_.strip_of(pose).file(pose.frame).path},
                           fmt::format("{} is missing, though items have an edit of it", pose_in_words(pose, motion_)),
                           fmt::format("add the file, or remove {} from the items", name));
      } else {
        diagnostics_.error({(folder / name).path},
                           fmt::format("the body has no such frame: its longest walk has {}",
                                       count_of(static_cast<uint64_t>(columns - 1), "frame")),
                           "add the walk's missing frames, or generate the item from this body again");
      }
    }
  }

  /// Like `report_surplus`, for an item whose folder is laid out as the body's is.
  void report_longer_strips(std::span<const SourcePath> paths) {
    const std::vector<Pose> poses = layout_.poses();
    for (size_t i = 0; i < poses.size(); ++i) {
      const SourcePath strip = containing_folder(paths[i]);
      if (poses[i].move == 0 || poses[i].frame > 0 || file_name(strip.path) != name_of(poses[i].direction)) continue;
      const std::map<int, std::string> frames = numbered_frames(strip, sources_);
      const int length = layout_.length(poses[i].direction, poses[i].move);
      if (const auto surplus = frames.lower_bound(length); surplus != frames.end()) {
        diagnostics_.error({(strip / surplus->second).path},
                           fmt::format("the body has no such frame: this move has {}",
                                       count_of(static_cast<uint64_t>(length), "frame")),
                           "add the move's missing frames, or generate the item from this body again");
      }
    }
  }

  Sources& sources_;
  Diagnostics& diagnostics_;
  const Motion& motion_;
  SourcePath folder_;
  FigureFolder found_;
  SheetLayout layout_;
  /// Whether the figure has every move that it needs, in every direction.
  bool is_whole_ = true;
};

}  // namespace

SourcePath override_file(const SourcePath& frame) {
  const auto beside = [](std::string_view path) { return fmt::format("{}.override.png", without_extension(path)); };
  return {beside(frame.path), beside(frame.label)};
}

std::vector<SourcePath> item_frame_files(const SourcePath& folder, const FigureFiles& body, const Motion& motion,
                                         Sources& sources) {
  const std::map<int, std::string> numbered = numbered_frames(folder, sources);
  const int columns = numbered_columns(body.layout, motion, numbered);
  const std::vector<Pose> poses = body.layout.poses();
  std::vector<SourcePath> files;
  Strip strip;
  for (size_t i = 0; i < poses.size(); ++i) {
    const Pose pose = poses[i];
    const std::optional<int> number = number_of(pose, motion, columns);
    const bool has_number = number && numbered.contains(*number);
    SourcePath file = folder / (has_number ? numbered.at(*number) : frame_name(number.value_or(0)));
    if (!motion.numbers_items) {
      if (pose.frame == 0) strip = item_strip(folder, pose, body.frame_files[i], motion, sources);
      if (!has_number || sources.kind_of(strip.file(pose.frame)) != FileKind::absent) file = strip.file(pose.frame);
    }
    files.push_back(std::move(file));
  }
  return files;
}

FigureFiles read_bare_body(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources) {
  return FigureReader(source / name, motion, sources).read_figure(true);
}

BodyFiles read_body(const SourcePath& source, const std::string& name, const Wardrobe& wardrobe, Sources& sources) {
  const Motion& motion = wardrobe.motion;
  FigureReader reader(source / name, motion, sources);
  BodyFiles body{reader.read_figure(true)};
  reader.add_overrides(body);
  for (const std::string& id : folders_in(body.folder / "items", sources)) {
    const SourcePath folder = body.folder / "items" / id;
    std::vector<SourcePath> files = item_frame_files(folder, body, motion, sources);
    const auto missing = static_cast<size_t>(std::ranges::count_if(
        files, [&](const SourcePath& file) { return sources.kind_of(file) == FileKind::absent; }));
    if (wardrobe.has_prompt(id) && missing == files.size()) continue;
    if (wardrobe.has_prompt(id) && missing > 0 && motion.is_made_in_parts) {
      sources.diagnostics().warn({folder.path},
                                 fmt::format("this item lacks {}, and is left out", count_of(missing, "frame")),
                                 "make them with `spritebake generate`");
      continue;
    }
    body.items.push_back({reader.read_item(folder, std::move(files)), id});
  }
  return body;
}

NpcFiles read_npc(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources) {
  NpcFiles npc{FigureReader(source / name, motion, sources).read_figure(false)};
  const SourcePath portrait = npc.folder / portrait_file;
  if (sources.kind_of(portrait) != FileKind::absent) npc.portrait = sources.image(portrait);
  return npc;
}

namespace {

void warn_of_no_frames(const Position& where, std::string_view noun, const std::string& name,
                       Diagnostics& diagnostics) {
  diagnostics.warn(where, fmt::format("the {} {} has a prompt and no frames yet", noun, in_quotes(name)),
                   "make them with `spritebake generate`");
}

/// Reports each figure in `rules` that has no frames, and removes its folder from `folders`. `folders` must be sorted.
void drop_absent_figures(const FigureRules& rules, std::string_view noun, const SourcePath& source,
                         std::vector<std::string>& folders, Sources& sources) {
  Suggester suggester;
  const auto names = [&] { return Words(folders.begin(), folders.end()); };
  for (const auto& [name, rule] : rules) {
    const bool has_folder = std::ranges::binary_search(folders, name);
    if (has_folder && (rule.prompt.empty() || holds_figure(source / name, sources))) continue;
    if (has_folder) {
      std::erase(folders, name);
      suggester = Suggester();
    }
    if (!rule.prompt.empty()) {
      warn_of_no_frames(rule.position, noun, name, sources.diagnostics());
    } else {
      sources.diagnostics().error(
          rule.position, fmt::format("the {} {} has no folder", noun, in_quotes(name)),
          folders.empty() ? "put its folder in the source, or give it a prompt" : suggester.among(name, names));
    }
  }
}

void report_absent_items(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, Diagnostics& diagnostics) {
  std::set<std::string_view> ids;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) ids.insert(item.id);
  }
  const Suggester suggester;
  const auto names = [&] { return Words(ids.begin(), ids.end()); };
  for (const auto& [id, item] : wardrobe.items) {
    if (ids.contains(id)) continue;
    if (!item.prompt.empty()) {
      warn_of_no_frames(item.position, "item", id, diagnostics);
    } else {
      diagnostics.error(item.position, fmt::format("no body has an item {}", in_quotes(id)),
                        ids.empty() ? "put its frames in a body's items folder" : suggester.among(id, names));
    }
  }
}

bool has_prompts(const Wardrobe& wardrobe) {
  const auto any_in = [](const auto& rules) {
    return std::ranges::any_of(rules, [](const auto& entry) { return !entry.second.prompt.empty(); });
  };
  return any_in(wardrobe.bodies) || any_in(wardrobe.npcs) || any_in(wardrobe.items);
}

/// Returns the rule's source folder. With `may_be_absent` it need not exist, since the art is still to be generated.
SourcePath source_folder(const Json& source, bool may_be_absent, Sources& sources) {
  const SourcePath path{tidy_path(source.string()), source.key()};
  const bool is_to_come = may_be_absent && !path.path.empty() && sources.kind_of(path) == FileKind::absent;
  return is_to_come ? path : sources.folder(source);
}

}  // namespace

Cast read_cast(const Json& source, const Wardrobe& wardrobe, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const bool is_generated = has_prompts(wardrobe);
  const SourcePath folder = source_folder(source, is_generated, sources);
  std::vector<std::string> names = folders_in(folder, sources);
  if (names.empty() && !is_generated) {
    diagnostics.error(source.position(), "this folder holds no body",
                      "give each body a folder in it, with the folders rotations and walk4");
  }
  drop_absent_figures(wardrobe.bodies, "body", folder, names, sources);
  drop_absent_figures(wardrobe.npcs, "NPC", folder, names, sources);

  Cast cast;
  for (const std::string& name : names) {
    diagnostics.attempt([&] {
      if (wardrobe.npcs.contains(name)) {
        cast.npcs.push_back(read_npc(folder, name, wardrobe.motion, sources));
      } else {
        cast.bodies.push_back(read_body(folder, name, wardrobe, sources));
      }
    });
  }
  report_absent_items(wardrobe, cast.bodies, diagnostics);
  return cast;
}

}  // namespace spritebake::characters
