// The kind `layers`: recipes that stack images, cells and colours, drawn for every value of the user's own axes.
#include <algorithm>
#include <unordered_set>

#include "base/json_writer.hpp"
#include "kinds/layers/builder.hpp"
#include "project/rule.hpp"

namespace spritebake::layers {
namespace {

/// A member of "sprites": one sprite for each combination of the axes in its name.
struct Family {
  std::string_view key;
  Pattern name;
  LayerRule layer;
  size_t count = 1;
};

struct Timing {
  std::optional<size_t> axis;
  int frame_ms = default_frame_ms;
};

Timing read_timing(const Json& rule, const Axes& axes, Diagnostics& diagnostics) {
  Timing timing;
  if (const Json* value = rule.find("frames")) {
    diagnostics.attempt([&] { timing.axis = axis_named(axes, value->string(), value->position()); });
  }
  if (const Json* value = rule.find("frame_ms")) {
    diagnostics.attempt([&] { timing.frame_ms = read_frame_ms(*value); });
  }
  return timing;
}

std::vector<Family> read_families(const Json& sprites, LayerReader& reader, Diagnostics& diagnostics) {
  // Counts stop growing here, far past the limit, so that they cannot overflow.
  constexpr size_t countless = 1'000'000'000'000;
  std::vector<Family> families;
  size_t total = 0;
  for (const Json& member : sprites.members()) {
    LayerRule layer = reader.read(member);
    const bool named = diagnostics.attempt([&] {
      if (member.key().empty()) throw Error(member.key_position(), "a sprite's name cannot be empty", "give it one");
      Pattern name(member.key(), member.key_position(), reader.axes());
      families.push_back({member.key(), std::move(name), std::move(layer)});
    });
    if (!named) continue;
    Family& family = families.back();
    for (const size_t axis : family.name.axes()) {
      family.count = std::min(family.count * reader.axes()[axis].values.size(), countless);
    }
    total += family.count;
    check_sprite_count(total, member.key_position());
  }
  if (sprites.members().empty()) diagnostics.warn(sprites.position(), "this rule makes no sprite", "name one here");
  return families;
}

/// Chooses sprite number `index` of a family. The last axis changes fastest.
void choose(Choice& choice, std::span<const size_t> axes, size_t index) {
  std::fill(choice.places.begin(), choice.places.end(), Choice::absent);
  choice.named = 0;
  for (size_t i = axes.size(); i-- > 0;) {
    const size_t count = choice.axes[axes[i]].values.size();
    choice.places[axes[i]] = static_cast<int>(index % count);
    choice.named |= AxisSet{1} << axes[i];
    index /= count;
  }
}

void add_family(const Family& family, const Timing& timing, Builder& builder, std::unordered_set<std::string>& names,
                Description& description) {
  Choice& choice = builder.choice();
  choice.sprites = family.key;
  const Position& where = family.name.where();
  const std::vector<size_t> axes = family.name.axes();
  const bool animated = timing.axis && std::find(axes.begin(), axes.end(), *timing.axis) != axes.end();
  const Pattern animation = animated ? family.name.without(*timing.axis) : family.name;
  for (size_t index = 0; index < family.count; ++index) {
    choose(choice, axes, index);
    std::string name = family.name.text(choice);
    if (!names.insert(name).second) {
      throw Error(where, "two sprites would be named " + in_quotes(name), "rename one, or part the axes with a slash");
    }
    if (animated) {
      const std::string title = animation.text(choice);
      if (title.empty()) throw Error(where, "this animation would have no name", "put a word before the axis");
      std::vector<Frame>& frames = description.animations[title];
      if (frames.size() != static_cast<size_t>(choice.places[*timing.axis])) {
        throw Error(where, "two animations would be named " + in_quotes(title), "rename the sprites of one");
      }
      frames.push_back({name, timing.frame_ms});
    }
    if (Recipe recipe = builder.sprite(family.layer)) {
      description.sprites.push_back({std::move(name), std::move(recipe), where.file});
    }
  }
}

std::string section_of(const Axes& axes, std::span<const Family> families) {
  JsonWriter json(1);
  json.object(JsonWriter::lines).key("axes").array(JsonWriter::lines);
  for (const Axis& axis : axes) json.object().member("name", axis.name).key("values").list(axis.values).end();
  json.end().key("names").array();
  for (const Family& family : families) json.value(family.key);
  return json.take();
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  // A misspelt "palettes" or "recipes" would otherwise be reported again at every use of them.
  if (diagnostics.has_errors()) return {};

  const Axes axes = read_axes(rule.json, diagnostics);
  const Palettes palettes(rule.json, diagnostics);
  const Timing timing = read_timing(rule.json, axes, diagnostics);
  LayerReader reader(axes, diagnostics);
  NamedLayers named_layers;
  if (const Json* recipes = rule.json.find("recipes")) {
    for (const Json& recipe : recipes->members()) named_layers.emplace(recipe.key(), reader.read(recipe));
  }
  const std::vector<Family> families = read_families(rule.json.at("sprites"), reader, diagnostics);

  const Json* size = rule.json.find("size");
  ArtFolder art(rule.json, sources);
  Choice choice{axes, std::vector<int>(axes.size()), {}};
  Builder builder(named_layers, palettes, art, size ? read_size(*size) : Size{}, choice, diagnostics);
  Description description;
  std::unordered_set<std::string> names;
  for (const Family& family : families) {
    diagnostics.attempt([&] { add_family(family, timing, builder, names, description); });
  }
  description.section = section_of(axes, families);
  return description;
}

constexpr const char* starter_palettes = R"({
    "lime": {"body": "#9be564"},
    "berry": {"body": "#ff8fb1"},
    "tide": {"body": "#74c8ff"}
  })";

constexpr const char* starter_stack = R"({
    "blob/{palette}": [{"image": "blob.png", "tint": "{palette}.body"}, "blob_lines.png"]
  })";

Starter start(const std::string& source, JsonWriter& rule) {
  rule.member("source", source).key("palettes").raw(starter_palettes).key("sprites").raw(starter_stack);
  return {.sprite = "blob", .sample_folder = "slimes/"};
}

void propose_keys(const ArtSurvey& art, JsonWriter& rule) {
  rule.key("sprites").object(JsonWriter::lines);
  for (const std::string& image : art.images)
    rule.key(without_extension(image)).array().object().member("image", image).end().end();
  rule.end();
}

}  // namespace
}  // namespace spritebake::layers

namespace spritebake {

const Kind& layers_kind() {
  static const Kind kind{
      .name = "layers",
      .keys = {"source", "size", "palettes", "axes", "recipes", "sprites", "frames", "frame_ms", "definitions"},
      .describe = layers::describe,
      .start = layers::start,
      .propose_keys = layers::propose_keys,
  };
  return kind;
}

}  // namespace spritebake
