#include "extraction/frame_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "extraction/settings.hpp"
#include "image/patch.hpp"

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

/// Of the figure. An item in its own colours that is larger than this was not drawn on its mannequin.
constexpr size_t most_own_percent = 97;

/// An area is odd if it is this percentage of the usual one, or the usual one this percentage of it.
constexpr int odd_area_percent = 160;
/// It must differ by this much of the body's area too, per thousand, as a step can hide a whole shoe.
constexpr int least_odd_area = 40;
/// Two poses are alike if their outlines overlap by this percentage.
constexpr int alike_pose_percent = 85;

std::optional<FrameNote> check_has_mannequin(size_t index, const ItemFrame& found, const Edit& edit,
                                             const Settings& settings) {
  if (100 * marked_points(found).size() < most_own_percent * edit.visible().size()) return std::nullopt;
  return FrameNote{
      index, fmt::format("shows no mannequin in the stand-in colour {}", to_hex(settings.stand_in)),
      R"(draw the item on the body painted in that colour, or set the item's "stand_in" to the mannequin's; )"
      "if the item covers all of it here, put a clear override image beside the frame"};
}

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

/// An item in one frame, and the body under it.
struct Cover {
  Points item;
  const Image* body = nullptr;
};

int first_row(const Image& image) { return visible_box(image, rect_of(image.size())).y; }

/// Whether, in the rows where `model` has the item, the two bodies have much the same outline. Rows count from the
/// crown.
bool is_posed_alike(const Cover& model, const Cover& other) {
  if (model.item.empty()) return false;
  const int drop = first_row(*other.body) - first_row(*model.body);
  int both = 0;
  int either = 0;
  for (int y = model.item.front().y; y <= model.item.back().y; ++y) {
    for (int x = 0; x < model.body->width(); ++x) {
      const int count =
          (pixel_at(*model.body, {x, y}).a > 0 ? 1 : 0) + (pixel_at(*other.body, {x, y + drop}).a > 0 ? 1 : 0);
      both += count / 2;
      either += std::min(count, 1);
    }
  }
  return 100 * both >= alike_pose_percent * either;
}

/// `peers` are the sound frames that face the same way, with this one among them. The first stands.
std::optional<FrameNote> check_area(size_t index, const Cover& own, std::span<const Cover* const> peers,
                                    const Edit& edit) {
  // Of two frames that disagree, nothing says which is wrong.
  if (peers.size() < 3) return std::nullopt;
  std::vector<int> areas(peers.size());
  std::ranges::transform(peers, areas.begin(), [](const Cover* peer) { return static_cast<int>(peer->item.size()); });
  const auto area = static_cast<int>(own.item.size());
  const int usual = median(std::move(areas));
  const int64_t larger = std::max(area, usual);
  const int64_t smaller = std::min(area, usual);
  if (100 * larger < odd_area_percent * smaller) return std::nullopt;
  if (1000 * (larger - smaller) < least_odd_area * std::ssize(edit.visible())) return std::nullopt;
  // Another pose can hide any share of the item, as a jump does with tucked legs.
  if (area < usual && !is_posed_alike(*peers.front(), own)) return std::nullopt;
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
    std::optional<FrameNote> note = settings.colors == ItemColors::own
                                        ? check_has_mannequin(i, found[i], edits[i], settings)
                                        : check_has_item(i, found[i], settings);
    if (!note) note = check_drift(i, edits[i], settings);
    if (note) {
      notes.push_back(std::move(*note));
    } else {
      sound.push_back(i);
    }
  }

  std::map<size_t, Cover> covers;
  std::map<Direction, std::vector<const Cover*>> facing;
  for (const size_t i : sound)
    facing[poses[i].direction].push_back(&(covers[i] = {marked_points(found[i]), &edits[i].expected_image()}));
  for (const auto& [i, cover] : covers) {
    std::optional<FrameNote> note = check_area(i, cover, facing[poses[i].direction], edits[i]);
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
