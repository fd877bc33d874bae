#include "atlas/groups.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace spritebake {
namespace {

/// Indices of sprites.
using Members = std::vector<size_t>;

class Grouper {
 public:
  explicit Grouper(const GroupingInput& input) : input_(input), group_of_(input.sprites.size(), Boxes::no_group) {}

  /// Makes a group of each folder that fits on a page, and recurses into each folder that does not. Sprites are sorted
  /// by name, so a folder's sprites are consecutive. The names from `first` to `end` share their first `prefix` bytes.
  void add_folders(size_t first, size_t end, size_t prefix) {
    Members own;
    for (size_t i = first; i < end;) {
      const std::string_view name = input_.sprites[i].name;
      const size_t slash = name.find('/', prefix);
      if (slash == std::string_view::npos) {
        own.push_back(i++);
        continue;
      }
      Members folder;
      for (; i < end && input_.sprites[i].name.starts_with(name.substr(0, slash + 1)); ++i) folder.push_back(i);
      if (!join(folder)) add_folders(folder.front(), i, slash + 1);
    }
    join(own);
  }

  void add_animation(std::span<const Frame> frames) {
    Members members;
    members.reserve(frames.size());
    for (const Frame& frame : frames) members.push_back(index_of(frame.sprite));
    if (join(members)) return;
    // The frames and the groups that they are already in do not fit on one page, and a sprite can be in only one group.
    // So group just the frames that have no group yet.
    if (std::erase_if(members, [&](size_t sprite) { return group_of_[sprite] != Boxes::no_group; }) > 0) join(members);
  }

  /// Merges groups that contain equal sprites, so that those sprites are stored once. Large groups pack badly, so the
  /// merged group may cover at most a quarter of a page, unless one group adds nothing to the other. A group without
  /// pins is never merged with a pinned group, whose page may have no room for it.
  void join_through_equal_sprites() {
    std::vector<size_t> first_user(group_of_.size(), SIZE_MAX);
    for (size_t sprite = 0; sprite < group_of_.size(); ++sprite) {
      if (group_of_[sprite] == Boxes::no_group) continue;
      size_t& other = first_user[input_.originals[sprite]];
      other = std::min(other, sprite);
      const std::pair<size_t, size_t> both = std::minmax(group_of_[other], group_of_[sprite]);
      if (groups_[both.first].is_pinned != groups_[both.second].is_pinned) continue;
      if (both.first == both.second || !tried_.emplace(both.first, both.second).second) continue;
      const uint64_t most =
          std::max({input_.rules.room.area() / 4, groups_[both.first].area, groups_[both.second].area});
      join({other, sprite}, most);
    }
  }

  /// Returns each sprite's group. An ungrouped sprite first joins a group that holds an equal sprite, since
  /// it takes no room there. It picks the first such group that is pinned, or else the first of all. A
  /// pinned sprite joins only a pinned group.
  std::vector<size_t> take() {
    std::vector<size_t> by_original(group_of_.size(), Boxes::no_group);
    for (size_t i = 0; i < group_of_.size(); ++i) {
      size_t& first = by_original[input_.originals[i]];
      if (group_of_[i] == Boxes::no_group) continue;
      if (first == Boxes::no_group || (groups_[group_of_[i]].is_pinned && !groups_[first].is_pinned))
        first = group_of_[i];
    }
    for (size_t i = 0; i < group_of_.size(); ++i) {
      const size_t group = by_original[input_.originals[i]];
      if (group_of_[i] != Boxes::no_group || group == Boxes::no_group) continue;
      if (groups_[group].is_pinned || !is_pinned(i)) group_of_[i] = group;
    }
    return std::move(group_of_);
  }

 private:
  struct Group {
    Members members;
    /// The members' originals, sorted and without duplicates. `area` is their total area.
    Members stored;
    uint64_t area = 0;
    bool is_pinned = false;
  };

  bool is_pinned(size_t sprite) const { return input_.pins[sprite] != nullptr; }

  /// Finds a sprite by name. A frame's sprite usually comes just after the previous frame's in the sorted list, so this
  /// is an exponential search that starts there.
  size_t index_of(const std::string& name) {
    const std::span<const Sprite> sprites = input_.sprites;
    if (next_ < sprites.size() && sprites[next_].name == name) return next_++;
    size_t first = next_;
    size_t end = next_;
    for (size_t step = 1; first > 0 && sprites[first - 1].name >= name; step *= 2) {
      end = first;
      first -= std::min(step, first);
    }
    for (size_t step = 1; end < sprites.size() && sprites[end].name < name; step *= 2) {
      first = end;
      end = std::min(end + step, sprites.size());
    }
    const std::span<const Sprite> near = sprites.subspan(first, end - first);
    next_ = first + static_cast<size_t>(std::ranges::lower_bound(near, name, {}, &Sprite::name) - near.begin());
    return next_++;
  }

  /// Merges these sprites, and the groups that they are already in, into one group.
  /// Returns false and changes nothing if that group would not fit on a page or would be larger than `most_area`.
  bool join(Members sprites, uint64_t most_area = UINT64_MAX) {
    std::erase_if(sprites,
                  [&](size_t i) { return input_.boxes[i].area() == 0 || !input_.rules.holds(input_.boxes[i]); });
    if (sprites.size() < 2) return true;
    std::set<size_t> touched;
    Members stored;
    stored.reserve(sprites.size());
    for (const size_t sprite : sprites) {
      const size_t group = group_of_[sprite];
      if (group == Boxes::no_group) {
        stored.push_back(input_.originals[sprite]);
      } else {
        touched.insert(group);
      }
    }
    if (touched.size() == 1 && stored.empty()) return true;
    for (const size_t group : touched) std::ranges::copy(groups_[group].stored, std::back_inserter(stored));
    std::ranges::sort(stored);
    stored.erase(std::unique(stored.begin(), stored.end()), stored.end());
    uint64_t area = 0;
    for (const size_t sprite : stored) area += input_.boxes[sprite].area();
    if (area > most_area || !fits_a_page(stored)) return false;

    const size_t number = touched.empty() ? groups_.size() : *touched.begin();
    if (touched.empty()) groups_.emplace_back();
    for (const size_t group : touched) {
      if (group != number) std::ranges::copy(std::exchange(groups_[group], {}).members, std::back_inserter(sprites));
    }
    if (touched.empty()) groups_[number].members.reserve(sprites.size());
    for (const size_t sprite : sprites) {
      if (std::exchange(group_of_[sprite], number) != number) groups_[number].members.push_back(sprite);
      groups_[number].is_pinned = groups_[number].is_pinned || is_pinned(sprite);
    }
    groups_[number].stored = std::move(stored);
    groups_[number].area = area;
    return true;
  }

  bool fits_a_page(const Members& stored) const {
    Size largest;
    for (const size_t i : stored)
      largest = {std::max(largest.w, input_.boxes[i].w), std::max(largest.h, input_.boxes[i].h)};
    // Most groups fit even as a grid of equal cells, which is quicker to test than packing them.
    const Size room = input_.rules.room;
    return stored.size() <= Size{room.w / largest.w, room.h / largest.h}.area() ||
           pack_one_page(input_.boxes, stored, room).has_value();
  }

  const GroupingInput& input_;
  std::vector<size_t> group_of_;
  std::vector<Group> groups_;
  /// The pairs of groups that `join_through_equal_sprites` has already tried to merge.
  std::set<std::pair<size_t, size_t>> tried_;
  /// Where `index_of` looks first.
  size_t next_ = 0;
};

}  // namespace

std::vector<size_t> group_sprites(const GroupingInput& input, const Animations& animations, Together together) {
  Grouper grouper(input);
  if (together == Together::none || (together == Together::animations && animations.empty())) return grouper.take();
  if (together == Together::folders) grouper.add_folders(0, input.sprites.size(), 0);
  for (const auto& [name, frames] : animations) grouper.add_animation(frames);
  grouper.join_through_equal_sprites();
  return grouper.take();
}

}  // namespace spritebake
