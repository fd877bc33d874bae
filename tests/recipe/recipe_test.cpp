#include <algorithm>
#include <set>

#include "image/scale.hpp"
#include "recipe/render.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {
namespace {

constexpr Rgba red{255, 0, 0, 255};

/// Has no sources, and keeps nothing.
struct EmptySupply final : PixelSource {
  SharedPatch cell(const Digest& /*key*/, const node::Cell& /*cell*/) override { return nullptr; }
  SharedPatch job_image(const node::JobImage& /*image*/) override { return nullptr; }
  SharedPatch kept(const Digest& /*key*/) override { return nullptr; }
  void keep(const Digest& /*key*/, SharedPatch /*pixels*/) override { ++offered; }
  int offered = 0;
};

Image draw(const Recipe& recipe) {
  EmptySupply supply;
  return expand(*render(*recipe, supply));
}

/// Red, with a white line down its left edge that is one pixel wide at any size. No resampling gives that.
Image hairline(Size size) {
  Image image(size, red);
  paste(image, Image({1, size.h}, white_pixel), {});
  return image;
}

Recipe drawn_hairline(Size size) { return drawn(hash_of("hairline"), size, hairline); }

Recipe smoothly(Recipe input, Size size) { return scaled(std::move(input), size, ScaleFilter::smooth); }

}  // namespace

TEST_CASE("a key covers everything that changes pixels") {
  const Recipe dot = solid({2, 2}, red);
  const std::vector<Recipe> recipes = {dot,
                                       solid({2, 3}, red),
                                       solid({2, 2}, white_pixel),
                                       tinted(dot, red, Rounding::exact),
                                       tinted(dot, red, Rounding::pygame),
                                       stacked({2, 2}, {{dot}}),
                                       stacked({3, 2}, {{dot}}),
                                       stacked({2, 2}, {{dot, Blend::pygame_over}}),
                                       stacked({2, 2}, {{dot, Blend::pygame_over, 9}}),
                                       stacked({2, 2}, {{dot, Blend::replace, 255, {1, 0}}})};
  std::set<Digest> keys;
  for (const Recipe& recipe : recipes) keys.insert(recipe->key);
  CHECK(keys.size() == recipes.size());
  CHECK(stacked({2, 2}, {{solid({2, 2}, red)}})->key == recipes[5]->key);
}

TEST_CASE("a layer is clipped to its stack, and is clear outside its own size") {
  const Recipe square = solid({3, 3}, white_pixel);
  CHECK(draw(stacked({4, 4}, {{square, Blend::replace, 255, {2, -1}}})) == block({4, 4}, {2, 0, 2, 2}, white_pixel));
  CHECK(draw(stacked({4, 4}, {{solid({4, 4}, red)}, {square, Blend::pygame_mask}})) ==
        block({4, 4}, {0, 0, 3, 3}, red));
}

TEST_CASE("a stack that is named twice at every level is drawn once") {
  Recipe recipe = solid({2, 2}, red);
  for (int level = 0; level < 100; ++level) recipe = stacked({2, 2}, {{recipe}, {recipe}});
  EmptySupply supply;
  CHECK(expand(*render(*recipe, supply)) == Image({2, 2}, red));
  CHECK(supply.offered == 99);
}

TEST_CASE("a drawn leaf is drawn anew at each size") {
  const Recipe art = drawn_hairline({4, 4});
  CHECK(draw(art) == hairline({4, 4}));
  for (const ScaleFilter filter : {ScaleFilter::nearest, ScaleFilter::smooth})
    CHECK(draw(scaled(art, {12, 7}, filter)) == hairline({12, 7}));
  CHECK(smoothly(smoothly(art, {2, 2}), {8, 8})->key == drawn_hairline({8, 8})->key);
  CHECK(art->key != drawn_hairline({8, 8})->key);
  CHECK(art->key != drawn(hash_of("other art"), {4, 4}, hairline)->key);
}

TEST_CASE("scaling reaches a drawn leaf through tints, palette maps and mirrors") {
  const SharedSwaps swaps = make_swap_table({{white_pixel, {0, 200, 255, 255}}}, Match::rgba);
  const auto dressed = [&](Size size) {
    return exact(mirrored(tinted(recolored(drawn_hairline(size), swaps), {255, 255, 0, 255}, Rounding::exact)));
  };
  const Recipe large = smoothly(dressed({4, 4}), {12, 12});
  Image wanted({12, 12}, red);
  paste(wanted, Image({1, 12}, {0, 200, 0, 255}), {11, 0});
  CHECK(draw(large) == wanted);
  CHECK(large->key == dressed({12, 12})->key);
}

TEST_CASE("a scaled crop of a drawn leaf is a crop of the larger drawing") {
  const Recipe art = drawn_hairline({8, 8});
  CHECK(draw(smoothly(cropped(art, {0, 2, 4, 4}), {12, 12})) == hairline({12, 12}));
  CHECK(smoothly(cropped(art, {2, 4, 4, 2}), {12, 4})->key == cropped(drawn_hairline({24, 16}), {6, 8, 12, 4})->key);
  CHECK(draw(smoothly(mosaic({4, 4}, {{art}}, 0), {12, 12})) == hairline({12, 12}));
  CHECK_THROWS_AS(smoothly(cropped(drawn_hairline({4000, 1}), {0, 0, 1, 1}), {16, 1}), Error);
}

TEST_CASE("rounding leaves no gap at the edge of a scaled crop") {
  for (int left = 1; left < 7; ++left) {
    for (int width = 1; width < 20; ++width) {
      const Image image = draw(smoothly(cropped(drawn_hairline({7, 1}), {left, 0, 7 - left, 1}), {width, 1}));
      CHECK(std::ranges::count(image.pixels(), clear_pixel) == 0);
    }
  }
}

TEST_CASE("a stack of drawn and other leaves is resampled") {
  const Recipe mixed = stacked({4, 4}, {{drawn_hairline({4, 4})}, {solid({1, 1}, red), Blend::pygame_over}});
  CHECK(draw(smoothly(mixed, {8, 8})) == resampled(draw(mixed), {8, 8}, ScaleFilter::smooth));
}

TEST_CASE("a stack that is named twice at every level is scaled once") {
  Recipe recipe = drawn_hairline({2, 2});
  for (int level = 0; level < 100; ++level) recipe = stacked({2, 2}, {{recipe}, {recipe}});
  CHECK(draw(smoothly(recipe, {6, 6})) == hairline({6, 6}));
}

}  // namespace spritebake
