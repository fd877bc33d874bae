#include "kinds/characters/body_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.hpp"
#include "kinds/characters/figure_folder.hpp"

namespace spritebake::characters {
namespace {

std::string pose_in_words(Pose pose) {
  if (pose.column == 0) return fmt::format("the standing frame that faces {}", name_of(pose.direction));
  return fmt::format("frame {} of the walk to the {}", pose.column - 1, name_of(pose.direction));
}

/// The side that most of the square frames have, so that the odd one out gets the blame; 0 if none is square.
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
  FigureReader(const SourcePath& folder, Sources& sources)
      : sources_(sources), diagnostics_(sources.diagnostics()), folder_(folder), found_(find_figure(folder, sources)) {
    for (const Direction direction : directions) {
      layout_.walks[static_cast<size_t>(direction)] = found_.walk_length(direction);
    }
  }

  /// Comes first, because it measures the cell.
  FigureFiles read_figure() {
    FrameFiles files = load_frames(folder_, [&](Pose pose) { return found_.file_of(pose); });
    layout_.cell = usual_side(files.frames);
    drop_unless_fit(files);
    if (!has_walks() || (!files.frames.empty() && !fits_limits())) files.frames.clear();
    return {std::move(files), std::string(file_name(folder_.path)), layout_};
  }

  FrameFiles read_item(const SourcePath& folder) {
    // With no walk at all, nothing says which cell a frame's number means.
    if (layout_.columns() == 1 || layout_.cell == 0) return {folder};
    const std::map<int, std::string> names = numbered_frames(folder, sources_);
    if (has_walks()) report_surplus(folder, names);
    FrameFiles files = load_frames(folder, [&](Pose pose) {
      const int number = layout_.frame_number(pose);
      return folder / (names.contains(number) ? names.at(number) : frame_name(number));
    });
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
  bool has_walks() const { return std::ranges::min(layout_.walks) > 0; }
  bool is_absent(const SourcePath& file) { return sources_.kind_of(file) == FileKind::absent; }
  bool is_fit(const Recipe& image) const { return image && image->size == Size{layout_.cell, layout_.cell}; }

  /// Null for a file that is absent or cannot be read.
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

  template <class FileOf>
  FrameFiles load_frames(const SourcePath& folder, FileOf file_of) {
    FrameFiles files{folder};
    for (const Pose pose : layout_.poses()) {
      const SourcePath& file = files.frame_files.emplace_back(file_of(pose));
      if (!is_absent(file)) continue;
      diagnostics_.error({file.path}, fmt::format("{} is missing", pose_in_words(pose)),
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
      check_image_size(layout_.size().w, layout_.size().h);
      return true;
    } catch (const Error& failure) {
      diagnostics_.error({folder_.path}, fmt::format("this body's sheets would be too large: {}", failure.what()),
                         "use smaller frames or a shorter walk");
      return false;
    }
  }

  /// An edit of a frame that the body lacks shows that a walk has lost its end, or that the item is another body's.
  void report_surplus(const SourcePath& folder, std::map<int, std::string> surplus) {
    for (const Pose pose : layout_.poses()) surplus.erase(layout_.frame_number(pose));
    const int columns = layout_.columns();
    for (const auto& [number, name] : surplus) {
      if (number / columns < std::ssize(directions)) {
        const Pose pose{directions[static_cast<size_t>(number / columns)], number % columns};
        diagnostics_.error({found_.file_of(pose).path},
                           fmt::format("{} is missing, though items have an edit of it", pose_in_words(pose)),
                           fmt::format("add the file, or remove {} from the items", name));
      } else {
        diagnostics_.error({(folder / name).path},
                           fmt::format("the body has no such frame: its longest walk has {}",
                                       count_of(static_cast<uint64_t>(columns - 1), "frame")),
                           "add the walk's missing frames, or generate the item from this body again");
      }
    }
  }

  Sources& sources_;
  Diagnostics& diagnostics_;
  SourcePath folder_;
  FigureFolder found_;
  SheetLayout layout_;
};

}  // namespace

SourcePath override_file(const SourcePath& frame) {
  const auto beside = [](std::string_view path) { return fmt::format("{}.override.png", without_extension(path)); };
  return {beside(frame.path), beside(frame.label)};
}

BodyFiles read_body(const SourcePath& source, const std::string& name, const Wardrobe& wardrobe, Sources& sources) {
  FigureReader reader(source / name, sources);
  BodyFiles body{reader.read_figure()};
  reader.add_overrides(body);
  for (const std::string& id : folders_in(body.folder / "items", sources)) {
    const SourcePath folder = body.folder / "items" / id;
    if (wardrobe.has_prompt(id) && numbered_frames(folder, sources).empty()) continue;
    body.items.push_back({reader.read_item(folder), id});
  }
  return body;
}

NpcFiles read_npc(const SourcePath& source, const std::string& name, Sources& sources) {
  NpcFiles npc{FigureReader(source / name, sources).read_figure()};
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

/// Reports each of `rules` that has no frames, and takes its folder out of `folders`, which are sorted.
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

/// A project that is still to be generated needs no source folder.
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
        cast.npcs.push_back(read_npc(folder, name, sources));
      } else {
        cast.bodies.push_back(read_body(folder, name, wardrobe, sources));
      }
    });
  }
  report_absent_items(wardrobe, cast.bodies, diagnostics);
  return cast;
}

}  // namespace spritebake::characters
