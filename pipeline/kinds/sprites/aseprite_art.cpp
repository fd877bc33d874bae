#include "kinds/sprites/aseprite_art.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/limits.hpp"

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
  for (const aseprite::Tag& tag : document.tags) out.put(tag.name, tag.from, tag.to, tag.direction);
  for (const aseprite::Slice& slice : document.slices) {
    out.put(slice.name, slice.has_center, slice.has_pivot, slice.keys.size());
    for (const aseprite::SliceKey& key : slice.keys) out.put(key.frame, key.hidden, key.center, key.pivot);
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
    fill(tag.from, tag.to, tag.direction);
  }
  for (aseprite::Slice& slice : document.slices) {
    slice.name = in.text();
    fill(slice.has_center, slice.has_pivot);
    slice.keys.resize(in.get<size_t>());
    for (aseprite::SliceKey& key : slice.keys) fill(key.frame, key.hidden, key.center, key.pivot);
  }
  return document;
}

CellReader aseprite_reader(const LayerChoice& choice) {
  const auto decode = [choice](std::string_view bytes) {
    const aseprite::Document document = aseprite::parse(bytes);
    DecodedImage decoded;
    decoded.cells = aseprite::draw_frames(document, LayerChoice(choice).apply(document.layers));
    decoded.details = encode_outline(document);
    return decoded;
  };
  return {hash_of("aseprite", choice.key), true, decode};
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

class AsepriteArt {
 public:
  AsepriteArt(const ArtFile& file, const aseprite::Document& outline, Diagnostics& diagnostics)
      : file_(file), outline_(outline), diagnostics_(diagnostics), settings_(outline.frames.size()) {}

  FileArt read(std::span<const Recipe> frames, int frame_ms) {
    for (const aseprite::Slice& slice : outline_.slices) apply_slice(slice);
    for (size_t i = 0; i < frames.size(); ++i) {
      SharedSettings settings;
      if (settings_[i].pivot || settings_[i].borders) settings = std::make_shared<SpriteSettings>(settings_[i]);
      std::string name = fmt::format("{}/{}", file_.name(), i);
      art_.sprites.push_back({std::move(name), frames[i], file_.source.path, std::move(settings)});
    }
    const int last = static_cast<int>(frames.size()) - 1;
    check_tag_lengths(last);
    for (const aseprite::Tag& tag : outline_.tags) add_tag(tag, last);
    if (art_.animations.empty() && last > 0) {
      animate(std::string(file_.name()), frames_in_turn(0, last, aseprite::Direction::forward));
    }
    for (const aseprite::StoredFrame& frame : outline_.frames)
      art_.durations.push_back(frame.ms > 0 ? frame.ms : frame_ms);
    return std::move(art_);
  }

 private:
  void warn(std::string message, std::string remedy) {
    diagnostics_.warn({file_.source.path}, std::move(message), std::move(remedy));
  }

  void animate(const std::string& name, const std::vector<int>& order) {
    art_.animations[name].assign(order.begin(), order.end());
  }

  void check_tag_lengths(int last) const {
    size_t total = 0;
    for (const aseprite::Tag& tag : outline_.tags) {
      total += static_cast<size_t>(std::max(std::min(tag.to, last) - tag.from + 1, 0));
    }
    if (total <= limits::sprites) return;
    throw Error({file_.source.path},
                fmt::format("its tags are past the limit of {} in all", count_of(limits::sprites, "frame")),
                "remove some");
  }

  void add_tag(const aseprite::Tag& tag, int last) {
    if (!is_utf8(tag.name)) throw Error({file_.source.path}, "a tag's name is not UTF-8", "rename the tag");
    const std::string name = fmt::format("{}/{}", file_.name(), tag.name);
    const int to = std::min(tag.to, last);
    if (tag.name.empty()) {
      warn("a tag has no name, so it gives no animation", "name it");
    } else if (tag.from > to) {
      warn(fmt::format("the tag {} has no frame, so it gives no animation", in_quotes(tag.name)), "remove it");
    } else if (art_.animations.contains(name)) {
      warn(fmt::format("several tags are named {}, and only the first gives an animation", in_quotes(tag.name)),
           "rename the others");
    } else {
      animate(name, frames_in_turn(tag.from, to, tag.direction));
    }
  }

  /// The same range as a rule may give.
  std::optional<Pivot> pivot_of(const aseprite::Slice& slice, const aseprite::SliceKey& key) {
    if (!slice.has_pivot) return std::nullopt;
    const Pivot pivot{static_cast<double>(key.pivot[0]) / outline_.size.w,
                      static_cast<double>(key.pivot[1]) / outline_.size.h};
    if (std::min(pivot.x, pivot.y) >= -1 && std::max(pivot.x, pivot.y) <= 2) return pivot;
    warn(fmt::format("the pivot of the slice {} lies far off the canvas, so it is left out", in_quotes(slice.name)),
         "move it nearer");
    return std::nullopt;
  }

  std::optional<Borders> borders_of(const aseprite::Slice& slice, const aseprite::SliceKey& key) const {
    if (!slice.has_center) return std::nullopt;
    const Size size = outline_.size;
    const auto edge = [&](size_t i, int side) { return static_cast<int>(std::clamp<int64_t>(key.center[i], 0, side)); };
    return Borders{edge(0, size.w), edge(1, size.h), size.w - edge(2, size.w), size.h - edge(3, size.h)};
  }

  void apply_slice(const aseprite::Slice& slice) {
    bool overruled = false;
    const auto offer = [&](auto& setting, const auto& value) {
      if (!setting) setting = value;
      overruled = overruled || (value && setting != value);
    };
    for (size_t i = 0; i < slice.keys.size(); ++i) {
      const aseprite::SliceKey& key = slice.keys[i];
      if (key.hidden) continue;
      const std::optional<Pivot> pivot = pivot_of(slice, key);
      const std::optional<Borders> borders = borders_of(slice, key);
      const size_t next = i + 1 < slice.keys.size() ? slice.keys[i + 1].frame : settings_.size();
      for (size_t frame = key.frame; frame < std::min(next, settings_.size()); ++frame) {
        offer(settings_[frame].pivot, pivot);
        offer(settings_[frame].borders, borders);
      }
    }
    if (!overruled) return;
    std::string message =
        fmt::format("an earlier slice gives the pivot or the borders in place of {}", in_quotes(slice.name));
    diagnostics_.add({{file_.source.path}, Severity::advice, std::move(message), "a frame has one of each"});
  }

  const ArtFile& file_;
  const aseprite::Document& outline_;
  Diagnostics& diagnostics_;
  /// By frame.
  std::vector<SpriteSettings> settings_;
  FileArt art_;
};

}  // namespace

FileArt read_aseprite_art(const ArtFile& file, int frame_ms, Sources& sources) {
  const LayerChoice choice = file.layers != nullptr ? file.layers->choice() : LayerChoice();
  const LoadedImage image = sources.load(file.source, aseprite_reader(choice));
  const aseprite::Document outline = decode_outline(image.details);
  if (file.layers != nullptr) file.layers->note_layers(outline.layers);
  return AsepriteArt(file, outline, sources.diagnostics()).read(image.cells, frame_ms);
}

}  // namespace spritebake
