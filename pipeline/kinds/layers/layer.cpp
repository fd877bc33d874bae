#include "kinds/layers/layer.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "kinds/layers/layer_sources.hpp"

namespace spritebake::layers {
namespace {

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
    take(&Settings::source, &Settings::cell, &Settings::ramp, &Settings::tint, &Settings::mask, &Settings::size,
         &Settings::mirror, &Settings::offset, &Settings::blend, &Settings::opacity, &Settings::hidden);
  }
  return all;
}

void LayerReader::read_setting(const Json& value, Settings& settings) {
  const std::string& key = value.key();
  if (key == "cell") settings.cell = std::make_shared<CellChoice>(read_cell(value, axes_));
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
  keys.insert(keys.end(),
              {"cell", "ramp", "tint", "mask", "size", "mirror", "offset", "blend", "opacity", "hidden", "when"});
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
    const char* key = value.is_array() ? "group" : ending_of(value.string()) == ".png" ? "image" : "recipe";
    layer.settings.source = std::make_shared<Source>(form_named(key)->read(value, *this));
  });
  if (!sound) layer.broken = true;
  return layer;
}

}  // namespace spritebake::layers
