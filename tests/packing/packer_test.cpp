#include "packing/packer.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/catch.hpp"

namespace spritebake {
namespace {

std::vector<Size> random_sizes(size_t count, int least, int most, std::mt19937& random) {
  const auto side = [&] { return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1)); };
  std::vector<Size> sizes(count);
  for (Size& size : sizes) size = {side(), side()};
  return sizes;
}

std::vector<PackedPage> pack_all(const std::vector<Size>& sizes, int side) {
  std::vector<size_t> boxes(sizes.size());
  std::iota(boxes.begin(), boxes.end(), 0);
  Boxes all;
  for (const Size size : sizes) all.add(size);
  return pack_boxes(all, boxes, {{side, side}});
}

/// Every box once, at its size, inside a page that is cropped to its boxes and on which none overlap.
bool is_sound(const std::vector<PackedPage>& pages, const std::vector<Size>& sizes, int side) {
  std::vector<int> placed(sizes.size());
  for (const PackedPage& page : pages) {
    Rect used;
    for (const PlacedBox& one : page.boxes) {
      ++placed[one.box];
      used = unite(used, one.rect);
      if (one.rect.size() != sizes[one.box]) return false;
      for (const PlacedBox& other : page.boxes) {
        if (&one != &other && !intersect(one.rect, other.rect).empty()) return false;
      }
    }
    if (used != rect_of(page.size) || page.size.w > side || page.size.h > side) return false;
  }
  return placed == std::vector<int>(sizes.size(), 1);
}

double occupancy(const std::vector<PackedPage>& pages, const std::vector<Size>& sizes) {
  size_t wanted = 0;
  size_t used = 0;
  for (const Size size : sizes) wanted += size.area();
  for (const PackedPage& page : pages) used += page.size.area();
  return static_cast<double>(wanted) / static_cast<double>(used);
}

}  // namespace

TEST_CASE("any boxes are packed soundly") {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    const int side = 1 + static_cast<int>(random() % 100);
    const std::vector<Size> sizes = random_sizes(random() % 60, 1, std::max(1, side / (1 + round % 5)), random);
    INFO("round " << round);
    REQUIRE(is_sound(pack_all(sizes, side), sizes, side));
  }
}

TEST_CASE("sprites of like sizes fill 98% of their pages") {
  std::mt19937 random(2);
  const std::vector<Size> sizes = random_sizes(4000, 16, 72, random);
  CHECK(occupancy(pack_all(sizes, 2048), sizes) >= 0.98);
}

TEST_CASE("sprites of very mixed sizes fill 98% of their pages") {
  std::mt19937 random(3);
  for (int round = 0; round < 5; ++round) {
    std::vector<Size> sizes = random_sizes(20, 200, 900, random);
    for (const auto& more : {random_sizes(200, 30, 300, random), random_sizes(700, 4, 60, random)}) {
      sizes.insert(sizes.end(), more.begin(), more.end());
    }
    const std::vector<PackedPage> pages = pack_all(sizes, 2048);
    CHECK(is_sound(pages, sizes, 2048));
    CHECK(occupancy(pages, sizes) >= 0.98);
  }
}

TEST_CASE("where bytes count, frames of one height lie side by side") {
  std::mt19937 random(4);
  Boxes boxes;
  for (size_t group = 0; group < 60; ++group) {
    const Size size = random_sizes(1, 20, 110, random).front();
    for (int frame = 0; frame < 4; ++frame) boxes.add({size.w + frame, size.h}, false, group);
  }
  std::vector<size_t> all(boxes.sizes.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<PackedPage> pages = pack_boxes(boxes, all, {.room = {2048, 2048}, .favours_bytes = true});
  REQUIRE(is_sound(pages, boxes.sizes, 2048));
  std::vector<Rect> places(all.size());
  for (const PlacedBox& placed : pages.at(0).boxes) places[placed.box] = placed.rect;
  for (size_t box = 0; box < all.size(); box += 4) CHECK(places[box + 3].y == places[box].y);
}

TEST_CASE("boxes that must fit one page are turned one by one") {
  // Four of these fit only as a pinwheel.
  Boxes boxes;
  for (int i = 0; i < 4; ++i) boxes.add({30, 20}, true);
  const std::vector<size_t> all = {0, 1, 2, 3};
  CHECK(pack_boxes(boxes, all, {.room = {50, 50}}).size() == 2);
  const std::vector<PackedPage> pages = pack_boxes(boxes, all, {.room = {50, 50}, .most_pages = 1});
  REQUIRE(pages.size() == 1);
  CHECK(pages[0].boxes.size() == 4);
}

TEST_CASE("a few tiles make a squarish page, not a strip") {
  const std::vector<PackedPage> pages = pack_all(std::vector<Size>(16, {32, 32}), 2048);
  REQUIRE(pages.size() == 1);
  CHECK(pages[0].size == Size{128, 128});
}

}  // namespace spritebake
