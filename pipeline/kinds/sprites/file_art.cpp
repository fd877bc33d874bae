#include "kinds/sprites/layer_choice.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "kinds/sprites/sheet.hpp"

namespace spritebake {
namespace {

using AsepriteLayers = std::span<const aseprite::Layer>;

/// Its groups' names and its own.
Words layer_path(AsepriteLayers layers, int index) {
  if (index == aseprite::no_parent) return {};
  const aseprite::Layer& layer = layers[static_cast<size_t>(index)];
  Words path = layer_path(layers, layer.parent);
  for (const std::string_view part : split(layer.name, '/')) path.push_back(part);
  return path;
}

std::vector<bool> matched_layers(std::optional<Patterns>& patterns, AsepriteLayers layers) {
  std::vector<bool> matched(layers.size());
  if (!patterns) return matched;
  PatternTable table(*patterns);
  for (size_t i = 0; i < layers.size(); ++i) matched[i] = table.selects({layer_path(layers, static_cast<int>(i))});
  return matched;
}

/// What a pattern names is drawn even if it is hidden, but inside a named group the editor's choice holds.
std::vector<bool> named_layers(std::optional<Patterns>& patterns, AsepriteLayers layers) {
  const std::vector<bool> matched = matched_layers(patterns, layers);
  std::vector<bool> named = matched;
  for (size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].parent == aseprite::no_parent) continue;
    const auto parent = static_cast<size_t>(layers[i].parent);
    if (matched[parent]) named[i] = matched[i] && layers[i].visible && named[parent];
  }
  return named;
}

std::vector<bool> visible_layers(AsepriteLayers layers) {
  std::vector<bool> visible;
  for (const aseprite::Layer& layer : layers) {
    visible.push_back(layer.visible &&
                      (layer.parent == aseprite::no_parent || visible[static_cast<size_t>(layer.parent)]));
  }
  return visible;
}

}  // namespace

std::vector<bool> LayerChoice::apply(std::span<const aseprite::Layer> layers) {
  std::vector<bool> drawn = only ? named_layers(only, layers) : visible_layers(layers);
  const std::vector<bool> shown = named_layers(show, layers);
  const std::vector<bool> hidden = matched_layers(hide, layers);
  for (size_t i = 0; i < drawn.size(); ++i) drawn[i] = (drawn[i] || shown[i]) && !hidden[i];
  return drawn;
}

LayerPlan::LayerPlan(const Json& entry, Diagnostics& diagnostics) {
  const char* remedy = R"(write an entry such as {"only": ["body", "hat"]} or {"match": "hero", "hide": "sketch"})";
  if (!entry.is_object()) entry.fail("this does not say what to do with the layers", remedy);
  entry.check_keys({"match", "only", "show", "hide"}, diagnostics);
  if (const Json* value = entry.find("match")) match.emplace(*value);
  const auto read = [&](std::string_view key, std::optional<Patterns>& patterns) {
    const Json* value = entry.find(key);
    if (value == nullptr) return;
    patterns.emplace(*value);
    choice_.key = hash_of(choice_.key, key);
    for (const Json& item : value->one_or_many()) choice_.key = hash_of(choice_.key, "pattern", item.string());
  };
  read("only", choice_.only);
  read("show", choice_.show);
  read("hide", choice_.hide);
}

LayerChoice LayerPlan::choice() {
  const std::scoped_lock lock(mutex_);
  return choice_;
}

void LayerPlan::note_layers(std::span<const aseprite::Layer> layers) {
  const std::scoped_lock lock(mutex_);
  choice_.apply(layers);
  for (const aseprite::Layer& layer : layers) {
    if (!example_ || layer.name < *example_) example_ = layer.name;
  }
}

void LayerPlan::warn_of_unmatched_layers(Diagnostics& diagnostics) const {
  for (const std::optional<Patterns>* patterns : {&choice_.only, &choice_.show, &choice_.hide}) {
    if (*patterns && example_) (*patterns)->warn_of_unmatched("layer", *example_, diagnostics);
  }
}

LayerPlans read_layer_plans(const Json& rule, Diagnostics& diagnostics) {
  LayerPlans plans;
  if (const Json* list = rule.find("layers")) {
    for (const Json& entry : list->one_or_many()) diagnostics.attempt([&] { plans.emplace_back(entry, diagnostics); });
  }
  return plans;
}

namespace {

// All that a bake needs of an Aseprite file but its pixels. It is cached, so that an unchanged file is not read.

std::string encode_outline(const aseprite::Document& document) {
  ByteWriter out;
  out.put(document.size, document.frames.size(), document.layers.size(), document.tags.size(), document.slices.size());
  for (const aseprite::StoredFrame& frame : document.frames) out.put(frame.ms);
  for (const aseprite::Layer& layer : document.layers) out.put(layer.name, layer.parent);
  for (const aseprite::Tag& tag : document.tags) out.put(tag.name, tag.from, tag.to, tag.direction, tag.repeat);
  for (const aseprite::Slice& slice : document.slices) {
    out.put(slice.name, slice.has_center, slice.has_pivot, slice.keys.size());
    for (const aseprite::SliceKey& key : slice.keys) out.put(key.frame, key.hidden, key.bounds, key.center, key.pivot);
  }
  return out.take();
}

/// A document with its size, tags and slices, its frames' durations, and its layers' names and groups.
aseprite::Document decode_outline(std::string_view bytes) {
  ByteReader in(bytes);
  const auto fill = [&]<class... Values>(Values&... values) { ((values = in.get<Values>()), ...); };
  aseprite::Document document;
  fill(document.size);
  document.frames.resize(in.get<size_t>());
  document.layers.resize(in.get<size_t>());
  document.tags.resize(in.get<size_t>());
  document.slices.resize(in.get<size_t>());
  for (aseprite::StoredFrame& frame : document.frames) fill(frame.ms);
  for (aseprite::Layer& layer : document.layers) {
    layer.name = in.text();
    fill(layer.parent);
  }
  for (aseprite::Tag& tag : document.tags) {
    tag.name = in.text();
    fill(tag.from, tag.to, tag.direction, tag.repeat);
  }
  for (aseprite::Slice& slice : document.slices) {
    slice.name = in.text();
    fill(slice.has_center, slice.has_pivot);
    slice.keys.resize(in.get<size_t>());
    for (aseprite::SliceKey& key : slice.keys) fill(key.frame, key.hidden, key.bounds, key.center, key.pivot);
  }
  return document;
}

/// Draws each of the layers alone, and lists their indices in the details.
DecodedImage draw_layers_apart(const aseprite::Document& document, const std::vector<bool>& drawn) {
  constexpr size_t most_canvas_pixels = size_t{1} << 31;
  DecodedImage decoded;
  ByteWriter indices;
  size_t kept_pixels = 0;
  for (size_t i = 0; i < drawn.size(); ++i) {
    if (!drawn[i] || document.layers[i].type == aseprite::LayerType::group || document.layers[i].reference) continue;
    std::vector<bool> alone(drawn.size());
    alone[i] = true;
    for (Patch& frame : aseprite::draw_frames(document, alone))
      kept_pixels += decoded.cells.emplace_back(std::move(frame)).pixels.size().area();
    indices.put(static_cast<int>(i));
    check_sprite_count(decoded.cells.size(), {});
    if (kept_pixels > limits::movie_pixels || decoded.cells.size() * document.size.area() > most_canvas_pixels) {
      throw Error({},
                  fmt::format("its layers are past the limit of {} drawn, or {} of canvas",
                              count_of(limits::movie_pixels, "pixel"), count_of(most_canvas_pixels, "pixel")),
                  "split it into several files");
    }
  }
  decoded.details = indices.take();
  return decoded;
}

/// The details are the outline, and then those of the cutting.
CellReader aseprite_reader(const ArtFile& file) {
  const LayerChoice choice = file.layers != nullptr ? file.layers->choice() : LayerChoice();
  // Slices are cut by recipes, from whole frames.
  const bool is_cut = file.sheet != nullptr && file.sheet->by != CutBy::slices;
  const std::optional<SheetCut> cut = is_cut ? std::optional(SheetCut(file)) : std::nullopt;
  const auto decode = [choice, cut](std::string_view bytes) {
    const aseprite::Document document = aseprite::parse(bytes);
    const std::vector<bool> drawn = LayerChoice(choice).apply(document.layers);
    DecodedImage decoded = cut && cut->by == CutBy::layers ? draw_layers_apart(document, drawn)
                                                           : DecodedImage{aseprite::draw_frames(document, drawn)};
    if (cut && cut->by != CutBy::layers) {
      std::vector<Image> frames;
      frames.reserve(decoded.cells.size());
      for (Patch& frame : decoded.cells) frames.push_back(expand(std::exchange(frame, {})));
      decoded = cut_frames(std::move(frames), *cut);
    }
    decoded.details = ByteWriter().put(encode_outline(document), decoded.details).take();
    return decoded;
  };
  return {hash_of("aseprite", choice.key, cut ? cut->key() : Digest{}), !cut || cut->hidden == HiddenColor::cleared,
          decode};
}

/// One turn of a loop, so a ping-pong shows neither end twice.
std::vector<int> frames_in_turn(int from, int to, aseprite::Direction direction) {
  using enum aseprite::Direction;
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
class AsepriteArt {
 public:
  AsepriteArt(const ArtFile& file, const aseprite::Document& outline, int frame_ms, Diagnostics& diagnostics)
      : file_(file), outline_(outline), frame_ms_(frame_ms), diagnostics_(diagnostics) {
    read_tags();
  }

  FileArt take() { return std::move(art_); }

  /// For parts that are as large as the canvas, and so share the slices' pivots and borders.
  void add_canvas(const std::string& name, std::span<const Recipe> frames) {
    if (canvas_settings_.empty()) read_canvas_settings();
    add_part(name, frames, canvas_settings_, true);
  }

  void add_slices(std::span<const Recipe> frames) {
    if (outline_.slices.empty())
      warn("this file has no slice to cut out", R"(add some, or remove its entry from "sheets")");
    check_sprite_count(outline_.slices.size() * frames.size(), {file_.source.path});
    for (const aseprite::Slice& slice : outline_.slices) {
      if (slice.name.empty() || !is_utf8(slice.name)) {
        warn("a slice has no name that a sprite could have", "name it");
        continue;
      }
      std::vector<Recipe> parts(frames.size());
      std::vector<SpriteSettings> settings(frames.size());
      for_each_key(slice, [&](const aseprite::SliceKey& key, size_t frame) {
        const Rect box = on_canvas(key.bounds);
        if (box.empty()) return;
        parts[frame] = cropped(frames[frame], box);
        settings[frame] = settings_within(slice, key, box);
      });
      add_part(fmt::format("{}/{}", file_.name(), slice.name), parts, settings, frames.size() > 1);
    }
  }

  void add_cells(const Sheet& sheet) {
    const size_t count = Size{sheet.columns, sheet.rows}.area();
    const std::vector<SpriteSettings> none(outline_.frames.size());
    for (const auto& [cell, name] : named_cells(file_, sheet)) {
      std::vector<Recipe> frames;
      for (size_t index = cell; index < sheet.cells.size(); index += count) frames.push_back(sheet.cells[index]);
      add_part(name, frames, none, true);
    }
  }

 private:
  struct Tag {
    /// Empty for a file with no tags.
    std::string suffix;
    std::vector<int> frames;
    int repeat = 0;
  };

  void warn(std::string message, std::string remedy) {
    diagnostics_.warn({file_.source.path}, std::move(message), std::move(remedy));
  }

  /// A null recipe is a frame in which the part does not show.
  void add_part(const std::string& name, std::span<const Recipe> frames, std::span<const SpriteSettings> settings,
                bool is_numbered) {
    std::vector<uint32_t> sprite_of_frame(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      if (!frames[i]) continue;
      sprite_of_frame[i] = static_cast<uint32_t>(art_.sprites.size());
      art_.sprites.push_back(
          {is_numbered ? fmt::format("{}/{}", name, i) : name, frames[i], file_.source.path,
           settings[i] != SpriteSettings{} ? std::make_shared<const SpriteSettings>(settings[i]) : nullptr});
      art_.durations.push_back(outline_.frames[i].ms > 0 ? outline_.frames[i].ms : frame_ms_);
    }
    for (const Tag& tag : tags_) {
      check_frame_count(frame_count_ += tag.frames.size(), {file_.source.path});
      for (const int frame : tag.frames) {
        if (!frames[static_cast<size_t>(frame)]) continue;
        art_.animations[name + tag.suffix].push_back(sprite_of_frame[static_cast<size_t>(frame)]);
        if (tag.repeat > 0) art_.repeats[name + tag.suffix] = tag.repeat;
      }
    }
  }

  void read_tags() {
    const int last = static_cast<int>(outline_.frames.size()) - 1;
    size_t total = 0;
    for (const aseprite::Tag& tag : outline_.tags)
      total += static_cast<size_t>(std::max(std::min(tag.to, last) - tag.from + 1, 0));
    if (total > limits::sprites) {
      throw Error({file_.source.path},
                  fmt::format("its tags are past the limit of {} in all", count_of(limits::sprites, "frame")),
                  "remove some");
    }
    std::set<std::string_view> names;
    for (const aseprite::Tag& tag : outline_.tags) {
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
        // Our ping-pong goes both ways in one turn.
        const int turns = tag.direction >= aseprite::Direction::ping_pong ? (tag.repeat + 1) / 2 : tag.repeat;
        tags_.push_back({"/" + tag.name, frames_in_turn(tag.from, to, tag.direction), turns});
      }
    }
    if (tags_.empty() && last > 0) tags_.push_back({"", frames_in_turn(0, last, aseprite::Direction::forward)});
  }

  /// Calls `visit` for each frame in which the slice shows.
  template <class Visit>
  void for_each_key(const aseprite::Slice& slice, Visit visit) const {
    const size_t count = outline_.frames.size();
    for (size_t i = 0; i < slice.keys.size(); ++i) {
      const aseprite::SliceKey& key = slice.keys[i];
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
  SpriteSettings settings_within(const aseprite::Slice& slice, const aseprite::SliceKey& key, const Rect& box) {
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
    // The same range as a rule may give.
    if (std::min(pivot.x, pivot.y) >= -1 && std::max(pivot.x, pivot.y) <= 2) {
      settings.pivot = pivot;
    } else {
      warn(fmt::format("the pivot of the slice {} lies far off the canvas, so it is left out", in_quotes(slice.name)),
           "move it nearer");
    }
    return settings;
  }

  void read_canvas_settings() {
    canvas_settings_.resize(outline_.frames.size());
    const bool has_nine_slices = std::ranges::count_if(outline_.slices, &aseprite::Slice::has_center) > 1;
    if (has_nine_slices && file_.sheet == nullptr) {
      warn("this file has several nine-slices, and a sprite has one",
           R"(cut it with {"match": ..., "by": "slices"} in the rule's "sheets")");
    }
    for (const aseprite::Slice& slice : outline_.slices) {
      if (!slice.has_center && !slice.has_pivot) continue;
      bool overruled = false;
      const auto offer = [&](auto& setting, const auto& value) {
        if (!setting) setting = value;
        overruled = overruled || (value && setting != value);
      };
      const aseprite::SliceKey* last_key = nullptr;
      SpriteSettings own;
      for_each_key(slice, [&](const aseprite::SliceKey& key, size_t frame) {
        if (std::exchange(last_key, &key) != &key) own = settings_within(slice, key, rect_of(outline_.size));
        offer(canvas_settings_[frame].pivot, own.pivot);
        offer(canvas_settings_[frame].borders, own.borders);
      });
      if (!overruled) continue;
      std::string message =
          fmt::format("an earlier slice gives the pivot or the borders in place of {}", in_quotes(slice.name));
      diagnostics_.add({{file_.source.path}, Severity::advice, std::move(message), "a frame has one of each"});
    }
  }

  const ArtFile& file_;
  const aseprite::Document& outline_;
  int frame_ms_;
  Diagnostics& diagnostics_;
  std::vector<Tag> tags_;
  /// By frame. Read at first need.
  std::vector<SpriteSettings> canvas_settings_;
  size_t frame_count_ = 0;
  FileArt art_;
};

}  // namespace

FileArt read_aseprite_art(const ArtFile& file, int frame_ms, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  LoadedImage image = sources.load(file.source, aseprite_reader(file));
  ByteReader details(image.details);
  const aseprite::Document outline = decode_outline(details.text());
  const std::string cutting(details.text());
  if (file.layers != nullptr) file.layers->note_layers(outline.layers);

  AsepriteArt art(file, outline, frame_ms, diagnostics);
  const size_t frames = outline.frames.size();
  if (file.sheet == nullptr) {
    art.add_canvas(std::string(file.name()), image.cells);
  } else if (file.sheet->by == CutBy::slices) {
    art.add_slices(image.cells);
  } else if (file.sheet->by == CutBy::layers) {
    std::span<const Recipe> rest = image.cells;
    for (ByteReader indices(cutting); !indices.done(); rest = rest.subspan(frames)) {
      std::string name(file.name());
      for (const std::string_view part : layer_path(outline.layers, indices.get<int>())) name.append("/").append(part);
      art.add_canvas(name, rest.first(frames));
    }
  } else {
    Sheet sheet = checked_sheet(file, {std::move(image.cells), cutting}, diagnostics);
    if (frames == 1) return sheet_art(file, std::move(sheet), frame_ms, diagnostics);
    art.add_cells(sheet);
  }
  return art.take();
}

}  // namespace spritebake
