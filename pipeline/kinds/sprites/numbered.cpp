#include "kinds/sprites/numbered.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "kinds/sprites/art_file.hpp"

namespace spritebake {
namespace {

constexpr std::string_view digit_letters = "0123456789";

/// A name, parted around its frame number.
struct NumberedName {
  std::string_view before;
  std::string_view digits;
  /// ")" or a density such as "@2x", or both.
  std::string_view after;
  const NamedRecipe* sprite = nullptr;

  /// Numbers of any length, compared as text: without leading zeros, the shorter is the smaller.
  auto order() const {
    const std::string_view number = digits.substr(std::min(digits.size(), digits.find_first_not_of('0')));
    return std::tuple(number.size(), number, std::string_view(sprite->name));
  }
};

NumberedName part_name(const NamedRecipe& sprite) {
  const std::string_view name = sprite.name;
  size_t end = name.size();
  if (const size_t at = name.rfind('@');
      at != std::string_view::npos && name.ends_with('x') && name.find_first_not_of("0123456789.", at + 1) == end - 1)
    end = at;
  const bool is_bracketed = name.substr(0, end).ends_with(')');
  if (is_bracketed) --end;
  const size_t start = name.substr(0, end).find_last_not_of(digit_letters) + 1;
  if (is_bracketed && !name.substr(0, start).ends_with('(')) return {};
  return {name.substr(0, start), name.substr(start, end - start), name.substr(end), &sprite};
}

struct FrameGroup {
  std::vector<NumberedName> frames;

  /// Frames at the top of the source folder that are only numbers are named after it.
  std::string name(const Rule& rule) const {
    std::string_view before = frames.front().before;
    std::string_view after = frames.front().after;
    if (after.starts_with(')')) {
      before.remove_suffix(1);
      after.remove_prefix(1);
    }
    if (!before.empty() && std::string_view("_-/ ").find(before.back()) != std::string_view::npos)
      before.remove_suffix(1);
    if (!before.empty()) return fmt::format("{}{}", before, after);
    const std::string folder(file_name(parent_of(frames.front().sprite->origin)));
    return fmt::format("{}{}", folder.empty() || folder.starts_with('.') ? rule.name : folder, after);
  }

  /// Whether release 0.1 formed it too. Such a group wins over a newer one of the same name.
  bool is_classic() const {
    const auto is_required = [](const NumberedName& frame) { return !is_optional_file(frame.sprite->origin); };
    const NumberedName& first = frames.front();
    return first.after.empty() && first.before.find_first_not_of("_-/ ") != std::string_view::npos &&
           std::ranges::count_if(frames, is_required) > 1;
  }

  const std::string& origin() const { return frames.front().sprite->origin; }
};

}  // namespace

bool needs_distinct_names(const Rule& rule) {
  const auto found = rule.exports.find("libgdx");
  if (found == rule.exports.end()) return false;
  const Json& entry = *found->second;
  const Json* indexes = entry.is_object() ? entry.find("indexes") : nullptr;
  if (indexes != nullptr && indexes->is_string() && indexes->string() != "animations") return false;
  return !entry.is_object() || entry.find("animation_suffix") == nullptr;
}

void add_numbered_animations(const Rule& rule, size_t count, int frame_ms, Description& description,
                             Diagnostics& diagnostics) {
  std::map<std::pair<std::string_view, std::string_view>, FrameGroup> groups;
  // The sprites come nearly sorted, so each group is most often the last one or new beside it.
  auto last = groups.end();
  for (const NamedRecipe& sprite : std::span(description.sprites).first(count)) {
    const NumberedName name = part_name(sprite);
    if (name.digits.empty()) continue;
    last = groups.try_emplace(last, {name.before, name.after});
    last->second.frames.push_back(name);
  }
  std::map<std::string, std::vector<const FrameGroup*>> by_name;
  for (auto& [around, group] : groups) {
    if (group.frames.size() < 2) continue;
    std::ranges::sort(group.frames, {}, &NumberedName::order);
    by_name.try_emplace(by_name.end(), group.name(rule))->second.push_back(&group);
  }
  std::set<std::string_view> sprite_names;
  if (needs_distinct_names(rule)) {
    for (const NamedRecipe& sprite : description.sprites) sprite_names.insert(sprite.name);
  }

  for (auto& [name, rivals] : by_name) {
    const auto note = [&](const FrameGroup* group, std::string message) {
      diagnostics.add({{group->origin()},
                       Severity::advice,
                       std::move(message),
                       "name the frames of one animation alike, and unlike the others"});
    };
    if (rivals.size() > 1) std::ranges::stable_partition(rivals, &FrameGroup::is_classic);
    const FrameGroup& first = *rivals.front();
    if (rivals.size() > 1 && rivals[1]->is_classic() == first.is_classic()) {
      note(&first, fmt::format("its frames and those of {} would both be the animation {}, so neither is",
                               rivals[1]->origin(), in_quotes(name)));
      continue;
    }
    const bool is_taken = description.animations.contains(name) || (!first.is_classic() && sprite_names.contains(name));
    for (const FrameGroup* loser : std::span(rivals).subspan(is_taken ? 0 : 1)) {
      note(loser, fmt::format("its frames form no animation, since the name {} is taken", in_quotes(name)));
    }
    if (is_taken) continue;
    std::vector<Frame>& frames = description.animations.try_emplace(description.animations.end(), name)->second;
    frames.reserve(first.frames.size());
    for (const NumberedName& frame : first.frames) frames.push_back({frame.sprite->name, frame_ms});
  }
}

}  // namespace spritebake
