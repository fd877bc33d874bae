#include "kinds/characters/dresser.hpp"

#include "runtime/spritebake_look.hpp"

namespace spritebake::characters {
namespace {

SharedSwaps shade_swaps(Rgba color) {
  std::vector<ColorSwap> swaps;
  for (const runtime::Color shade : runtime::ramp({color.r, color.g, color.b})) {
    swaps.push_back({shade_pixel(static_cast<int>(swaps.size()) + 1), {shade.r, shade.g, shade.b, shade.a}});
  }
  return make_swap_table(std::move(swaps), Match::rgba);
}

}  // namespace

Dresser::Dresser(const Wardrobe& wardrobe, std::span<const NamedRecipe> sheets) : wardrobe_(wardrobe) {
  for (const NamedRecipe& sheet : sheets) sheets_[sheet.name] = sheet.recipe;
}

Recipe Dresser::in_color(Recipe shades, Rgba color) {
  SharedSwaps& table = tables_[color];
  if (!table) table = shade_swaps(color);
  return recolored(std::move(shades), table);
}

Recipe Dresser::whole_sheet(const Look& look) {
  std::vector<Layer> layers;
  bool is_complete = true;
  const auto draw = [&](std::string_view name, std::optional<Rgba> color) {
    const auto sheet = sheets_.find(fmt::format("{}/{}{}.png", look.body->name, name, color ? "_shade" : ""));
    is_complete = is_complete && sheet != sheets_.end();
    if (is_complete) layers.push_back({color ? in_color(sheet->second, *color) : sheet->second});
  };
  draw("skin", look.skin);
  draw(tee_id, look.wear.at(tee_id));
  draw(shorts_id, look.wear.at(shorts_id));
  draw("body", std::nullopt);
  for (const std::string& slot : wardrobe_.slots) {
    for (const auto& [id, color] : look.wear) {
      if (id == tee_id || id == shorts_id || wardrobe_.slot_of(id) != slot) continue;
      draw(id, color);
      draw(id, std::nullopt);
    }
  }
  return is_complete ? stacked(look.body->layout.size(), std::move(layers)) : nullptr;
}

std::vector<std::vector<Recipe>> Dresser::frames(const Look& look) {
  const Recipe sheet = whole_sheet(look);
  if (!sheet) return {};
  const SheetLayout& layout = look.body->layout;
  std::vector<std::vector<Recipe>> rows(directions.size() + 1);
  for (const Pose pose : layout.poses()) {
    const Rect cell = rect_of({layout.cell, layout.cell}, layout.corner(pose));
    rows[static_cast<size_t>(pose.direction)].push_back(cropped(sheet, cell));
    if (pose.direction == Direction::east) rows.back().push_back(mirrored(cropped(sheet, cell)));
  }
  return rows;
}

void Dresser::add(const std::string& name, const Look& look, const std::string& origin, Description& description) {
  const std::vector<std::vector<Recipe>> rows = frames(look);
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::string walk = fmt::format("{}/{}", name, row < directions.size() ? name_of(directions[row]) : "west");
    for (size_t column = 0; column < rows[row].size(); ++column) {
      description.sprites.push_back({fmt::format("{}/{}", walk, column), rows[row][column], origin});
      if (column > 0) description.animations[walk].push_back({description.sprites.back().name});
    }
  }
}

}  // namespace spritebake::characters
