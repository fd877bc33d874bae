#include "extraction/classes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

struct ClassEntry {
  std::string_view name;
  Rgba color;
};

/// In the order of `PixelClass`. None is white or black, which an image saved with its background is full of.
constexpr std::array<ClassEntry, 10> class_table{{
    {"unset", clear_pixel},
    {"band 1", {0, 64, 0, 255}},
    {"band 2", {0, 128, 0, 255}},
    {"band 3", {0, 192, 0, 255}},
    {"band 4", {128, 255, 128, 255}},
    {"fixed", {255, 0, 255, 255}},
    {"not the item", {128, 128, 128, 255}},
    {"skin", {255, 128, 0, 255}},
    {"tee", {0, 255, 255, 255}},
    {"shorts", {0, 0, 255, 255}},
}};

std::string class_in_words(PixelClass pixel_class) {
  const ClassEntry& entry = class_table[static_cast<size_t>(pixel_class)];
  return fmt::format("{} ({})", to_hex(entry.color), entry.name);
}

FrameNote unknown_color_note(size_t frame, const Image& image, const Points& unknown,
                             std::span<const PixelClass> known) {
  const Point first = unknown.front();
  const Rgba color = pixel_at(image, first);
  const PixelClass nearest =
      std::ranges::min(known, {}, [&](PixelClass other) { return squared_distance(color, class_color(other)); });
  std::vector<std::string> choices(known.size());
  std::ranges::transform(known, choices.begin(), class_in_words);
  return {frame,
          fmt::format("has {} in no class's colour, such as {} at {},{}", count_of(unknown.size(), "pixel"),
                      to_hex(color), first.x, first.y),
          fmt::format("did you mean {}? Paint only in opaque {}, and leave the rest clear",
                      to_hex(class_color(nearest)), join(choices, ", ")),
          FrameNote::About::override_image};
}

}  // namespace

Rgba class_color(PixelClass pixel_class) { return class_table[static_cast<size_t>(pixel_class)].color; }

std::vector<std::optional<Override>> read_overrides(std::span<const Image> images, size_t frame_count,
                                                    std::span<const PixelClass> known, FrameNotes& notes) {
  std::vector<std::optional<Override>> overrides(frame_count);
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].pixels().empty()) continue;
    Override& painted = overrides[i].emplace(images[i].size());
    Points unknown;
    for (const Point p : visible_points(images[i])) {
      const auto found = std::ranges::find(known, pixel_at(images[i], p), class_color);
      if (found != known.end()) {
        painted[p] = *found;
      } else {
        unknown.push_back(p);
      }
    }
    if (!unknown.empty()) notes.push_back(unknown_color_note(i, images[i], unknown, known));
  }
  return overrides;
}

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

}  // namespace spritebake::extraction
