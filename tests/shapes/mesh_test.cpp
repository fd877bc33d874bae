#include "shapes/mesh.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "shapes/rings.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

int below(int count, std::mt19937& random) { return static_cast<int>(random() % static_cast<unsigned>(count)); }

Mask noise(Size size, int percent, std::mt19937& random) {
  Mask mask(size);
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) mask.fill(y, x, below(100, random) < percent ? x + 1 : x);
  }
  return mask;
}

/// Noise, or a few blocks, frames and lone pixels.
Mask random_shape(std::mt19937& random) {
  const Size size{1 + below(20, random), 1 + below(20, random)};
  if (below(3, random) == 0) return noise(size, below(100, random), random);
  Mask mask(size);
  for (int parts = 1 + below(6, random); parts > 0; --parts) {
    const int form = below(3, random);
    Rect box{below(size.w, random), below(size.h, random), 1, 1};
    if (form > 0) box = {box.x, box.y, 1 + below(size.w - box.x, random), 1 + below(size.h - box.y, random)};
    for (int y = box.y; y < box.bottom(); ++y) {
      const bool is_hollow = form == 2 && y > box.y && y + 1 < box.bottom();
      mask.fill(y, box.x, is_hollow ? box.x + 1 : box.right());
      mask.fill(y, box.right() - 1, box.right());
    }
  }
  return mask;
}

/// How many triangles hold a point that is given in hundredths of a pixel. With a `margin` of 1 their edges are left
/// out.
int count_holding(const Mesh& mesh, Point point, int margin) {
  int count = 0;
  for (size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const auto corner = [&](size_t which) {
      const Point at = mesh.vertices[mesh.triangles[i + which % 3]];
      return Point{100 * at.x, 100 * at.y};
    };
    const auto side_of = [&](size_t edge) { return side(corner(edge), corner(edge + 1), point); };
    count += std::min({side_of(0), side_of(1), side_of(2)}) >= margin ? 1 : 0;
  }
  return count;
}

bool has_sound_triangles(const Mesh& mesh, Size size, int most) {
  for (size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const auto corner = [&](size_t which) { return mesh.vertices[mesh.triangles[i + which]]; };
    if (side(corner(0), corner(1), corner(2)) <= 0) return false;
  }
  int64_t outlined = 0;
  for (const Ring& ring : outlines_of(mesh)) outlined += twice_the_area(ring);
  return std::ssize(mesh.vertices) <= most && outlined == static_cast<int64_t>(twice_the_area(mesh)) &&
         std::ranges::all_of(mesh.vertices,
                             [&](Point at) { return at.x >= 0 && at.y >= 0 && at.x <= size.w && at.y <= size.h; });
}

/// Also checks that `pixels_under` has each pixel that a triangle reaches into.
bool covers_once(const Mesh& mesh, const Mask& mask) {
  constexpr std::array<Point, 5> samples = {{{1, 2}, {98, 1}, {2, 99}, {99, 97}, {41, 73}}};
  const Mask under = pixels_under(mesh, mask.size());
  for (int y = 0; y < mask.size().h; ++y) {
    for (int x = 0; x < mask.size().w; ++x) {
      for (const Point within : samples) {
        const Point point{100 * x + within.x, 100 * y + within.y};
        if (count_holding(mesh, point, 1) > (under.at(x, y) ? 1 : 0)) return false;
        if (mask.at(x, y) && count_holding(mesh, point, 0) == 0) return false;
      }
    }
  }
  return true;
}

TEST_CASE("a mesh covers every pixel of a random shape once, within its limit") {
  constexpr std::array limits = {4, 5, 8, 16, 32, 256};
  for (unsigned seed = 0; seed < 240; ++seed) {
    std::mt19937 random(seed);
    const Mask mask = random_shape(random);
    const int most = limits[seed % limits.size()];
    const Mesh mesh = cover(mask, most);
    CAPTURE(seed);
    REQUIRE(has_sound_triangles(mesh, mask.size(), most));
    REQUIRE(covers_once(mesh, mask));
  }
}

TEST_CASE("a large shape of noise is traced in cells, and is still covered") {
  std::mt19937 random(1);
  for (const int percent : {1, 50}) {
    const Mask mask = noise({700, 300}, percent, random);
    const Mesh mesh = cover(mask, 256);
    CHECK(has_sound_triangles(mesh, mask.size(), 256));
    Mask under = pixels_under(mesh, mask.size());
    const Mask before = under;
    under.add(mask);
    CHECK(std::ranges::equal(under.words(), before.words()));
  }
}

TEST_CASE("parts that lie far apart stay apart, and a large hole stays open") {
  Mask sparks({100, 100});
  Mask frame({100, 100});
  for (int y = 0; y < 100; ++y) {
    if (y < 8 || y >= 92) sparks.fill(y, 0, 8);
    if (y < 8) sparks.fill(y, 92, 100);
    frame.fill(y, 0, y < 5 || y >= 95 ? 100 : 5);
    frame.fill(y, 95, 100);
  }
  CHECK(twice_the_area(cover(sparks, 16)) <= 2 * 3 * 8 * 8 * 3 / 2);
  CHECK(outlines_of(cover(frame, 16)).size() == 2);
  CHECK(twice_the_area(cover(frame, 16)) == uint64_t{2} * (100 * 100 - 90 * 90));
}

TEST_CASE("spreading a mask sets the square around each pixel") {
  std::mt19937 random(2);
  const Mask mask = noise({70, 9}, 2, random);
  for (const int reach : {0, 1, 3}) {
    const Mask wide = spread(mask, reach);
    Mask wanted(wide.size());
    mask.for_each_run([&](int y, int first, int end) {
      for (int row = y; row <= y + 2 * reach; ++row) wanted.fill(row, first, end + 2 * reach);
    });
    CHECK(std::ranges::equal(wide.words(), wanted.words()));
  }
}

}  // namespace
}  // namespace spritebake
