// The kind `layers`: recipes that stack images, cells and colours, drawn for every value of the user's own axes.
#include <algorithm>
#include <climits>
#include <functional>
#include <unordered_set>

#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "kinds/layers/builder.hpp"
#include "sources/rule.hpp"
#include "sources/section_names.hpp"

namespace spritebake::layers {
namespace {

/// A member of "sprites": one sprite for each combination of the axes in its name.
struct Family {
  std::string_view key;
  Pattern name;
  LayerRule layer;
  uint64_t count = 1;
};

/// How one animation plays.
struct Play {
  /// The animation uses only this many values of the frame axis, from the first.
  int frames = INT_MAX;
  int frame_ms = default_frame_ms;
  int repeat = 0;
};

struct Timing {
  /// An entry of "animations".
  struct Case {
    Condition when;
    std::optional<int> frames;
    std::optional<int> frame_ms;
    std::optional<int> repeat;
  };

  std::optional<size_t> axis;
  Play usual;
  std::vector<Case> cases;

  /// Returns the default timing, overridden by each case whose condition holds. Later cases win.
  Play play_for(Choice& choice) const {
    Play play = usual;
    for (const Case& one : cases) {
      if (one.when.holds(choice))
        play = {one.frames.value_or(play.frames), one.frame_ms.value_or(play.frame_ms),
                one.repeat.value_or(play.repeat)};
    }
    return play;
  }
};

Timing::Case read_case(const Json& entry, const Axes& axes, size_t frame_axis, Diagnostics& diagnostics) {
  entry.check_keys({"when", "frames", "frame_ms", "repeat"}, diagnostics);
  Timing::Case one;
  if (const Json* when = entry.find("when")) {
    one.when = Condition(*when, axes);
    const Json* frame = when->find(axes[frame_axis].name);
    if (frame != nullptr && (entry.find("frames") != nullptr || entry.find("repeat") != nullptr))
      frame->fail(R"("frames" and "repeat" belong to a whole animation, not to one frame)",
                  "choose it by the other axes");
  }
  const auto most_frames = static_cast<int>(std::max<size_t>(axes[frame_axis].values.size(), 1));
  if (const Json* value = entry.find("frames")) one.frames = value->integer(0, most_frames);
  if (const Json* value = entry.find("frame_ms")) one.frame_ms = read_frame_ms(*value);
  if (const Json* value = entry.find("repeat")) one.repeat = value->integer(0, limits::repeat);
  return one;
}

Timing read_timing(const Json& rule, const Axes& axes, Diagnostics& diagnostics) {
  Timing timing;
  if (const Json* value = rule.find("frames")) {
    diagnostics.attempt([&] { timing.axis = axis_named(axes, value->string(), value->position()); });
  }
  if (const Json* value = rule.find("frame_ms")) {
    diagnostics.attempt([&] { timing.usual.frame_ms = read_frame_ms(*value); });
  }
  const Json* cases = rule.find("animations");
  if (cases != nullptr && rule.find("frames") == nullptr)
    diagnostics.error(cases->key_position(), "this rule has no animations",
                      R"(name the axis of their frames in "frames")");
  if (cases == nullptr || !timing.axis) return timing;
  for (const Json& entry : cases->one_or_many())
    diagnostics.attempt([&] { timing.cases.push_back(read_case(entry, axes, *timing.axis, diagnostics)); });
  return timing;
}

std::vector<Family> read_families(const Json& sprites, LayerReader& reader, Diagnostics& diagnostics) {
  // Counts saturate at this value, far past the sprite limit, so that they cannot overflow.
  constexpr uint64_t countless = 1'000'000'000'000;
  std::vector<Family> families;
  uint64_t total = 0;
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

/// The axis values and family names that the manifest's section lists, each with the sprites that it covers.
struct Listing {
  using Entry = std::pair<std::string, SpriteGroup>;

  /// For each axis, its name and its values.
  std::vector<std::pair<std::string, std::vector<Entry>>> axes;
  std::vector<Entry> families;
};

Listing listing_of(const Axes& axes) {
  Listing listing;
  for (const Axis& axis : axes) {
    std::vector<Listing::Entry>& values = listing.axes.emplace_back(axis.name, std::vector<Listing::Entry>()).second;
    for (const std::string& value : axis.values) values.push_back({value, {}});
  }
  return listing;
}

void add_family(const Family& family, const Timing& timing, Builder& builder, std::unordered_set<std::string>& names,
                Listing& listing, Description& description) {
  SpriteGroup& listed = listing.families.emplace_back(family.key, SpriteGroup()).second;
  Choice& choice = builder.choice();
  choice.sprites = family.key;
  const Position& where = family.name.where();
  const std::vector<size_t> axes = family.name.axes();
  const bool animated = timing.axis && std::find(axes.begin(), axes.end(), *timing.axis) != axes.end();
  const Pattern animation = animated ? family.name.without(*timing.axis) : family.name;
  for (size_t index = 0; index < family.count; ++index) {
    choose(choice, axes, index);
    const Play play = timing.play_for(choice);
    if (animated && choice.places[*timing.axis] >= play.frames) continue;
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
      frames.push_back({name, play.frame_ms});
      if (play.repeat > 0) description.repeats[title] = play.repeat;
    }
    if (Recipe recipe = builder.sprite(family.layer)) {
      listed.push_back(description.sprites.size());
      for (const size_t axis : axes)
        listing.axes[axis].second[static_cast<size_t>(choice.places[axis])].second.push_back(listed.back());
      description.sprites.push_back({std::move(name), std::move(recipe), where.file});
    }
  }
}

std::string section_of(const Listing& listing, const SectionNames& names, const SectionView& view) {
  JsonWriter json(1);
  const auto write_list = [&](std::string_view key, std::span<const Listing::Entry> entries) {
    json.key(key).array();
    for (const auto& [word, sprites] : entries) {
      if (!names.is_excluded(sprites, view)) json.value(word);
    }
    json.end();
  };
  json.object(JsonWriter::lines).key("axes").array(JsonWriter::lines);
  for (const auto& [name, values] : listing.axes) {
    json.object().member("name", name);
    write_list("values", values);
    json.end();
  }
  json.end();
  write_list("names", listing.families);
  names.write_renamed(json, view);
  return json.take();
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  // Stop if the rule already has errors. A misspelt key "palettes" or "recipes" would otherwise cause another error at
  // every use of a palette or recipe.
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
  Listing listing = listing_of(axes);
  for (const Family& family : families) {
    diagnostics.attempt([&] { add_family(family, timing, builder, names, listing, description); });
  }
  description.section.write = std::bind_front(section_of, std::move(listing), SectionNames(description));
  description.remedy_for_blanks =
      R"(if they lie past the end of a shorter animation, give its "frames" under "animations")";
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
      .keys = {"source", "size", "palettes", "axes", "recipes", "sprites", "frames", "frame_ms", "animations",
               "definitions"},
      .describe = layers::describe,
      .start = layers::start,
      .propose_keys = layers::propose_keys,
  };
  return kind;
}

}  // namespace spritebake
