#include "kinds/sprites/numbered.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

constexpr std::string_view digit_letters = "0123456789";

/// A sprite's name, split around its frame number.
struct NumberedName {
  std::string_view before;
  std::string_view digits;
  /// The text after the number: nothing, ")", a density such as "@2x", or both of those.
  std::string_view after;
  const NumberedSprite* sprite = nullptr;
  /// The frame's duration in milliseconds if the name gives one, and otherwise 0.
  int ms = 0;
  bool is_negative = false;

  /// The digits without leading zeros.
  std::string_view magnitude() const { return digits.substr(std::min(digits.size(), digits.find_first_not_of('0'))); }

  /// Numbers may have any length, so they are compared as text. A number with fewer digits is nearer to zero.
  bool comes_before(const NumberedName& other) const {
    if (is_negative != other.is_negative) return is_negative;
    const auto distance = [](const NumberedName& one) { return std::pair(one.magnitude().size(), one.magnitude()); };
    if (distance(*this) == distance(other)) return sprite->name < other.sprite->name;
    return (distance(*this) < distance(other)) != is_negative;
  }
};

/// Removes the delay that a GIF splitter appends to a frame's name, as in "frame_00_delay-0.1s". Returns that delay in
/// milliseconds, or 0. As in a GIF file, a delay of 10 ms or less counts as none.
int take_delay(std::string_view& name) {
  constexpr std::string_view word = "_delay-";
  const size_t at = name.ends_with('s') ? name.rfind(word) : std::string_view::npos;
  if (at == std::string_view::npos) return 0;
  const std::string_view number = name.substr(at + word.size(), name.size() - at - word.size() - 1);
  if (number.find_first_not_of("0123456789.") != std::string_view::npos) return 0;
  const std::optional<double> seconds = parse_number<double>(number);
  if (!seconds) return 0;
  name = name.substr(0, at);
  const auto ms = static_cast<int>(std::floor(std::min(*seconds * 1000, double{limits::frame_ms}) + 0.5));
  return ms > 10 ? ms : 0;
}

NumberedName part_name(const NumberedSprite& sprite) {
  std::string_view name = sprite.name;
  name.remove_suffix(sprite.ending_length);
  const int ms = take_delay(name);
  size_t end = name.size();
  if (const size_t at = name.ends_with('x') ? name.rfind('@') : std::string_view::npos;
      at != std::string_view::npos && name.find_first_not_of("0123456789.", at + 1) == end - 1)
    end = at;
  const bool is_bracketed = name.substr(0, end).ends_with(')');
  if (is_bracketed) --end;
  const size_t start = name.substr(0, end).find_last_not_of(digit_letters) + 1;
  const std::string_view before = name.substr(0, start);
  if (is_bracketed && !before.ends_with('(') && !before.ends_with("(-")) return {};
  return {before, name.substr(start, end - start), name.substr(end), &sprite, ms};
}

struct FrameGroup {
  std::vector<NumberedName> frames;

  /// Returns the animation's name. Frames at the top of the source folder whose names are only numbers take the name of
  /// that folder.
  std::string name(const Rule& rule) const {
    std::string_view before = frames.front().before;
    std::string_view after = frames.front().after;
    if (after.starts_with(')')) {
      before.remove_suffix(before.size() - before.rfind('('));
      after.remove_prefix(1);
    }
    if (!before.empty() && std::string_view("_-/ ").find(before.back()) != std::string_view::npos)
      before.remove_suffix(1);
    if (!before.empty()) return fmt::format("{}{}", before, after);
    const std::string folder(file_name(parent_of(origin())));
    return fmt::format("{}{}", folder.empty() || folder.starts_with('.') ? rule.name : folder, after);
  }

  bool has_frame_zero() const {
    return std::ranges::any_of(frames, [](const NumberedName& frame) { return frame.magnitude().empty(); });
  }

  /// Returns a frame that exists under two file endings, as with walk_1.png and walk_1.jpg, or null if there is none.
  /// `frames` must be sorted.
  const NumberedSprite* doubled_frame() const {
    const auto found = std::ranges::adjacent_find(frames, [](const NumberedName& a, const NumberedName& b) {
      return a.digits == b.digits && a.is_negative == b.is_negative && a.ms == b.ms &&
             a.sprite->name != b.sprite->name && extension_of(a.sprite->origin) != extension_of(b.sprite->origin);
    });
    return found != frames.end() ? found->sprite : nullptr;
  }

  std::string_view origin() const { return frames.front().sprite->origin; }
};

/// The groups, keyed by the text before the frame number and the text after it.
using FrameGroups = std::map<std::pair<std::string_view, std::string_view>, FrameGroup>;

/// A dash before a number is most often a separator, as in "run-1". It is a minus sign if another separator stands
/// before it, as in "fx_-002", or if the names without it go on from frame 0.
void join_negative_frames(FrameGroups& groups) {
  for (auto& [around, group] : groups) {
    if (!around.first.ends_with('-') || group.has_frame_zero()) continue;
    const std::string_view before = around.first.substr(0, around.first.size() - 1);
    const auto rest = groups.find({before, around.second});
    const bool is_set_off = before.empty() || std::string_view("_/(").find(before.back()) != std::string_view::npos;
    if (!is_set_off && (rest == groups.end() || !rest->second.has_frame_zero())) continue;
    for (NumberedName& frame : std::exchange(group.frames, {})) {
      frame.before = before;
      frame.is_negative = true;
      groups[{before, around.second}].frames.push_back(frame);
    }
  }
}

}  // namespace

void add_numbered_animations(const Rule& rule, std::span<const NumberedSprite> sprites, int frame_ms,
                             Animations& animations, Diagnostics& diagnostics) {
  FrameGroups groups;
  // The sprites arrive nearly sorted, so the previous sprite's group is a good hint for the next insertion.
  auto last = groups.end();
  std::vector<NumberedName> names(sprites.size());
  parallel_for(sprites.size(), [&](size_t i) { names[i] = part_name(sprites[i]); });
  for (const NumberedName& name : names) {
    if (name.digits.empty()) continue;
    last = groups.try_emplace(last, {name.before, name.after});
    last->second.frames.push_back(name);
  }
  join_negative_frames(groups);
  std::vector<FrameGroup*> all;
  for (auto& [around, group] : groups) all.push_back(&group);
  parallel_for(all.size(), [&](size_t i) { std::ranges::sort(all[i]->frames, &NumberedName::comes_before); });
  std::map<std::string, std::vector<const FrameGroup*>> by_name;
  for (const auto& [around, group] : groups) {
    if (group.frames.size() < 2) continue;
    if (const NumberedSprite* doubled = group.doubled_frame()) {
      diagnostics.add({{std::string(doubled->origin)},
                       Severity::advice,
                       "this frame is there with two endings, so its group forms no animation",
                       "rename or exclude one of them"});
      continue;
    }
    by_name.try_emplace(by_name.end(), group.name(rule))->second.push_back(&group);
  }

  for (const auto& [name, rivals] : by_name) {
    const FrameGroup& first = *rivals.front();
    if (rivals.size() > 1 || animations.contains(name)) {
      diagnostics.add({{std::string(first.origin())},
                       Severity::advice,
                       rivals.size() > 1
                           ? fmt::format("its frames and those of {} would both be the animation {}, so neither is",
                                         rivals[1]->origin(), in_quotes(name))
                           : fmt::format("its frames form no animation, since the name {} is taken", in_quotes(name)),
                       "name the frames of one animation alike, and unlike the others"});
      continue;
    }
    std::vector<Frame>& frames = animations.try_emplace(animations.end(), name)->second;
    frames.reserve(first.frames.size());
    for (const NumberedName& frame : first.frames)
      frames.push_back({std::string(frame.sprite->name), frame.ms > 0 ? frame.ms : frame_ms});
  }
}

}  // namespace spritebake
