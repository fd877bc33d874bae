// The sprites and animations of one document: its frames, whole or cut, with its tags and slices.
#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "base/limits.hpp"
#include "kinds/sprites/cells.hpp"
#include "kinds/sprites/layer_choice.hpp"
#include "kinds/sprites/sheet.hpp"

namespace spritebake {
namespace {

/// Returns the frames of one cycle of a loop. A ping-pong goes there and back, and shows neither end frame twice.
std::vector<int> frames_in_turn(int from, int to, Direction direction) {
  using enum Direction;
  std::vector<int> order;
  for (int frame = from; frame <= to; ++frame) order.push_back(frame);
  if (direction == ping_pong || direction == ping_pong_reverse) {
    for (int frame = to - 1; frame > from; --frame) order.push_back(frame);
  }
  if (direction == reverse || direction == ping_pong_reverse) {
    for (int& frame : order) frame = from + to - frame;
  }
  return order;
}

/// Collects the sprites of one file. A part is the whole canvas, or a slice, a layer or a cell of it.
class ArtCollector {
 public:
  ArtCollector(const ArtFile& file, const Outline& outline, int frame_ms, Diagnostics& diagnostics)
      : file_(file), outline_(outline), frame_ms_(frame_ms), diagnostics_(diagnostics) {
    read_tags();
    read_marks();
  }

  FileArt take() { return std::move(art_); }

  /// Adds a part that is as large as the canvas. All such parts share the pivots and borders that the slices give.
  void add_canvas(const std::string& name, std::span<const Recipe> frames) {
    if (canvas_settings_.empty()) read_canvas_settings();
    add_part(name, frames, canvas_settings_, frames.size() > 1 || file_.reader->numbers_one_frame);
  }

  void add_nine_patch(const NinePatch& patch, std::span<const Recipe> frames) {
    canvas_settings_.assign(frames.size(), {.borders = patch.borders, .content = patch.content});
    // The ring of marks around a nine-patch is cut off.
    for (size_t i = 0; i < frames.size(); ++i) canvas_settings_[i].marks = marks_[i].moved({-1, -1});
    add_canvas(std::string(file_.keeps_ending ? file_.name() : without_extension(file_.stem())), frames);
  }

  void add_slices(std::span<const Recipe> frames) {
    if (std::ranges::all_of(outline_.slices, &Slice::is_marker))
      warn("this file has no slice to cut out", R"(add some, or remove its entry from "sheets")");
    check_sprite_count(uint64_t{outline_.slices.size()} * frames.size(), {file_.source.path});
    for (const Slice& slice : outline_.slices) {
      if (slice.is_marker) continue;
      if (slice.name.empty() || !is_utf8(slice.name)) {
        warn("a slice has no name that a sprite could have", "name it");
        continue;
      }
      std::vector<Recipe> parts(frames.size());
      std::vector<SpriteSettings> settings(frames.size());
      for_each_key(slice, [&](const SliceKey& key, size_t frame) {
        const Rect box = on_canvas(key.bounds);
        if (box.empty()) return;
        parts[frame] = cropped(frames[frame], box);
        settings[frame] = settings_within(slice, key, box);
        settings[frame].marks = marks_within(box, frame);
      });
      add_part(fmt::format("{}/{}", file_.name(), slice.name), parts, settings, frames.size() > 1);
    }
  }

  void add_cells(const Sheet& sheet) {
    const size_t count = Size{sheet.columns, sheet.rows}.count();
    for (const auto& [cell, name] : named_cells(file_, sheet)) {
      std::vector<Recipe> frames;
      std::vector<SpriteSettings> settings;
      for (size_t index = cell; index < sheet.cells.size(); index += count) {
        frames.push_back(sheet.cells[index]);
        settings.push_back({.marks = marks_of_cell(sheet, cell, settings.size())});
      }
      add_part(name, frames, settings, true);
    }
  }

  /// The boxes and points of one cell of a sheet that has one frame. Null if the cell has none.
  std::shared_ptr<const SpriteSettings> settings_of_cell(const Sheet& sheet, size_t cell) const {
    const Marks marks = marks_of_cell(sheet, cell, 0);
    return marks.empty() ? nullptr : std::make_shared<const SpriteSettings>(SpriteSettings{.marks = marks});
  }

 private:
  struct Animation {
    /// "/" and the tag's name, which follow the part's name. Empty for a file with no tags.
    std::string suffix;
    std::vector<int> frames;
    int repeat = 0;
  };

  void warn(std::string message, std::string remedy) {
    diagnostics_.warn({file_.source.path}, std::move(message), std::move(remedy));
  }

  /// Adds a part's sprites and animations. A null recipe in `frames` means that the part is not shown in that frame.
  void add_part(const std::string& name, std::span<const Recipe> frames, std::span<const SpriteSettings> settings,
                bool is_numbered) {
    std::vector<uint32_t> sprite_of_frame(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      if (!frames[i]) continue;
      sprite_of_frame[i] = static_cast<uint32_t>(art_.sprites.size());
      art_.sprites.push_back(
          {is_numbered ? fmt::format("{}/{}", name, i) : name, frames[i], file_.source.path,
           settings[i] != SpriteSettings{} ? std::make_shared<const SpriteSettings>(settings[i]) : nullptr});
      art_.durations.push_back(outline_.durations[i] > 0 ? std::min(outline_.durations[i], limits::frame_ms)
                                                         : frame_ms_);
    }
    for (const Animation& tag : animations_) {
      check_frame_count(frame_count_ += tag.frames.size(), {file_.source.path});
      for (const int frame : tag.frames) {
        if (!frames[static_cast<size_t>(frame)]) continue;
        art_.animations[name + tag.suffix].push_back(sprite_of_frame[static_cast<size_t>(frame)]);
        if (tag.repeat > 0) art_.repeats[name + tag.suffix] = tag.repeat;
      }
    }
  }

  void read_tags() {
    const int last = static_cast<int>(outline_.durations.size()) - 1;
    size_t total = 0;
    for (const Tag& tag : outline_.tags)
      total += static_cast<size_t>(std::max(std::min(tag.to, last) - tag.from + 1, 0));
    if (total > limits::sprites) {
      throw Error({file_.source.path},
                  fmt::format("its tags are past the limit of {} in all", count_of(limits::sprites, "frame")),
                  "remove some");
    }
    std::set<std::string_view> names;
    for (const Tag& tag : outline_.tags) {
      if (!is_utf8(tag.name)) throw Error({file_.source.path}, "a tag's name is not UTF-8", "rename the tag");
      const int to = std::min(tag.to, last);
      if (tag.name.empty()) {
        warn("a tag has no name, so it gives no animation", "name it");
      } else if (tag.from > to) {
        warn(fmt::format("the tag {} has no frame, so it gives no animation", in_quotes(tag.name)), "remove it");
      } else if (!names.insert(tag.name).second) {
        warn(fmt::format("several tags are named {}, and only the first gives an animation", in_quotes(tag.name)),
             "rename the others");
      } else {
        // A tag counts each direction of a ping-pong as one repeat, but one of our cycles goes both ways.
        const int turns = tag.direction >= Direction::ping_pong ? (tag.repeat + 1) / 2 : tag.repeat;
        animations_.push_back({"/" + tag.name, frames_in_turn(tag.from, to, tag.direction), turns});
      }
    }
    if (animations_.empty() && last > 0)
      animations_.push_back({"", frames_in_turn(0, last, Direction::forward), outline_.repeat});
  }

  /// Calls `visit` for each frame in which the slice shows.
  template <class Visit>
  void for_each_key(const Slice& slice, Visit visit) const {
    const size_t count = outline_.durations.size();
    for (size_t i = 0; i < slice.keys.size(); ++i) {
      const SliceKey& key = slice.keys[i];
      const size_t next = i + 1 < slice.keys.size() ? slice.keys[i + 1].frame : count;
      for (size_t frame = key.frame; frame < std::min(next, count) && !key.hidden; ++frame) visit(key, frame);
    }
  }

  Rect on_canvas(const std::array<int64_t, 4>& edges) const {
    const auto edge = [&](size_t i) {
      return static_cast<int>(std::clamp<int64_t>(edges[i], 0, i % 2 == 0 ? outline_.size.w : outline_.size.h));
    };
    return {edge(0), edge(1), edge(2) - edge(0), edge(3) - edge(1)};
  }

  /// The slice's pivot and borders, for a sprite that shows `box` of the canvas.
  SpriteSettings settings_within(const Slice& slice, const SliceKey& key, const Rect& box) {
    SpriteSettings settings;
    if (slice.has_center) {
      const Rect center = on_canvas(key.center).moved({-box.x, -box.y});
      settings.borders =
          Borders{std::clamp(center.x, 0, box.w), std::clamp(center.y, 0, box.h),
                  box.w - std::clamp(center.right(), 0, box.w), box.h - std::clamp(center.bottom(), 0, box.h)};
    }
    if (!slice.has_pivot) return settings;
    const Pivot pivot{static_cast<double>(key.pivot[0] - box.x) / box.w,
                      static_cast<double>(key.pivot[1] - box.y) / box.h};
    // A pivot must lie from -1 to 2, as it must when a rule gives it.
    if (std::min(pivot.x, pivot.y) >= -1 && std::max(pivot.x, pivot.y) <= 2) {
      settings.pivot = pivot;
    } else {
      warn(fmt::format("the pivot of the slice {} lies far off the canvas, so it is left out", in_quotes(slice.name)),
           "move it nearer");
    }
    return settings;
  }

  /// Each slice gives a box, and also a point if it has a pivot. If the file is cut by its slices, only its marker
  /// layers give boxes and points.
  void read_marks() {
    marks_.resize(outline_.durations.size());
    const bool is_cut_by_slices = file_.sheet != nullptr && file_.sheet->by == CutBy::slices;
    std::set<std::string> names;
    for (const Slice& slice : outline_.slices) {
      if (is_cut_by_slices && !slice.is_marker) continue;
      if (slice.name.empty() || !is_utf8(slice.name)) {
        warn("a slice or a marker layer has no name that a box could have", "name it");
      } else if (names.size() == limits::marks || names.size() * marks_.size() > limits::frames) {
        return warn(fmt::format("only its first {} slices give boxes", names.size()),
                    R"(remove some, or cut it with {"match": ..., "by": "slices"} in the rule's "sheets")");
      } else if (!names.insert(composed(slice.name)).second) {
        warn(fmt::format("several slices or marker layers are named {}, and only the first gives a box",
                         in_quotes(slice.name)),
             "rename the others");
      } else {
        for_each_key(slice, [&](const SliceKey& key, size_t frame) { add_mark(slice, key, marks_[frame]); });
      }
    }
  }

  static void add_mark(const Slice& slice, const SliceKey& key, Marks& marks) {
    const auto near = [](int64_t place) {
      return static_cast<int>(std::clamp<int64_t>(place, -limits::image_side, 2 * int64_t{limits::image_side}));
    };
    const Point corner{near(key.bounds[0]), near(key.bounds[1])};
    const Rect box = rect_of({near(key.bounds[2]) - corner.x, near(key.bounds[3]) - corner.y}, corner);
    const std::string name = composed(slice.name);
    if (slice.is_marker && box.size() == Size{1, 1}) {
      marks.points[name] = corner;
    } else if (!box.empty()) {
      marks.boxes[name] = box;
    }
    if (slice.has_pivot) marks.points[name] = {near(key.pivot[0]), near(key.pivot[1])};
  }

  /// Returns the marks for a sprite that shows `area` of the canvas: the points inside the area, and the boxes whose
  /// centres are inside it.
  Marks marks_within(const Rect& area, size_t frame) const {
    const auto is_outside = [&](Point p) { return intersect(rect_of({1, 1}, p), area).empty(); };
    Marks marks = marks_[frame];
    std::erase_if(marks.boxes, [&](const auto& mark) {
      const Rect& box = mark.second;
      return is_outside({box.x + box.w / 2, box.y + box.h / 2});
    });
    std::erase_if(marks.points, [&](const auto& mark) { return is_outside(mark.second); });
    return marks.moved({-area.x, -area.y});
  }

  Marks marks_of_cell(const Sheet& sheet, size_t cell, size_t frame) const {
    if (marks_[frame].empty()) return {};
    if (file_.sheet->by == CutBy::grid)
      return marks_within(file_.sheet->grid.area_of(static_cast<int>(cell), sheet.columns, sheet.cells[cell]->size),
                          frame);
    diagnostics_.add({{file_.source.path},
                      Severity::advice,
                      "islands take no boxes or points from slices and marker layers",
                      "cut the file by a grid or by its slices"});
    return {};
  }

  /// The slice named "pivot" or "origin", or else the only one that has a pivot. Null if there is none.
  const Slice* find_anchor() {
    std::vector<const Slice*> with_pivots;
    for (const Slice& slice : outline_.slices) {
      if (slice.has_pivot) with_pivots.push_back(&slice);
    }
    for (const Slice& slice : outline_.slices) {
      if (const std::string name = to_lower(slice.name); slice.is_marker || (name != "pivot" && name != "origin"))
        continue;
      if (!slice.has_pivot)
        warn(fmt::format("the slice {} has no pivot, so the sprite has none", in_quotes(slice.name)),
             "turn on Pivot in the slice's properties");
      return &slice;
    }
    if (with_pivots.size() > 1) {
      warn("several slices have a pivot, so none of them gives the sprite's own",
           R"(name the one that should "pivot" or "origin")");
    }
    return with_pivots.size() == 1 ? with_pivots.front() : nullptr;
  }

  void read_canvas_settings() {
    for (const Marks& marks : marks_) canvas_settings_.push_back({.marks = marks});
    const bool has_nine_slices = std::ranges::count_if(outline_.slices, &Slice::has_center) > 1;
    if (has_nine_slices && file_.sheet == nullptr) {
      warn("this file has several nine-slices, and a sprite has one",
           R"(cut it with {"match": ..., "by": "slices"} in the rule's "sheets")");
    }
    const Slice* anchor = find_anchor();
    for (const Slice& slice : outline_.slices) {
      if (!slice.has_center && &slice != anchor) continue;
      const SliceKey* last_key = nullptr;
      SpriteSettings own;
      for_each_key(slice, [&](const SliceKey& key, size_t frame) {
        if (std::exchange(last_key, &key) != &key) own = settings_within(slice, key, rect_of(outline_.size));
        SpriteSettings& settings = canvas_settings_[frame];
        if (&slice == anchor) settings.pivot = own.pivot;
        if (!settings.borders) settings.borders = own.borders;
      });
    }
  }

  const ArtFile& file_;
  const Outline& outline_;
  int frame_ms_;
  Diagnostics& diagnostics_;
  std::vector<Animation> animations_;
  /// The boxes and points of each frame, in canvas coordinates.
  std::vector<Marks> marks_;
  /// The settings of each frame for parts that are as large as the canvas. They are read on first use.
  std::vector<SpriteSettings> canvas_settings_;
  size_t frame_count_ = 0;
  FileArt art_;
};

FileArt art_of_cells(const ArtFile& file, DocumentCells document, int frame_ms, Diagnostics& diagnostics,
                     std::vector<Outline>& outlines) {
  if (!document.outline) {
    FileArt art;
    art.sprites.push_back({std::string(file.name()), std::move(document.cells.front()), file.source.path});
    return art;
  }

  const Outline& outline = outlines.emplace_back(std::move(*document.outline));
  if (const Size shape = outline.pixel_shape; shape.w != shape.h) {
    diagnostics.warn(
        {file.source.path},
        fmt::format("this file has a pixel ratio of {}:{}, and a game shows its pixels square", shape.w, shape.h),
        "set the ratio to 1:1 in the file's properties, and stretch the art there or in the game");
  }
  if (!outline.complaint.empty())
    diagnostics.warn({file.source.path}, outline.complaint, "look at the sprite, and simplify the file if it is wrong");
  ArtCollector art(file, outline, frame_ms, diagnostics);
  const size_t frames = outline.durations.size();
  if (document.nine_patch) {
    art.add_nine_patch(*document.nine_patch, document.cells);
  } else if (file.sheet == nullptr) {
    art.add_canvas(std::string(file.name()), document.cells);
  } else if (file.sheet->by == CutBy::slices) {
    art.add_slices(document.cells);
  } else if (file.sheet->by == CutBy::layers) {
    if (document.layers.empty())
      diagnostics.warn({file.source.path}, "this file has no layer to cut out", R"(remove its entry from "sheets")");
    for (size_t i = 0; i < document.layers.size(); ++i) {
      std::string name(file.name());
      for (const std::string_view part : layer_path(outline.layers, document.layers[i])) name.append("/").append(part);
      art.add_canvas(name, std::span(document.cells).subspan(i * frames, frames));
    }
  } else {
    Sheet sheet = sheet_of(document.grid, std::move(document.cells));
    check_sheet(file, sheet, diagnostics);
    if (frames == 1) {
      return sheet_art(file, sheet, frame_ms, diagnostics,
                       [&](size_t cell) { return art.settings_of_cell(sheet, cell); });
    }
    art.add_cells(sheet);
  }
  return art.take();
}

/// Maps each cell of a vector file to its part of the scalable drawing. The map is empty for any other file.
std::unordered_map<Recipe, Recipe> drawings_of_cells(const ArtFile& file, const DocumentCells& document) {
  std::unordered_map<Recipe, Recipe> drawings;
  if (!document.drawing) return drawings;
  if (file.sheet == nullptr) return {{document.cells.front(), document.drawing}};
  for (int i = 0; i < std::ssize(document.cells); ++i) {
    const Recipe& cell = document.cells[static_cast<size_t>(i)];
    drawings[cell] = cropped(document.drawing, file.sheet->grid.area_of(i, document.grid.count.w, cell->size));
  }
  return drawings;
}

}  // namespace

FileArt read_file_art(const ArtFile& file, int frame_ms, Sources& sources, std::vector<Outline>& outlines) {
  DocumentCells document = load_cells(file, sources);
  const std::unordered_map<Recipe, Recipe> drawings = drawings_of_cells(file, document);
  FileArt art = art_of_cells(file, std::move(document), frame_ms, sources.diagnostics(), outlines);
  for (size_t i = 0; i < art.sprites.size() && !drawings.empty(); ++i)
    art.sprites[i].drawing = drawings.at(art.sprites[i].recipe);
  return art;
}

}  // namespace spritebake
