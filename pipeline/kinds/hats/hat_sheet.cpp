#include "kinds/hats/hat_sheet.hpp"

namespace spritebake::hats {

Recipe whole(const HatSheet& sheet) {
  std::vector<Layer> layers(sheet.cells.size());
  for (int cell = 0; cell < sheet.format.cells(); ++cell) {
    layers[static_cast<size_t>(cell)] = {.recipe = sheet.cell(cell), .at = sheet.format.area_of(cell).corner()};
  }
  return stacked(sheet.format.size(), std::move(layers));
}

Recipe finished(const HatSheet& hat, int frame, Rgba team_color) {
  if (!hat.format.team) return hat.cell(frame);
  const Recipe overlay = tinted(hat.cell(frame + hat.format.half()), team_color, Rounding::exact);
  return stacked(cell_size, {{hat.cell(frame)}, {overlay, Blend::over}});
}

Recipe worn(Recipe hat, Recipe wearer, int dy) {
  constexpr int headroom = 1;
  return stacked({cell_side, cell_side + lift + headroom},
                 {{.recipe = std::move(wearer), .at = {0, lift + headroom}},
                  {.recipe = std::move(hat), .mode = Blend::over, .at = {0, headroom + dy}}});
}

Recipe lowered(Recipe cell, int dy) { return cropped(std::move(cell), rect_of(cell_size, {0, -dy})); }

HatSheet bouncing(const HatSheet& hat) {
  assert(!hat.format.animated);
  const Format format = hat.format.team ? animated_team_format : animated_format;
  std::vector<Recipe> cells(static_cast<size_t>(format.cells()), solid(cell_size, clear_pixel));
  for (int cell = 0; cell < format.cells(); ++cell) {
    if (!format.is_used(cell)) continue;
    const Recipe& still = hat.cell(format.is_overlay(cell) ? 1 : 0);
    cells[static_cast<size_t>(cell)] = lowered(still, bounce(format.frame_of(cell)));
  }
  return {format, std::move(cells)};
}

}  // namespace spritebake::hats
