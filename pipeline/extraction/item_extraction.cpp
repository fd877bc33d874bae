#include "extraction/item_extraction.hpp"

#include <algorithm>

#include "extraction/banding.hpp"
#include "extraction/classes.hpp"
#include "extraction/edit.hpp"
#include "extraction/frame_checks.hpp"
#include "extraction/mannequin.hpp"
#include "extraction/own_colors.hpp"
#include "extraction/steady.hpp"

namespace spritebake::extraction {
namespace {

/// The largest hue drift that is corrected, in degrees. A frame that seems to drift further only shows more of a shade
/// that has another hue.
constexpr int most_hue_drift = 12;

/// An edited frame, with the class of each of its pixels.
struct KeyedFrame {
  const Edit& edit;
  Grid<ItemPixel> pixels;

  Points all(ItemPixel kind) const {
    return where(edit.visible(), [&](Point p) { return pixels[p] == kind; });
  }
};

/// Returns each frame's hue drift: the degrees between the item's median hue in that frame and the median of all
/// frames.
std::vector<int> hue_drifts(std::span<const Edit> edits, const Settings& settings) {
  const StandIn stand_in(settings);
  std::vector<int> drifts;
  for (const Edit& edit : edits) {
    std::vector<int> turns;
    for (const Point p : edit.visible()) {
      if (stand_in.is_sure(edit.color(p))) turns.push_back(stand_in.turn_to(edit.color(p)));
    }
    drifts.push_back(median(std::move(turns)));
  }
  const int usual = median(drifts);
  for (int& drift : drifts) drift = std::clamp(drift - usual, -most_hue_drift, most_hue_drift);
  return drifts;
}

std::vector<KeyedFrame> key_frames(std::span<const Edit> edits, const Settings& settings) {
  const std::vector<int> drifts = hue_drifts(edits, settings);
  std::vector<KeyedFrame> keyed;
  for (size_t i = 0; i < edits.size(); ++i) {
    keyed.push_back({edits[i], find_item_pixels(edits[i], StandIn(settings, drifts[i]), settings)});
  }
  return keyed;
}

/// Returns the mark that hems are drawn with: the outline's typical colour, or the darkest band if the item has no
/// outline.
Mark line_mark(std::span<const KeyedFrame> keyed) {
  std::vector<Rgba> colors;
  for (const KeyedFrame& frame : keyed) {
    for (const Point p : frame.all(ItemPixel::outline)) colors.push_back(frame.edit.color(p));
  }
  return colors.empty() ? Mark{.band = 1} : Mark{.fixed = typical_color(colors)};
}

std::vector<ItemFrame> band_frames(std::span<const KeyedFrame> keyed, std::span<const Cuts> cuts) {
  std::vector<ItemFrame> frames;
  for (size_t i = 0; i < keyed.size(); ++i) {
    const auto& [edit, pixels] = keyed[i];
    ItemFrame& frame = frames.emplace_back(pixels.size());
    for (const Point p : edit.visible()) {
      if (pixels[p] == ItemPixel::shade) {
        frame[p].band = static_cast<uint8_t>(band_of(edit.color(p), cuts[i]));
      } else if (pixels[p] != ItemPixel::none) {
        frame[p].fixed = edit.color(p);
      }
    }
  }
  return frames;
}

/// For each frame, the last row that the item keeps.
std::vector<int> find_last_rows(const Image* shorts, const SheetLayout& layout, int rows_below_waist) {
  std::vector<int> last_rows;
  for (const Pose pose : layout.poses()) {
    const Rect cell = rect_of({layout.cell, layout.cell}, layout.corner(pose));
    const Points points = shorts != nullptr ? visible_points(crop(*shorts, cell)) : Points{};
    last_rows.push_back(points.empty() ? layout.cell - 1 : points.front().y + rows_below_waist);
  }
  return last_rows;
}

/// Clears the rows below `last_row`. Where that cuts through the item, the last row becomes `hem`.
void clip_below(ItemFrame& frame, int last_row, Mark hem) {
  for (int x = 0; x < frame.size().w; ++x) {
    const Point last{x, last_row};
    if (frame.get(last).is_shade() && !frame.get({x, last_row + 1}).is_empty()) frame[last] = hem;
    for (int y = last_row + 1; y < frame.size().h; ++y) frame[{x, y}] = {};
  }
}

/// Returns a pixel's mark after an override has painted it as the class `painted`. `mark` is what the extraction found,
/// and `drawn` is the pixel's colour in the edit.
Mark forced_mark(PixelClass painted, Mark mark, Rgba drawn, Mark line) {
  if (painted == PixelClass::unset) return mark;
  if (painted == PixelClass::not_item) return {};
  if (painted != PixelClass::fixed) return {.band = static_cast<uint8_t>(painted)};
  if (mark.is_fixed()) return mark;
  return drawn.a != 0 ? Mark{.fixed = drawn} : line;
}

void apply_override(ItemFrame& frame, const Override& painted, const Edit& edit, Mark line) {
  for (int y = 0; y < frame.size().h; ++y) {
    for (int x = 0; x < frame.size().w; ++x) {
      const Point p{x, y};
      frame[p] = forced_mark(painted.get(p + edit.shift()), frame[p], edit.color(p), line);
    }
  }
}

ItemSheets draw_sheets(std::span<const ItemFrame> frames, const SheetLayout& layout) {
  ItemSheets sheets{Image(layout.size()), Image(layout.size())};
  const std::vector<Pose> poses = layout.poses();
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : marked_points(frames[i])) {
      const Mark mark = frames[i][p];
      const Point at = layout.corner(poses[i]) + p;
      sheets.fixed.at(at.x, at.y) = mark.fixed;
      if (mark.is_shade()) sheets.shades.at(at.x, at.y) = shade_pixel(mark.band);
    }
  }
  return sheets;
}

/// One body's edits, with their pixels classified but not yet banded, since banding compares all bodies. Moving the
/// struct keeps the references from `keyed` into `edits` valid.
struct KeyedBody {
  std::vector<Edit> edits;
  std::vector<KeyedFrame> keyed;
  std::vector<int> last_rows;
};

KeyedBody key_body(const ItemArt& art, const Settings& settings) {
  KeyedBody body;
  body.edits.reserve(art.raw.size());
  const bool is_own = settings.colors == ItemColors::own;
  for (size_t i = 0; i < art.raw.size(); ++i)
    body.edits.emplace_back(art.raw[i], is_own ? Mannequin(settings.stand_in).painted(art.base[i]) : art.base[i],
                            settings);
  if (!is_own) body.keyed = key_frames(body.edits, settings);
  body.last_rows = find_last_rows(art.shorts, art.layout, settings.rows_below_waist);
  return body;
}

/// Returns a lightness histogram of each frame's shades. Rows that will be clipped are left out, so that they do not
/// affect the bands.
std::vector<Histogram> lightness_of(const KeyedBody& body) {
  std::vector<Histogram> lightness(body.keyed.size());
  for (size_t i = 0; i < lightness.size(); ++i) {
    for (const Point p : body.keyed[i].all(ItemPixel::shade)) {
      if (p.y <= body.last_rows[i]) lightness[i].add(lightness_level(body.edits[i].color(p)), 1);
    }
  }
  return lightness;
}

ItemSheets finish_body(const ItemArt& art, const KeyedBody& body, std::span<const Cuts> cuts,
                       const Settings& settings) {
  const std::vector<Pose> poses = art.layout.poses();
  const bool is_own = settings.colors == ItemColors::own;
  const Mark line = is_own ? Mark{} : line_mark(body.keyed);
  std::vector<ItemFrame> frames = is_own ? lift_own_colors(body.edits, settings) : band_frames(body.keyed, cuts);

  FrameNotes notes = check_edits(body.edits, frames, poses, settings);
  const auto painted = read_overrides(art.overrides, poses.size(), item_pixel_classes, notes);
  std::erase_if(notes,
                [&](const FrameNote& note) { return note.about == FrameNote::About::frame && painted[note.frame]; });

  if (settings.banding == Banding::pooled) frames = steadied(frames, poses);
  for (size_t i = 0; i < frames.size(); ++i) clip_below(frames[i], body.last_rows[i], line);
  // An item in its own colours is skipped, because its shades are so close that unifying would merge them.
  if (settings.banding == Banding::pooled && !is_own) unify_fixed_colors(frames);
  for (size_t i = 0; i < frames.size(); ++i) {
    if (painted[i]) apply_override(frames[i], *painted[i], body.edits[i], line);
  }

  ItemSheets sheets = draw_sheets(frames, art.layout);
  for (const Edit& edit : body.edits) sheets.shifts.push_back(edit.shift());
  sheets.notes = std::move(notes);
  return sheets;
}

}  // namespace

std::vector<ItemSheets> extract_item(std::span<const ItemArt> bodies, const Settings& settings) {
  std::vector<KeyedBody> keyed;
  keyed.reserve(bodies.size());
  std::vector<ItemLightness> lightness;
  for (const ItemArt& art : bodies) {
    lightness.push_back({lightness_of(keyed.emplace_back(key_body(art, settings))), art.layout.poses()});
  }
  const std::vector<std::vector<Cuts>> cuts = settings.colors == ItemColors::own
                                                  ? std::vector<std::vector<Cuts>>(bodies.size())
                                                  : item_cuts(lightness, settings.banding);

  std::vector<ItemSheets> sheets;
  for (size_t i = 0; i < bodies.size(); ++i) sheets.push_back(finish_body(bodies[i], keyed[i], cuts[i], settings));
  return sheets;
}

}  // namespace spritebake::extraction
