// Random sprites, animations and settings, laid out afresh and then again under a lock.
#include "atlas/layout.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "support/catch.hpp"

namespace spritebake {
namespace {

struct RandomAtlas {
  explicit RandomAtlas(unsigned seed) : random(seed) {
    settings.max_size = {40 + below(60), 40 + below(60)};
    settings.padding = below(3);
    settings.extrude = below(2) * below(3);
    settings.align = 1 + below(2) * below(8);
    settings.border = below(2) * below(4);
    settings.square = below(4) == 0;
    settings.power_of_two = below(4) == 0;
    settings.rotate = below(3) == 0;
    settings.own_pages = true;
    settings.together = static_cast<Together>(below(3));
    add("a", 12);
  }

  int below(int end) { return static_cast<int>(random() % static_cast<unsigned>(end)); }

  /// Each animation has a folder of its own. Some frames are equal to others, and a few fit no page.
  void add(const std::string& prefix, int count) {
    for (int move = 0; move < count; ++move) {
      const std::string name = fmt::format("{}{:02}", prefix, move);
      for (int frame = 0, frames = 1 + below(5); frame < frames; ++frame) {
        const int paint = below(100);
        const Size size{1 + paint % 13 + (paint < 3 ? 30 * paint + 20 : 0), 1 + paint % 11};
        sprites.push_back(
            {fmt::format("{}/{}", name, frame), {size, rect_of(size), hash_of(paint)}, rect_of(size), settings.rotate});
        animations[name].push_back({sprites.back().name});
      }
    }
  }

  std::mt19937 random;
  AtlasSettings settings;
  std::vector<Sprite> sprites;
  Animations animations;
};

Rect cells_under(const Rect& rect, int step) {
  const Point first{(rect.x + step) / step, (rect.y + step) / step};
  return {first.x, first.y, round_up(rect.right(), step) / step + 1 - first.x,
          round_up(rect.bottom(), step) / step + 1 - first.y};
}

void check_places(const RandomAtlas& atlas, const Layout& layout) {
  const AtlasSettings& settings = atlas.settings;
  const auto rect = [&](size_t i) { return layout.places[i].covered(atlas.sprites[i].stored.size()); };
  for (size_t i = 0; i < atlas.sprites.size(); ++i) {
    const Size page = layout.pages.at(static_cast<size_t>(layout.places[i].page)).size;
    const bool fits = settings.fits(atlas.sprites[i].stored.size(), settings.rotate);
    const Rect with_border = grown(rect(i), settings.far_margin());
    REQUIRE(intersect(with_border, rect_of(page)) == with_border);
    REQUIRE((rect(i).x % settings.align == 0 && rect(i).y % settings.align == 0));
    REQUIRE((!fits || (page.w <= settings.max_size.w && page.h <= settings.max_size.h)));
    REQUIRE((!settings.square || page.w == page.h));
    const auto clashes = [&](size_t other) {
      if (layout.places[other].page != layout.places[i].page) return false;
      if (atlas.sprites[other].facts == atlas.sprites[i].facts) return rect(other) != rect(i);
      const auto cells = [&](size_t one) { return cells_under(grown(rect(one), settings.extrude), settings.align); };
      return !fits || !intersect(grown(rect(i), settings.padding + 2 * settings.extrude), rect(other)).empty() ||
             !intersect(cells(i), cells(other)).empty();
    };
    REQUIRE(std::ranges::none_of(layout.distinct, clashes));
  }
}

/// Of the animations from this name on, those that would fit a page in one row are on one page.
void check_whole(const RandomAtlas& atlas, const Layout& layout, const std::string& first) {
  if (atlas.settings.together == Together::none) return;
  std::map<std::string, std::pair<int, std::set<int>>> widths_and_pages;
  const int gap = atlas.settings.padding + 2 * (atlas.settings.extrude + atlas.settings.align);
  for (size_t i = 0; i < atlas.sprites.size(); ++i) {
    auto& [width, pages] = widths_and_pages[atlas.sprites[i].name.substr(0, 3)];
    width += atlas.sprites[i].stored.w + gap;
    pages.insert(layout.places[i].page);
  }
  for (const auto& [name, found] : widths_and_pages) {
    INFO(name);
    if (name >= first && found.first <= atlas.settings.largest_sprite().w) REQUIRE(found.second.size() == 1);
  }
}

}  // namespace

TEST_CASE("any layout keeps its rules, and a lock keeps its places") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed " << seed);
    RandomAtlas atlas(seed);
    const Layout layout = lay_out(atlas.sprites, atlas.settings, {}, atlas.animations);
    check_places(atlas, layout);
    check_whole(atlas, layout, "a");

    const PinnedLayout only{"", atlas.sprites, layout};
    const Pins pins = read_pin_file(JsonFile("lock", write_pin_file({&only, 1})).root());
    REQUIRE(lay_out(atlas.sprites, atlas.settings, pins, atlas.animations).places == layout.places);
    atlas.add("b", 5);
    const Layout later = lay_out(atlas.sprites, atlas.settings, pins, atlas.animations);
    check_places(atlas, later);
    check_whole(atlas, later, "b");
    REQUIRE(std::equal(layout.places.begin(), layout.places.end(), later.places.begin()));
  }
}

}  // namespace spritebake
