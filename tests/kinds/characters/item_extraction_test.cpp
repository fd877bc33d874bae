#include "extraction/item_extraction.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "extraction/base_split.hpp"
#include "extraction/grid.hpp"
#include "kinds/characters/doll.hpp"
#include "support/catch.hpp"

namespace spritebake::characters {
namespace {

constexpr Rect hat{13, 3, 14, 6};
constexpr Rect shirt{14, 17, 12, 8};

std::vector<Image> edits(const Rect& item) { return doll::wearing(doll::body(), item); }

ItemSheets extract(const std::vector<Image>& raw, const Settings& settings = {}) {
  return extract_item(std::array{ItemArt{raw, doll::body(), doll::layout}}, settings)[0];
}

/// Paints the same patch of the figure in every frame.
void paint_all(std::vector<Image>& frames, const Rect& area, Rgba color) {
  const std::vector<Pose> poses = doll::layout.poses();
  for (size_t i = 0; i < frames.size(); ++i) doll::fill(frames[i], area.moved({0, doll::bob(poses[i])}), color);
}

bool same_shape(const ItemSheets& a, const ItemSheets& b) {
  return a.shades == b.shades && visible_points(a.fixed) == visible_points(b.fixed);
}

TEST_CASE("an item's green becomes four bands and its outline stays fixed") {
  const ItemSheets sheets = extract(edits(hat), {.banding = GENERATE(Banding::pooled, Banding::frame_median)});
  for (const Pose pose : doll::layout.poses()) {
    const auto band = [&](int column) { return doll::band_at(sheets.shades, pose, {hat.x + column, hat.y}); };
    CHECK(std::array{band(0), band(2), band(6), band(13)} == std::array{1, 2, 3, 4});
    CHECK(doll::at(sheets.fixed, pose, {hat.x, hat.y - 1}) == doll::item_outline);
  }
  CHECK(visible_points(sheets.shades).size() == 15 * hat.size().area());
  CHECK(visible_points(sheets.fixed).size() == 15 * (2 * (hat.w + hat.h) + 4));
}

TEST_CASE("a generator's faults leave no trace") {
  const Rect item = GENERATE_COPY(hat, shirt);
  // Plain banding compares no frames, so each one has to come out right by itself.
  const Settings settings{.banding = GENERATE(Banding::pooled, Banding::frame_median)};
  std::vector<Image> raw = edits(item);
  SECTION("drifting light and noise") { raw = doll::redrawn(raw, 12, 2); }
  SECTION("shifted frames") {
    raw[1] = crop(raw[1], {1, 0, doll::cell, doll::cell});
    raw[7] = crop(raw[7], {-1, -2, doll::cell, doll::cell});
  }
  SECTION("green specks") {
    raw[2].at(22, 34) = doll::greens[2];
    doll::fill(raw[3], {3, 30, 2, 1}, doll::greens[2]);
  }
  CHECK(same_shape(extract(raw, settings), extract(edits(item), settings)));
}

TEST_CASE("buttons are kept in their own colour") {
  constexpr Rgba brass{220, 170, 40, 255};
  std::vector<Image> raw = edits(shirt);
  paint_all(raw, {20, 20, 1, 2}, brass);
  const ItemSheets sheets = extract(raw);
  CHECK(doll::at(sheets.fixed, {}, {20, 21}) == brass);
  CHECK(doll::band_at(sheets.shades, {}, {20, 21}) == 0);
}

TEST_CASE("the body is not taken for a detail") {
  std::vector<Image> raw = edits(shirt);
  SECTION("skin in a new neckline") { paint_all(raw, {19, 16, 3, 3}, doll::Colors{}.skin[2]); }
  SECTION("a patch of the tee in other light") { paint_all(raw, {19, 18, 3, 3}, {232, 232, 232, 255}); }
  CHECK(doll::at(extract(raw).fixed, {}, {20, 18}).a == 0);
}

TEST_CASE("frames of the same shape outvote one frame's hole and wrong shade") {
  std::vector<Image> raw = edits(hat);
  raw[2].at(20, 7) = doll::Colors{}.skin[2];
  raw[2].at(22, 4) = doll::greens[1];
  CHECK(same_shape(extract(raw), extract(edits(hat))));
}

TEST_CASE("a frame of its own shape gets back a highlight that its palette lost") {
  std::vector<Image> raw = edits(shirt);
  raw[0] = edits({shirt.x, shirt.y, shirt.w, shirt.h + 2})[0];
  std::ranges::replace(raw[0].pixels(), doll::greens[3], doll::greens[2]);
  CHECK(doll::band_at(extract(raw).shades, {}, {shirt.right() - 1, 20}) == 4);
}

TEST_CASE("leather has one colour in every direction, and its shades stay apart") {
  std::vector<Image> raw = edits(hat);
  paint_all(raw, {17, 4, 3, 3}, {110, 60, 90, 255});
  paint_all(raw, {20, 4, 3, 3}, {130, 74, 104, 255});
  const Image fixed = extract(doll::redrawn(raw, 6, 0)).fixed;
  CHECK(doll::at(fixed, {}, {18, 5}) != doll::at(fixed, {}, {21, 5}));
  for (const Pose pose : doll::layout.poses()) {
    for (const Point p : {Point{18, 5}, Point{21, 5}}) CHECK(doll::at(fixed, pose, p) == doll::at(fixed, {}, p));
  }
}

TEST_CASE("a frame whose leather came back as the skin under it gets it from its twins") {
  constexpr Rect tall_hat{13, 3, 14, 8};
  constexpr Rect leather{17, 7, 5, 3};
  std::vector<Image> raw = edits(tall_hat);
  paint_all(raw, leather, {110, 60, 90, 255});
  const ItemSheets whole = extract(raw);
  paste(raw[0], crop(doll::body()[0], leather), leather.corner());
  CHECK(same_shape(extract(raw), whole));
}

/// The edits of a coat with two folds, which are one and five pixels wide.
std::vector<Image> coat_with_folds(Rgba fold, Rgba outline) {
  std::vector<Image> raw = edits(doll::robe);
  for (Image& frame : raw) std::ranges::replace(frame.pixels(), doll::item_outline, outline);
  paint_all(raw, {16, 19, 1, 10}, fold);
  paint_all(raw, {19, 19, 5, 8}, fold);
  return raw;
}

TEST_CASE("deep folds are recoloured and the outline is not, even where a palette gave them one colour") {
  using Darks = std::pair<Rgba, Rgba>;
  constexpr Rgba teal{22, 45, 50, 255};
  constexpr Rgba slate{24, 34, 46, 255};
  const auto [fold, outline] = GENERATE_COPY(Darks{teal, teal}, Darks{slate, slate}, Darks{{24, 52, 42, 255}, teal},
                                             Darks{slate, {9, 9, 9, 255}});
  const ItemSheets sheets = extract(coat_with_folds(fold, outline));
  for (const Pose pose : doll::layout.poses()) {
    for (const Point p : {Point{16, 22}, Point{19, 22}, Point{21, 22}})
      CHECK(doll::band_at(sheets.shades, pose, p) != 0);
    CHECK(doll::at(sheets.fixed, pose, {doll::robe.x - 1, 31}) == outline);
    CHECK(doll::at(sheets.fixed, pose, {doll::robe.right(), 31}) == outline);
  }
}

TEST_CASE("a line inside an item stays fixed if it is black, or bluer than the darkest shade") {
  const Rgba line = GENERATE(Rgba{9, 9, 9, 255}, Rgba{13, 40, 62, 255});
  std::vector<Image> raw = coat_with_folds({24, 52, 42, 255}, line);
  paint_all(raw, {17, 30, 6, 1}, line);
  CHECK(doll::at(extract(raw).fixed, {}, {20, 30}) == line);
}

TEST_CASE("shorts that a palette turned green do not join a hat") {
  std::vector<Image> raw = edits(hat);
  for (Image& frame : raw) std::ranges::replace(frame.pixels(), doll::Colors{}.shorts[2], Rgba{110, 160, 135, 255});
  CHECK(same_shape(extract(raw), extract(edits(hat))));
}

TEST_CASE("a frame that shows mostly a bluish shade keeps its yellowish one") {
  constexpr Rgba yellowish{110, 170, 40, 255};
  std::vector<Image> raw = edits(hat);
  raw[0] = edits({hat.x, hat.y, hat.w, hat.h + 3})[0];
  doll::fill(raw[0], {hat.x, hat.y, hat.w, hat.h + 3}, {30, 110, 100, 255});
  doll::fill(raw[0], {16, 4, 4, 3}, yellowish);
  CHECK(doll::band_at(extract(raw).shades, {}, {17, 5}) != 0);
}

TEST_CASE("a clipped robe ends two rows below the waist, in a hem") {
  const Image shorts = split_base(doll::body(), doll::layout, {}).shorts;
  const ItemSheets sheets =
      extract_item(std::array{ItemArt{edits(doll::robe), doll::body(), doll::layout, &shorts}}, {})[0];
  for (const Pose pose : doll::layout.poses()) {
    CHECK(doll::band_at(sheets.shades, pose, {20, doll::waist + 1}) == 3);
    CHECK(doll::at(sheets.fixed, pose, {20, doll::waist + 2}) == doll::item_outline);
    CHECK(doll::band_at(sheets.shades, pose, {20, doll::waist + 3}) == 0);
    CHECK(doll::at(sheets.fixed, pose, {doll::robe.x - 1, doll::waist + 3}).a == 0);
  }
  CHECK(doll::band_at(extract(edits(doll::robe)).shades, {}, {20, doll::waist + 3}) == 3);
}

TEST_CASE("items may be drawn in another stand-in colour") {
  std::vector<Image> raw = edits(hat);
  for (Image& frame : raw) {
    for (const Rgba green : doll::greens) {
      std::ranges::replace(frame.pixels(), green, Rgba{green.g, green.r, green.g, 255});
    }
  }
  CHECK(visible_points(extract(raw).shades).empty());
  const Image shades = extract(raw, {.stand_in = {255, 0, 255, 255}}).shades;
  CHECK(doll::band_at(shades, {}, {20, hat.y}) == 3);
  CHECK(doll::band_at(shades, {}, {doll::head.x - 1, 13}) == 0);
}

TEST_CASE("an edit with no item gives clear sheets") {
  const ItemSheets sheets = extract(GENERATE(doll::body(), std::vector(15, Image({doll::cell, doll::cell}))));
  CHECK(visible_points(sheets.shades).empty());
  CHECK(visible_points(sheets.fixed).empty());
}

}  // namespace
}  // namespace spritebake::characters
