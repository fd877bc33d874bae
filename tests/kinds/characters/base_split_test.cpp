#include "extraction/base_split.hpp"

#include "extraction/grid.hpp"
#include "kinds/characters/doll.hpp"
#include "support/catch.hpp"

namespace spritebake::characters {
namespace {

size_t area_of(const Image& sheet) { return visible_points(sheet).size(); }

void check_garments(const BaseSheets& sheets) {
  const size_t frames = doll::layout.poses().size();
  CHECK(area_of(sheets.tee) == frames * doll::torso.size().area());
  CHECK(area_of(sheets.shorts) == frames * doll::hips.size().area());
  CHECK(visible_points(sheets.shorts).front().y == doll::waist);
}

TEST_CASE("each pixel of a body is in exactly one sheet, and fixed ones keep their colour") {
  const std::vector<Image> frames = doll::body();
  const BaseSheets sheets = split_base(frames, doll::layout, {});
  const std::vector<Pose> poses = doll::layout.poses();
  size_t wrong = 0;
  size_t visible = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : visible_points(frames[i])) {
      const Point at = doll::layout.corner(poses[i]) + p;
      const Rgba fixed = pixel_at(sheets.fixed, at);
      const int shades = pixel_at(sheets.skin, at).a + pixel_at(sheets.tee, at).a + pixel_at(sheets.shorts, at).a;
      wrong += (shades == 255 && fixed.a == 0) || (shades == 0 && fixed == pixel_at(frames[i], p)) ? 0U : 1U;
      ++visible;
    }
  }
  CHECK(wrong == 0);
  CHECK(area_of(sheets.fixed) + area_of(sheets.skin) + area_of(sheets.tee) + area_of(sheets.shorts) == visible);
}

TEST_CASE("a body's parts are found whatever its colours") {
  doll::Colors colors;
  SECTION("tan skin") {}
  SECTION("skin as dark as the outline") { colors.skin = {{{40, 22, 16, 255}, {62, 38, 26, 255}, {90, 56, 38, 255}}}; }
  SECTION("skin nearly as pale as the tee") {
    colors.skin = {{{205, 165, 150, 255}, {236, 205, 190, 255}, {253, 234, 222, 255}}};
  }
  SECTION("blue skin") { colors.skin = {{{50, 70, 130, 255}, {70, 100, 170, 255}, {100, 135, 200, 255}}}; }
  SECTION("a grey that both garments use") { colors.tee[0] = colors.shorts[1]; }

  const BaseSheets sheets = split_base(doll::body(colors), doll::layout, {});
  check_garments(sheets);
  CHECK(doll::band_at(sheets.skin, {}, {22, 8}) == 3);
  CHECK(doll::band_at(sheets.skin, {}, {doll::head.x, 8}) == 1);
  CHECK(doll::at(sheets.fixed, {}, {doll::head.x - 1, 8}) == doll::body_outline);
}

TEST_CASE("a noisy body is split like a clean one") {
  check_garments(split_base(doll::redrawn(doll::body(), 3, 4), doll::layout, {}));
}

TEST_CASE("eyes stay fixed, though their white is the tee's") {
  const BaseSheets sheets = split_base(doll::body(), doll::layout, {});
  CHECK(doll::at(sheets.fixed, {}, doll::eye) == white_pixel);
  CHECK(doll::at(sheets.fixed, {}, doll::eye + Point{1, 0}).a == 255);
}

TEST_CASE("a stray pixel in the shorts' colour does not raise the waist") {
  std::vector<Image> frames = doll::body();
  frames[0].at(20, 18) = doll::Colors{}.shorts[1];
  frames[0].at(22, 12) = doll::Colors{}.shorts[1];
  check_garments(split_base(frames, doll::layout, {}));
}

TEST_CASE("frames that show no body are split without loss") {
  const Rgba color = GENERATE(as<Rgba>{}, clear_pixel, white_pixel, Rgba{0, 0, 0, 255}, Rgba{9, 9, 9, 40});
  const SheetLayout layout = doll::walking(GENERATE(1, 8), {1, 1, 1});
  const BaseSheets sheets = split_base(std::vector(6, Image({layout.cell, layout.cell}, color)), layout, {});
  CHECK(area_of(sheets.fixed) + area_of(sheets.skin) + area_of(sheets.tee) + area_of(sheets.shorts) ==
        (color.a == 0 ? 0 : layout.size().area()));
}

}  // namespace
}  // namespace spritebake::characters
