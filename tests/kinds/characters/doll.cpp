#include "kinds/characters/doll.hpp"

#include <algorithm>
#include <random>

namespace spritebake::characters::doll {
namespace {

Rect grown(const Rect& area) { return {area.x - 1, area.y - 1, area.w + 2, area.h + 2}; }

/// Lit from the right.
void fill_shaded(Image& image, const Rect& area, const std::array<Rgba, 3>& shades) {
  fill(image, area, shades[2]);
  fill(image, {area.x, area.y, 2, area.h}, shades[1]);
  fill(image, {area.x, area.y, 1, area.h}, shades[0]);
}

Image standing(const Colors& colors, Direction direction) {
  const std::array bare{head, Rect{11, 17, 3, 11}, Rect{26, 17, 3, 11}, Rect{15, 31, 4, 6}, Rect{21, 31, 4, 6}};
  Image image({cell, cell});
  for (const Rect& area : bare) fill(image, grown(area), body_outline);
  for (const Rect& area : {torso, hips}) fill(image, grown(area), body_outline);
  for (const Rect& area : bare) fill_shaded(image, area, colors.skin);
  fill_shaded(image, torso, colors.tee);
  fill_shaded(image, hips, colors.shorts);
  if (direction != Direction::north) {
    image.at(eye.x, eye.y) = colors.tee[2];
    image.at(eye.x + 1, eye.y) = {24, 80, 160, 255};
  }
  return image;
}

}  // namespace

int bob(Pose pose) { return pose.column % 2; }

void fill(Image& image, const Rect& area, Rgba color) { paste(image, Image(area.size(), color), area.corner()); }

std::vector<Image> body(const Colors& colors, const SheetLayout& sheet) {
  std::vector<Image> frames;
  for (const Pose pose : sheet.poses()) {
    frames.push_back(crop(standing(colors, pose.direction), {0, -bob(pose), sheet.cell, sheet.cell}));
  }
  return frames;
}

std::vector<Image> wearing(std::vector<Image> frames, const Rect& area, const SheetLayout& sheet) {
  const std::vector<Pose> poses = sheet.poses();
  for (size_t i = 0; i < frames.size(); ++i) {
    const Rect item = area.moved({0, bob(poses[i])});
    fill(frames[i], grown(item), item_outline);
    fill(frames[i], item, greens[2]);
    fill(frames[i], {item.x, item.y, 2, item.h}, greens[0]);
    fill(frames[i], {item.x + 2, item.y, 2, item.h}, greens[1]);
    fill(frames[i], {item.right() - 2, item.y, 2, item.h}, greens[3]);
  }
  return frames;
}

std::vector<Image> redrawn(std::vector<Image> frames, int gain_percent, int noise) {
  std::minstd_rand random;
  const auto within = [&](int reach) {
    return static_cast<int>(random() % static_cast<unsigned>(2 * reach + 1)) - reach;
  };
  for (Image& frame : frames) {
    const int gain = 100 + within(gain_percent);
    for (Rgba& pixel : frame.pixels()) {
      if (pixel.a == 0) continue;
      for (uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b}) {
        *channel = static_cast<uint8_t>(std::clamp(*channel * gain / 100 + within(noise), 0, 255));
      }
    }
  }
  return frames;
}

Rgba at(const Image& sheet, Pose pose, Point point) {
  const Point corner = layout.corner(pose);
  return sheet.at(corner.x + point.x, corner.y + point.y + bob(pose));
}

int band_at(const Image& sheet, Pose pose, Point point) { return at(sheet, pose, point).r / shade_step; }

}  // namespace spritebake::characters::doll
