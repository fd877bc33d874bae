#include <set>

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

}  // namespace spritebake
