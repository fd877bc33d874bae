#include "packing/strips.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>
#include <utility>

namespace spritebake {

Strips::Strips(const Boxes& boxes, std::span<const size_t> chosen, Size room) : sizes_(boxes.sizes) {
  uint64_t area = 0;
  for (const size_t box : chosen) area += sizes_[box].area();
  const int widest = std::min(room.w, static_cast<int>(std::sqrt(static_cast<double>(area)))) / 2;
  constexpr size_t reach = 4;
  std::vector<size_t> order(chosen.begin(), chosen.end());
  const auto family = [&](size_t box) { return std::pair(boxes.groups[box], sizes_[box].h); };
  std::ranges::stable_sort(order, {}, family);
  int width = 0;
  for (const size_t box : order) {
    const auto follows = [&](size_t last) {
      const bool is_near = boxes.groups[box] != Boxes::no_group ||
                           (box - last <= reach && 4 * std::abs(sizes_[box].w - sizes_[last].w) <= sizes_[box].w);
      return family(last) == family(box) && is_near && width + sizes_[box].w <= widest;
    };
    if (members_.empty() || !follows(members_.back().back())) {
      members_.emplace_back();
      width = 0;
    }
    members_.back().push_back(box);
    width += sizes_[box].w;
  }
  std::ranges::sort(members_);
  for (const std::vector<size_t>& members : members_) {
    Size size{0, sizes_[members.front()].h};
    for (const size_t box : members) size.w += sizes_[box].w;
    strips_.add(size, members.size() == 1 && boxes.may_turn[members.front()], boxes.groups[members.front()]);
  }
}

void Strips::unpack(std::span<PackedPage> pages) const {
  for (PackedPage& page : pages) {
    for (auto [strip, rect] : std::exchange(page.boxes, {})) {
      for (const size_t box : members_[strip]) {
        if (members_[strip].size() > 1) rect.w = sizes_[box].w;
        page.boxes.push_back({box, rect});
        rect.x += rect.w;
      }
    }
  }
}

}  // namespace spritebake
