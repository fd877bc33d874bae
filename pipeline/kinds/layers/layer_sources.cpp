#include "kinds/layers/layer_sources.hpp"

#include "kinds/layers/builder.hpp"

namespace spritebake::layers {
namespace {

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

}  // namespace

std::span<const SourceForm> source_forms() {
  static constexpr SourceForm forms[] = {
      {"image", image_source},     {"sheet", sheet_source},   {"color", color_source}, {"texture", texture_source},
      {"formula", formula_source}, {"recipe", recipe_source}, {"group", group_source},
  };
  return forms;
}

}  // namespace spritebake::layers
