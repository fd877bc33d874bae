#include "kinds/layers/layer.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/decoders.hpp"
#include "kinds/layers/builder.hpp"

namespace spritebake::layers {
namespace {

// The table of what a layer can draw. A new source is one more row.

struct SourceForm {
  /// The key of a layer that chooses this source.
  std::string_view key;
  /// Reads the key's value, or throws an Error.
  Source (*read)(const Json& value, LayerReader& reader);
};

/// Images and recipes have a size of their own, which only the layer's "size" changes.
Recipe cut_to_size(Recipe recipe, const Settings& settings) {
  if (!recipe || !settings.size) return recipe;
  return cropped(std::move(recipe), rect_of(*settings.size));
}

Recipe chosen_cell(const Sheet& sheet, const std::string& name, const CellChoice& cell, Size size, Choice& choice) {
  std::vector<int> at;
  for (const auto& number : cell.numbers) {
    const Pattern* axis = std::get_if<Pattern>(&number);
    at.push_back(axis ? axis->number(choice) : std::get<int>(number));
  }
  const int columns = std::max(sheet.columns, 1);
  Recipe found = at.size() == 2 ? sheet.cell(at[0], at[1]) : sheet.cell(at[0] % columns, at[0] / columns);
  if (found) return found;
  const std::string place = at.size() == 2 ? fmt::format("[{}, {}]", at[0], at[1]) : std::to_string(at[0]);
  throw Error(cell.where, fmt::format("{} has no cell {}", in_quotes(name), place),
              fmt::format("at {} a cell it has {} and {}, counted from 0", to_string(size),
                          count_of(static_cast<uint64_t>(sheet.columns), "column"),
                          count_of(static_cast<uint64_t>(sheet.rows), "row")));
}

Source image_source(const Json& value, LayerReader& reader) {
  Source source;
  source.make = [path = Pattern(value, reader.axes())](Builder& builder, const Settings& settings, Size) {
    return cut_to_size(builder.art().image(path.text(builder.choice()), path.where()), settings);
  };
  return source;
}

Source sheet_source(const Json& value, LayerReader& reader) {
  Source source;
  source.has_cells = true;
  source.make = [path = Pattern(value, reader.axes())](Builder& builder, const Settings& settings, Size size) {
    if (!settings.cell) throw Error(path.where(), "no cell of this sheet is chosen", R"(add "cell": [column, row])");
    if (size == Size{}) {
      throw Error(path.where(), "the cells of this sheet have no size",
                  R"(add "size": [width, height] to the layer or the rule)");
    }
    const std::string name = path.text(builder.choice());
    return chosen_cell(builder.art().sheet(name, size, path.where()), name, *settings.cell, size, builder.choice());
  };
  return source;
}

Source color_source(const Json& value, LayerReader& reader) {
  Source source;
  source.fills = true;
  source.make = [color = Pattern(value, reader.axes())](Builder& builder, const Settings&, Size size) {
    return solid(size, builder.color(color));
  };
  return source;
}

Source texture_source(const Json& value, LayerReader& reader) {
  Source source;
  source.fills = true;
  source.make = [path = Pattern(value, reader.axes())](Builder& builder, const Settings&, Size size) {
    return builder.art().texture(path.text(builder.choice()), size, path.where());
  };
  return source;
}

Source formula_source(const Json& value, LayerReader& /*reader*/) {
  Source source;
  source.fills = true;
  source.make = [expression = formula::parse(value)](Builder& builder, const Settings&, Size size) {
    return builder.art().drawn(expression, size);
  };
  return source;
}

Source recipe_source(const Json& value, LayerReader& reader) {
  Source source;
  source.make = [name = Pattern(value, reader.axes())](Builder& builder, const Settings& settings, Size) {
    return cut_to_size(builder.recipe(name), settings);
  };
  return source;
}

Source group_source(const Json& value, LayerReader& reader) {
  std::vector<LayerRule> layers;
  for (const Json& layer : value.items()) layers.push_back(reader.read(layer));
  Source source;
  source.make = [layers = std::move(layers)](Builder& builder, const Settings&, Size size) {
    return builder.group(layers, size);
  };
  return source;
}

std::span<const SourceForm> source_forms() {
  static constexpr SourceForm forms[] = {
      {"image", image_source},     {"sheet", sheet_source},   {"color", color_source}, {"texture", texture_source},
      {"formula", formula_source}, {"recipe", recipe_source}, {"group", group_source},
  };
  return forms;
}

Blend read_blend(const Json& value) {
  static const std::map<std::string, Blend> modes = {
      {"over", Blend::over}, {"multiply", Blend::multiply}, {"screen", Blend::screen}, {"overlay", Blend::overlay},
      {"add", Blend::add},   {"subtract", Blend::subtract}, {"darken", Blend::darken}, {"lighten", Blend::lighten},
      {"mask", Blend::mask}, {"erase", Blend::erase}};
  value.choice(keys_of(modes));
  return modes.at(value.string());
}

Point read_pair(const Json& value, int least, std::string_view form) {
  if (!value.is_array() || value.items().size() != 2) {
    value.fail(in_quotes(value.key()) + " must be two numbers", fmt::format("write {}", form));
  }
  const int first = value.items()[0].integer(least, limits::image_side);
  return {first, value.items()[1].integer(least, limits::image_side)};
}

CellChoice read_cell(const Json& value, const Axes& axes) {
  constexpr const char* remedy = R"(write [column, row] or one index; each is a number or an axis, as in "{pose}")";
  CellChoice cell;
  cell.where = value.position();
  const std::span<const Json> numbers = value.one_or_many();
  if (value.is_array() && numbers.size() != 2) value.fail("this is no cell", remedy);
  for (const Json& number : numbers) {
    if (!number.is_string()) {
      cell.numbers.emplace_back(number.integer(0, static_cast<int>(limits::sprites)));
      continue;
    }
    Pattern pattern(number, axes);
    if (!pattern.is_one_axis()) number.fail(in_quotes(number.string()) + " is neither a number nor an axis", remedy);
    cell.numbers.emplace_back(std::move(pattern));
  }
  return cell;
}

std::vector<Pattern> read_ramp(const Json& value, const Axes& axes) {
  std::vector<Pattern> colors;
  for (const Json& color : value.one_or_many()) colors.emplace_back(color, axes);
  if (colors.empty()) value.fail("this ramp holds no colour", "list its shades from dark to light");
  return colors;
}

SwapRule read_swap(const Json& value, const Axes& axes) {
  SwapRule pairs;
  for (const Json& to : value.members())
    pairs.emplace_back(Pattern(to.key(), to.key_position(), axes), Pattern(to, axes));
  return pairs;
}

const SourceForm* form_named(std::string_view key) {
  for (const SourceForm& form : source_forms()) {
    if (form.key == key) return &form;
  }
  return nullptr;
}

}  // namespace

Size read_size(const Json& value) {
  const Point pair = read_pair(value, 1, "[width, height]");
  try {
    check_image_size(pair.x, pair.y);
  } catch (const Error& error) {
    throw error.at(value.position());
  }
  return {pair.x, pair.y};
}

Settings LayerRule::settings_for(Choice& choice) const {
  Settings all = settings;
  for (const Override& one : overrides) {
    if (!one.when.holds(choice)) continue;
    const auto take = [&](auto... keys) { ((all.*keys = one.settings.*keys ? one.settings.*keys : all.*keys), ...); };
    take(&Settings::source, &Settings::cell, &Settings::swap, &Settings::ramp, &Settings::tint, &Settings::mask,
         &Settings::size, &Settings::mirror, &Settings::offset, &Settings::blend, &Settings::opacity,
         &Settings::hidden);
  }
  return all;
}

void LayerReader::read_setting(const Json& value, Settings& settings) {
  const std::string& key = value.key();
  if (key == "cell") settings.cell = std::make_shared<CellChoice>(read_cell(value, axes_));
  if (key == "swap") settings.swap = std::make_shared<SwapRule>(read_swap(value, axes_));
  if (key == "ramp") settings.ramp = std::make_shared<std::vector<Pattern>>(read_ramp(value, axes_));
  if (key == "tint") settings.tint = std::make_shared<Pattern>(value, axes_);
  if (key == "mask") settings.mask = std::make_shared<LayerRule>(read(value));
  if (key == "size") settings.size = read_size(value);
  if (key == "mirror") settings.mirror = value.boolean();
  if (key == "offset") settings.offset = read_pair(value, -limits::image_side, "[right, down]");
  if (key == "blend") settings.blend = read_blend(value);
  if (key == "opacity") settings.opacity = static_cast<uint8_t>((static_cast<int>(value.number(0, 1) * 510) + 1) / 2);
  if (key == "hidden") settings.hidden = value.boolean();
  if (const SourceForm* form = form_named(key)) {
    if (settings.source) {
      throw Error(value.key_position(), fmt::format("{} is a second source for this layer", in_quotes(key)),
                  key == "color" ? R"(to colour an image, use "tint")" : "give each its own layer");
    }
    settings.source = std::make_shared<Source>(form->read(value, *this));
  }
}

bool LayerReader::read_settings(const Json& object, Words keys, Settings& settings) {
  for (const SourceForm& form : source_forms()) keys.push_back(form.key);
  keys.insert(keys.end(), {"cell", "swap", "ramp", "tint", "mask", "size", "mirror", "offset", "blend", "opacity",
                           "hidden", "when"});
  object.check_keys(keys, diagnostics_);
  bool sound = true;
  for (const Json& member : object.members()) {
    const bool known = std::find(keys.begin(), keys.end(), member.key()) != keys.end();
    if (!known || !diagnostics_.attempt([&] { read_setting(member, settings); })) sound = false;
  }
  return sound;
}

void LayerReader::read_object(const Json& object, LayerRule& layer) {
  const auto step = [&](const auto& work) {
    if (!diagnostics_.attempt(work)) layer.broken = true;
  };
  layer.broken = !read_settings(object, {"overrides"}, layer.settings);
  if (const Json* when = object.find("when")) step([&] { layer.when = Condition(*when, axes_); });
  if (const Json* overrides = object.find("overrides")) {
    for (const Json& value : overrides->one_or_many()) {
      step([&] {
        LayerRule::Override& one = layer.overrides.emplace_back();
        const bool sound = read_settings(value, {}, one.settings);
        if (!sound) layer.broken = true;
        if (sound || value.find("when")) one.when = Condition(value.at("when"), axes_);
      });
    }
  }
  if (layer.broken) return;
  if (!layer.settings.source) {
    std::vector<std::string> keys;
    for (const SourceForm& form : source_forms()) keys.push_back(in_quotes(form.key));
    object.fail("this layer has nothing to draw", "give it one of " + join(keys, ", "));
  }
  if (layer.settings.cell && !layer.settings.source->has_cells) {
    throw Error(layer.settings.cell->where, "only a sheet has cells", R"(name the file with "sheet")");
  }
}

LayerRule LayerReader::read(const Json& value) {
  LayerRule layer;
  layer.where = value.position();
  const bool sound = diagnostics_.attempt([&] {
    if (value.is_object()) return read_object(value, layer);
    if (!value.is_array() && !value.is_string()) {
      value.fail("this is no layer", "write an object, a list of layers, or the name of a PNG file or a recipe");
    }
    const char* key = value.is_array() ? "group" : is_read_image(value.string()) ? "image" : "recipe";
    layer.settings.source = std::make_shared<Source>(form_named(key)->read(value, *this));
  });
  if (!sound) layer.broken = true;
  return layer;
}

}  // namespace spritebake::layers
