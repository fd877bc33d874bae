#include "extraction/base_split.hpp"

#include <algorithm>
#include <array>

#include "extraction/banding.hpp"
#include "extraction/body_colors.hpp"
#include "extraction/classes.hpp"

namespace spritebake::extraction {
namespace {

using Part = PixelClass;

/// A shade is opaque, so a fainter pixel than this, such as a shadow on the ground, stays as it is.
constexpr int least_shade_alpha = 128;
/// A group of up to this many pixels, with another part on all but `island_gaps` of its sides, belongs to that part.
constexpr size_t largest_island = 2;
constexpr int island_gaps = 1;

struct SplitFrame {
  Points visible;
  Grid<Part> parts;

  Points points_of(Part part) const {
    return where(visible, [&](Point p) { return parts[p] == part; });
  }
  std::vector<Points> groups(Part part) const { return groups_of(points_of(part), parts.size(), around); }
};

Part part_of(Role role, int row, const Landmarks& marks) {
  switch (role) {
    case Role::outline:
    case Role::face: return Part::fixed;
    case Role::skin: return Part::skin;
    case Role::tee: return Part::tee;
    case Role::shorts: return Part::shorts;
    case Role::either_garment: return row < marks.waist ? Part::tee : Part::shorts;
  }
  return Part::fixed;
}

/// What a group in a garment's colours really is. On the face it is an eye; elsewhere off the clothes, a glint on skin.
Part true_part(Part garment, const Points& group, const Landmarks& marks, Direction direction) {
  const auto [top, bottom] = std::ranges::minmax(group, {}, &Point::y);
  if (bottom.y < marks.collar) {
    const bool on_scalp = faces_away(direction) || 3 * (top.y - marks.crown) < marks.collar - marks.crown;
    return on_scalp ? Part::skin : Part::fixed;
  }
  if (top.y > marks.legs) return Part::skin;
  // One stray pixel of shorts on the chest would have every top clipped there.
  if (garment == Part::shorts && bottom.y < marks.waist - 2) return Part::tee;
  return garment;
}

void return_strays(SplitFrame& frame, const Landmarks& marks, Direction direction) {
  for (const Part garment : {Part::tee, Part::shorts}) {
    for (const Points& group : frame.groups(garment))
      frame.parts.set(group, true_part(garment, group, marks, direction));
  }
}

bool is_island_in(const SplitFrame& frame, const Points& group, Part sea) {
  const Part own = frame.parts[group.front()];
  int gaps = 0;
  for (const Point p : group) {
    gaps += count_near(p, sides, [&](Point q) { return frame.parts.get(q) != sea && frame.parts.get(q) != own; });
  }
  return gaps <= island_gaps;
}

/// Noise, and colours that two parts share, leave single pixels of one part inside another.
void sink_islands(SplitFrame& frame) {
  constexpr std::array shaded{Part::skin, Part::tee, Part::shorts};
  for (const Part part : shaded) {
    for (const Points& group : frame.groups(part)) {
      if (group.size() > largest_island) continue;
      const auto sea = std::ranges::find_if(shaded, [&](Part other) { return is_island_in(frame, group, other); });
      if (sea != shaded.end()) frame.parts.set(group, *sea);
    }
  }
}

std::vector<SplitFrame> find_parts(std::span<const Image> frames, std::span<const Pose> poses) {
  const Swatches swatches = find_swatches(frames);
  const BodyColors colors = learn_body_colors(frames, poses, swatches);
  std::vector<SplitFrame> split;
  for (size_t i = 0; i < frames.size(); ++i) {
    SplitFrame frame{visible_points(frames[i]), Grid<Part>(frames[i].size())};
    for (const Point p : frame.visible) {
      const bool is_faint = frames[i].at(p.x, p.y).a < least_shade_alpha;
      frame.parts[p] = is_faint ? Part::fixed : part_of(colors.roles[swatches.frames[i][p]], p.y, colors.landmarks[i]);
    }
    return_strays(frame, colors.landmarks[i], poses[i].direction);
    sink_islands(frame);
    split.push_back(std::move(frame));
  }
  return split;
}

void apply_override(SplitFrame& frame, const Override& painted) {
  for (const Point p : frame.visible) {
    if (painted[p] != PixelClass::unset) frame.parts[p] = painted[p];
  }
}

/// The sheet of one part, with `paint(frame index, colour)` at each of its pixels.
template <class Paint>
Image draw_part(Part part, std::span<const Image> frames, std::span<const SplitFrame> split, const SheetLayout& layout,
                Paint paint) {
  Image sheet(layout.size());
  const std::vector<Pose> poses = layout.poses();
  for (size_t i = 0; i < frames.size(); ++i) {
    const Point corner = layout.corner(poses[i]);
    for (const Point p : split[i].points_of(part)) {
      sheet.at(corner.x + p.x, corner.y + p.y) = paint(i, frames[i].at(p.x, p.y));
    }
  }
  return sheet;
}

}  // namespace

BaseSheets split_base(std::span<const Image> frames, const SheetLayout& layout, const Settings& settings,
                      std::span<const Image> overrides) {
  FrameNotes notes;
  const auto painted = read_overrides(overrides, frames.size(), base_pixel_classes, notes);

  std::vector<SplitFrame> split = find_parts(frames, layout.poses());
  for (size_t i = 0; i < frames.size(); ++i) {
    if (painted[i]) apply_override(split[i], *painted[i]);
  }
  const auto shades = [&](Part part) {
    std::vector<Histogram> lightness(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      for (const Point p : split[i].points_of(part)) lightness[i].add(lightness_level(frames[i].at(p.x, p.y)), 1);
    }
    const std::vector<Cuts> cuts = body_cuts(lightness, settings.banding);
    return draw_part(part, frames, split, layout,
                     [&](size_t i, Rgba color) { return shade_pixel(band_of(color, cuts[i])); });
  };
  return {draw_part(Part::fixed, frames, split, layout, [](size_t, Rgba color) { return color; }), shades(Part::skin),
          shades(Part::tee), shades(Part::shorts), std::move(notes)};
}

}  // namespace spritebake::extraction
