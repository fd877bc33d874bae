// A small body and items for the tests, drawn from rectangles, with a generator's faults on request.
#pragma once

#include <array>
#include <vector>

#include "extraction/sheet.hpp"

namespace spritebake::characters {
using namespace extraction;  // NOLINT(google-build-using-namespace)
}

namespace spritebake::characters::doll {

constexpr int cell = 40;
/// Standing and walking to the south, east and north.
inline SheetLayout walking(int side, std::array<int, 3> walks) {
  return {side,
          {{Direction::south, {1, walks[0]}}, {Direction::east, {1, walks[1]}}, {Direction::north, {1, walks[2]}}}};
}

inline const SheetLayout layout = walking(cell, {4, 4, 4});  // NOLINT(cert-err58-cpp)

/// Rows and areas of the standing frame.
constexpr int waist = 26;
constexpr Rect head{15, 6, 10, 10};
constexpr Rect torso{14, 16, 12, 10};
constexpr Rect hips{14, waist, 12, 5};
constexpr Rect robe{14, 17, 12, 16};
constexpr Point eye{17, 12};

/// Each from its darkest shade to its lightest.
struct Colors {
  std::array<Rgba, 3> skin{{{150, 90, 56, 255}, {192, 122, 75, 255}, {228, 164, 124, 255}}};
  std::array<Rgba, 3> tee{{{173, 152, 142, 255}, {216, 212, 200, 255}, {255, 255, 255, 255}}};
  std::array<Rgba, 3> shorts{{{75, 75, 90, 255}, {106, 112, 125, 255}, {135, 142, 151, 255}}};
};

constexpr Rgba body_outline{48, 24, 36, 255};
constexpr Rgba item_outline{20, 22, 48, 255};
constexpr std::array<Rgba, 4> greens{{{12, 80, 36, 255}, {18, 125, 40, 255}, {38, 177, 44, 255}, {83, 222, 53, 255}}};

/// How far the walk lowers the figure in this pose.
int bob(Pose pose);

void fill(Image& image, const Rect& area, Rgba color);

/// One frame for each pose. The eyes are in the tee's white.
std::vector<Image> body(const Colors& colors = {}, const SheetLayout& sheet = layout);

/// The frames with an outlined green `area`: from the left, two columns of each shadow, the main shade, and two of
/// highlight.
std::vector<Image> wearing(std::vector<Image> frames, const Rect& area, const SheetLayout& sheet = layout);

/// Scales each frame by its own gain, of up to `gain_percent` either way, and adds up to `noise` levels to each
/// channel.
std::vector<Image> redrawn(std::vector<Image> frames, int gain_percent, int noise);

/// The pixel of a sheet that shows `point` of the standing frame in `pose`.
Rgba at(const Image& sheet, Pose pose, Point point);
/// 0 where there is no shade.
int band_at(const Image& sheet, Pose pose, Point point);

}  // namespace spritebake::characters::doll
