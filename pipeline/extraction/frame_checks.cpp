#include "extraction/frame_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"
#include "extraction/settings.hpp"

namespace spritebake::extraction {
namespace {

/// A figure one pixel off uncovers about a third of the base's outline. Ears lost under a hat are far less.
constexpr int most_uncovered_percent = 20;
/// Of the pixels away from the item. Large details, such as a leather crown, count among them.
constexpr int most_redrawn_percent = 50;
/// Levels. No drift of light or palette goes this far.
constexpr int redrawn_distance = 64;
/// An item that leaves fewer pixels of the body in sight says nothing about them.
constexpr ptrdiff_t least_body_in_sight = 40;

/// An area is odd if it is this percentage of the usual one, or the usual one this percentage of it.
constexpr int odd_area_percent = 160;
/// It must differ by this much of the body's area too, per thousand, as a step can hide a whole shoe.
constexpr int least_odd_area = 40;

std::optional<FrameNote> check_has_item(size_t index, const ItemFrame& found, const Settings& settings) {
  if (std::ranges::any_of(marked_points(found), [&](Point p) { return found[p].is_shade(); })) return std::nullopt;
  return FrameNote{index, fmt::format("has nothing in the stand-in colour {}", to_hex(settings.stand_in)),
                   R"(generate it again, or set the item's "stand_in" to the colour that it is drawn in; )"
                   "if the item is out of sight here, put a clear override image beside the frame"};
}

std::optional<FrameNote> check_drift(size_t index, const Edit& edit, const Settings& settings) {
  const auto drifted = [&](std::string_view evidence) {
    return FrameNote{index, fmt::format("has drifted off the base: {}", evidence),
                     fmt::format(R"(generate it again, or move it to within {} of the base frame ("most_shift"))",
                                 count_of(static_cast<uint64_t>(settings.most_shift), "pixel"))};
  };
  if (edit.uncovered_percent() > most_uncovered_percent) {
    return drifted(fmt::format("it leaves {}% of the body's outline uncovered", edit.uncovered_percent()));
  }
  const Points& body = edit.untouched();
  const ptrdiff_t redrawn = std::ranges::count_if(
      body, [&](Point p) { return distance(edit.color(p), edit.expected(p)) > redrawn_distance; });
  if (std::ssize(body) >= least_body_in_sight && 100 * redrawn > most_redrawn_percent * std::ssize(body)) {
    return drifted(fmt::format("{}% of the body away from the item is different", 100 * redrawn / std::ssize(body)));
  }
  return std::nullopt;
}

/// `areas` are those of the sound frames that face the same way, with this one's among them.
std::optional<FrameNote> check_area(size_t index, int area, std::vector<int> areas, const Edit& edit) {
  // Of two frames that disagree, nothing says which is wrong.
  if (areas.size() < 3) return std::nullopt;
  const int usual = median(std::move(areas));
  const int64_t larger = std::max(area, usual);
  const int64_t smaller = std::min(area, usual);
  if (100 * larger < odd_area_percent * smaller) return std::nullopt;
  if (1000 * (larger - smaller) < least_odd_area * std::ssize(edit.visible())) return std::nullopt;
  return FrameNote{index,
                   fmt::format("covers an area of {}, but its neighbours cover about {}",
                               count_of(static_cast<uint64_t>(area), "pixel"), usual),
                   "generate it again, or correct it with an override image; a clear one accepts it as it is"};
}

}  // namespace

FrameNotes check_edits(std::span<const Edit> edits, std::span<const ItemFrame> found, std::span<const Pose> poses,
                       const Settings& settings) {
  FrameNotes notes;
  std::vector<size_t> sound;
  for (size_t i = 0; i < edits.size(); ++i) {
    std::optional<FrameNote> note = check_has_item(i, found[i], settings);
    if (!note) note = check_drift(i, edits[i], settings);
    if (note) {
      notes.push_back(std::move(*note));
    } else {
      sound.push_back(i);
    }
  }

  std::vector<int> areas(found.size());
  std::array<std::vector<int>, directions.size()> facing;
  for (const size_t i : sound) {
    areas[i] = static_cast<int>(marked_points(found[i]).size());
    facing[static_cast<size_t>(poses[i].direction)].push_back(areas[i]);
  }
  for (const size_t i : sound) {
    std::optional<FrameNote> note = check_area(i, areas[i], facing[static_cast<size_t>(poses[i].direction)], edits[i]);
    if (note) notes.push_back(std::move(*note));
  }
  return notes;
}

FrameNotes check_base(std::span<const Image> frames, const Settings& settings) {
  const StandIn stand_in(settings);
  FrameNotes notes;
  for (size_t i = 0; i < frames.size(); ++i) {
    // A dark outline has a hue only by chance, and is never keyed.
    const Points held = where(visible_points(frames[i]), [&](Point p) {
      const Rgba color = pixel_at(frames[i], p);
      return stand_in.is_sure(color) && luma(color) >= settings.outline_luma;
    });
    if (std::ssize(held) < std::max(settings.least_group, 1)) continue;
    notes.push_back({i,
                     fmt::format("holds the stand-in colour {} in {}, such as {} at {},{}", to_hex(settings.stand_in),
                                 count_of(held.size(), "pixel"), to_hex(pixel_at(frames[i], held.front())),
                                 held.front().x, held.front().y),
                     R"(items may take such pixels for their own: repaint them, or set "stand_in" to a colour that )"
                     "the body lacks; a clear override image beside the frame accepts it as it is"});
  }
  return notes;
}

}  // namespace spritebake::extraction
