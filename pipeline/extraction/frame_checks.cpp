#include "extraction/frame_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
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

/// Of the figure. An item in its own colours that is larger than this was not drawn on its mannequin.
constexpr size_t most_own_percent = 97;

/// An area is odd if it is this percentage of the usual one, or the usual one this percentage of it.
constexpr int odd_area_percent = 160;
/// It must differ by this much of the body's area too, per thousand, as a step can hide a whole shoe.
constexpr int least_odd_area = 40;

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

/// How much of a frame an item covers, and how much of the body there is for it to cover.
struct Cover {
  int area = 0;
  /// The item's first row, counted from the body's.
  int top = 0;
  /// For each row from the body's first, its pixels in that row and below.
  std::vector<int> body_below;

  Cover(const ItemFrame& found, const Edit& edit) {
    const Points item = marked_points(found);
    const Points body = visible_points(edit.expected_image());
    area = static_cast<int>(item.size());
    if (item.empty() || body.empty()) return;
    top = item.front().y - body.front().y;
    body_below.resize(static_cast<size_t>(body.back().y - body.front().y + 1));
    for (const Point p : body) ++body_below[static_cast<size_t>(p.y - body.front().y)];
    std::partial_sum(body_below.rbegin(), body_below.rend(), body_below.rbegin());
  }

  int body_from(int row) const {
    return row < std::ssize(body_below) ? body_below[static_cast<size_t>(std::max(row, 0))] : 0;
  }
};

bool is_odd(int64_t larger, int64_t smaller) { return 100 * larger >= odd_area_percent * smaller; }

/// `peers` are the sound frames that face the same way, with this one among them.
std::optional<FrameNote> check_area(size_t index, const Cover& own, std::span<const Cover* const> peers,
                                    const Edit& edit) {
  // Of two frames that disagree, nothing says which is wrong.
  if (peers.size() < 3) return std::nullopt;
  const auto usual_of = [&](auto measure) {
    std::vector<int> values(peers.size());
    std::ranges::transform(peers, values.begin(), measure);
    return median(std::move(values));
  };
  const int area = own.area;
  const int usual = usual_of(&Cover::area);
  const int64_t larger = std::max(area, usual);
  const int64_t smaller = std::min(area, usual);
  if (!is_odd(larger, smaller) || 1000 * (larger - smaller) < least_odd_area * std::ssize(edit.visible()))
    return std::nullopt;
  // A pose can hide the part that wears the item, as a jump does with tucked legs. The body shows that too.
  const int top = usual_of(&Cover::top);
  const int64_t share = int64_t{area} * usual_of([&](const Cover* peer) { return peer->body_from(top); });
  const int64_t usual_share = int64_t{usual} * own.body_from(top);
  if (area < usual ? usual_share == 0 || !is_odd(usual_share, share) : share == 0 || !is_odd(share, usual_share))
    return std::nullopt;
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
    facing[poses[i].direction].push_back(&covers.try_emplace(i, found[i], edits[i]).first->second);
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
