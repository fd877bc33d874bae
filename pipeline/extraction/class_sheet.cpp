#include "kinds/characters/class_sheet.hpp"

#include "kinds/characters/classes.hpp"

namespace spritebake::characters {

Image class_sheet(const BaseSheets& sheets) {
  Image view(sheets.fixed.size());
  const auto paint = [&](const Image& layer, PixelClass pixel_class) {
    for (const Point p : visible_points(layer)) view.at(p.x, p.y) = class_color(pixel_class);
  };
  paint(sheets.fixed, PixelClass::fixed);
  paint(sheets.skin, PixelClass::skin);
  paint(sheets.tee, PixelClass::tee);
  paint(sheets.shorts, PixelClass::shorts);
  return view;
}

Image class_sheet(const ItemSheets& sheets, std::span<const Image> raw, const SheetLayout& layout) {
  Image view(layout.size());
  const std::vector<Pose> poses = layout.poses();
  for (size_t i = 0; i < poses.size(); ++i) {
    const Rect area = rect_of(raw[i].size(), layout.corner(poses[i]));
    const auto as_drawn = [&](const Image& sheet) {
      return crop(crop(sheet, area), rect_of(area.size(), Point{} - sheets.shifts[i]));
    };
    Image cell(area.size());
    for (const Point p : visible_points(raw[i])) cell.at(p.x, p.y) = class_color(PixelClass::not_item);
    for (const Point p : visible_points(as_drawn(sheets.fixed))) cell.at(p.x, p.y) = class_color(PixelClass::fixed);
    const Image shades = as_drawn(sheets.shades);
    for (const Point p : visible_points(shades)) {
      cell.at(p.x, p.y) = class_color(static_cast<PixelClass>(shades.at(p.x, p.y).r / shade_step));
    }
    paste(view, cell, area.corner());
  }
  return view;
}

}  // namespace spritebake::characters
