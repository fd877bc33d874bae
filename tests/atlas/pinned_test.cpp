// With a lock, an edit moves only the sprites that no longer fit.
#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "atlas/layout.hpp"
#include "image/image.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

using Names = std::set<std::string>;

/// Sprites by name. Two with one size and one `paint` are equal.
struct Art {
  std::map<std::string, std::pair<Size, int>> sprites;
  AtlasSettings settings{.max_size = {64, 64}};
  Pins pins;
  Animations animations;
  std::map<std::string, Digest> maps;

  std::vector<Sprite> measured() const {
    std::vector<Sprite> all;
    all.reserve(sprites.size());
    for (const auto& [name, art] : sprites) {
      all.push_back({name, {art.first, rect_of(art.first), hash_of(art.second)}, rect_of(art.first)});
      if (maps.contains(name)) all.back().maps = maps.at(name);
    }
    return all;
  }
  Pins places() const {
    const std::vector<Sprite> all = measured();
    const Layout layout = lay_out(all, settings, pins, animations);
    const PinnedLayout only{"", all, layout};
    return read_pin_file(JsonFile("lock", write_pin_file({&only, 1})).root());
  }
  void pin() { pins = places(); }

  Names moved() const {
    Names names;
    for (const auto& [name, now] : places()) {
      const auto old = pins.find(name);
      if (old == pins.end()) continue;
      if (old->second.page != now.page || old->second.rect.corner() != now.rect.corner()) names.emplace(name);
    }
    return names;
  }

  /// Every sprite is on a page, and is a padding away from every other unless the two are equal.
  bool is_sound() const {
    const Pins all = places();
    const auto padded = [&](const Rect& rect) {
      return Rect{rect.x, rect.y, rect.w + settings.padding, rect.h + settings.padding};
    };
    for (const auto& [name, one] : all) {
      if (std::max(one.rect.right(), one.rect.bottom()) > settings.max_size.w) return false;
      for (const auto& [other_name, other] : all) {
        const bool touch = one.page == other.page && !intersect(padded(one.rect), padded(other.rect)).empty();
        const bool equal = sprites.at(std::string(name)) == sprites.at(std::string(other_name));
        if (equal ? !touch || one.rect != other.rect : touch) return false;
      }
    }
    return all.size() == sprites.size();
  }
};

/// "a", "b" and so on: nine to a page.
Art pinned_tiles(int count) {
  Art art;
  for (int i = 0; i < count; ++i) art.sprites[std::string(1, static_cast<char>('a' + i))] = {{20, 20}, i};
  art.pin();
  return art;
}

/// Adds sprites of 2 to 12 pixels a side, no two of them equal.
void add_random_sprites(Art& art, const std::string& prefix, int count, std::mt19937& random) {
  const int first_paint = static_cast<int>(art.sprites.size() + art.pins.size());
  const auto side = [&] { return 2 + static_cast<int>(random() % 11); };
  for (int i = 0; i < count; ++i) art.sprites[prefix + std::to_string(i)] = {{side(), side()}, first_paint + i};
}

/// The share of the pages that the sprites and their padding cover. Fails unless every sprite has pixels of its own on
/// a page and every pinned one is at its place. Its time is linear, unlike that of `is_sound`.
double checked_occupancy(const Art& art) {
  const std::vector<Sprite> sprites = art.measured();
  const Layout layout = lay_out(sprites, art.settings, art.pins);
  const int padding = art.settings.padding;
  std::vector<Image> pages;
  pages.reserve(layout.pages.size());
  for (const Layout::Page& page : layout.pages) {
    REQUIRE(std::max(page.size.w, page.size.h) <= art.settings.max_size.w);
    pages.emplace_back(Size{page.size.w + padding, page.size.h + padding});
  }
  size_t covered = 0;
  size_t overlapping = 0;
  size_t moved = 0;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const Place& place = layout.places[i];
    const auto page = static_cast<size_t>(place.page);
    const Rect box = place.covered({sprites[i].stored.w + padding, sprites[i].stored.h + padding});
    REQUIRE(intersect(box, rect_of(pages.at(page).size())) == box);
    for (int y = box.y; y < box.bottom(); ++y) {
      for (Rgba& pixel : pages[page].run(box.x, y, box.w)) overlapping += std::exchange(pixel.a, uint8_t{1});
    }
    covered += box.size().area();
    const auto pin = art.pins.find(sprites[i].name);
    if (pin == art.pins.end()) continue;
    if (pin->second.page != layout.pages[page].number || pin->second.rect.corner() != place.at) ++moved;
  }
  CHECK(overlapping == 0);
  CHECK(moved == 0);
  return static_cast<double>(covered) / static_cast<double>(layout.page_area());
}

}  // namespace

TEST_CASE("a new sprite that sorts first moves all others, unless they are pinned") {
  Art art = pinned_tiles(12);
  art.sprites["0"] = {{20, 20}, 99};
  CHECK(art.moved().empty());
  const Pins pins = std::exchange(art.pins, {});
  CHECK(art.places().find("a")->second.rect != pins.find("a")->second.rect);
}

TEST_CASE("a new sprite fills a gap before it enlarges a page") {
  Art art = pinned_tiles(10);
  art.sprites.erase("e");
  art.sprites["new"] = {{18, 20}, 99};
  CHECK(art.places().find("new")->second.page == 0);
  CHECK(art.places().find("new")->second.rect.corner() == art.pins.find("e")->second.rect.corner());
}

TEST_CASE("a sprite that shrinks stays; one that grows moves only if it must") {
  Art art = pinned_tiles(10);
  art.sprites["a"].first = {5, 5};
  art.sprites["e"].first = {21, 21};
  art.sprites["j"].first = {30, 30};
  CHECK(art.moved() == Names{"e"});
}

TEST_CASE("when aliases split, the one that was edited moves") {
  Art art = pinned_tiles(4);
  art.sprites["z"] = art.sprites["a"];
  art.maps = {{"a", hash_of(1)}, {"z", hash_of(1)}};
  art.pin();
  REQUIRE(art.pins.find("z")->second.rect == art.pins.find("a")->second.rect);
  const std::string edited = GENERATE("a", "z");
  if (GENERATE(false, true)) {
    art.maps[edited] = hash_of(2);
  } else {
    art.sprites[edited].second = 99;
  }
  CHECK(art.moved() == Names{edited});
}

TEST_CASE("pinned sprites that become equal both stay") {
  Art art = pinned_tiles(4);
  art.sprites["a"] = art.sprites["b"];
  CHECK(art.moved().empty());
}

TEST_CASE("no copy, repaint or change of an animation moves a pinned sprite") {
  std::mt19937 random(1);
  const auto any_name = [&] { return std::to_string(random() % 40); };
  Art art;
  for (int round = 0; round < 300; ++round) {
    // All have one size, so each still fits its place. The paints are few, so many sprites are equal.
    const std::string edited = any_name();
    art.sprites[edited] = {{20, 20}, static_cast<int>(random() % 25)};
    if (random() % 4 == 0) art.sprites.erase(edited);
    art.animations.clear();
    for (const auto& [name, sprite] : art.sprites) {
      if (random() % 2 == 0) art.animations[std::to_string(random() % 6)].push_back({name, 100});
    }
    INFO("round " << round);
    const auto pin = art.pins.find(edited);
    const bool was_shared = pin != art.pins.end() && pin->second.shared;
    for (const std::string& name : art.moved()) REQUIRE((name == edited && was_shared));
    art.pin();
    for (const auto& [name, one] : art.pins) {
      for (const auto& [other_name, other] : art.pins) {
        if (one.page != other.page || intersect(one.rect, other.rect).empty()) continue;
        REQUIRE(
            (one.rect == other.rect && art.sprites.at(std::string(name)) == art.sprites.at(std::string(other_name))));
      }
    }
  }
}

TEST_CASE("a sprite that changes its section leaves the page to the others") {
  const Art art = pinned_tiles(4);
  std::vector<Sprite> sprites = art.measured();
  sprites[0].section = "apart";
  AtlasSettings settings = art.settings;
  settings.separates_folders = true;
  const Layout layout = lay_out(sprites, settings, art.pins);
  for (size_t i = 0; i < sprites.size(); ++i) {
    CHECK(layout.pages.at(static_cast<size_t>(layout.places[i].page)).number == (i == 0 ? 1 : 0));
  }
}

TEST_CASE("a page keeps its number when the one before it is emptied") {
  Art art = pinned_tiles(10);
  std::erase_if(art.sprites, [](const auto& sprite) { return sprite.first != "j"; });
  CHECK(art.places().find("j")->second.page == 1);
}

TEST_CASE("less padding or larger pages move nothing, and the reverse moves only some") {
  Art art = pinned_tiles(9);
  art.settings = {.max_size = {128, 128}, .padding = 0};
  CHECK(art.moved().empty());
  art.settings = GENERATE(AtlasSettings{.max_size = {50, 50}}, AtlasSettings{.max_size = {64, 64}, .padding = 2});
  CHECK(art.moved().size() == 5);
  CHECK(art.is_sound());
}

TEST_CASE("a merged lock that gives two sprites one place moves one of them") {
  Art art = pinned_tiles(4);
  std::vector<Pins::Entry> merged(art.pins.begin(), art.pins.end());
  merged.back().second = merged.front().second;
  art.pins = Pins(merged);
  CHECK(art.moved() == Names{"d"});
}

TEST_CASE("pins are sorted, the first of one name counts, and they load as they were stored") {
  const Pin shared{2, {1, 2, 3, 4}, hash_of(1), true};
  const Pins pins = load_pins(stored_pins(Pins({{"b", shared}, {"a", Pin{7}}, {"b", Pin{9}}})));
  REQUIRE(pins.size() == 2);
  CHECK(pins.begin()->first == "a");
  CHECK(!pins.begin()->second.shared);
  const Pin& loaded = pins.find("b")->second;
  CHECK((loaded.page == 2 && loaded.rect == shared.rect && loaded.shared == shared.shared && loaded.rotated));
  CHECK(pins.find("ab") == pins.end());
  const std::vector<Sprite> sprites = {{"0"}, {"ab"}, {"b"}, {"c"}};
  CHECK(pins.of(sprites) == std::vector<const Pin*>{nullptr, nullptr, &loaded, nullptr});
}

TEST_CASE("a repaint changes the shape key only if it may move a sprite") {
  Art art = pinned_tiles(4);
  art.sprites["e"] = art.sprites["f"] = art.sprites["a"];
  art.pin();
  const auto key_after = [&](const std::vector<std::string>& names, Size size, int paint) {
    Art edited = art;
    for (const std::string& name : names) edited.sprites[name] = {size, paint};
    return shape_key(edited.measured(), edited.pins);
  };
  const Digest key = shape_key(art.measured(), art.pins);
  CHECK(key_after({"b"}, {20, 20}, 99) == key);
  CHECK(key_after({"b"}, {20, 19}, 1) != key);
  CHECK(key_after({"b"}, {20, 20}, 2) != key);
  CHECK(key_after({"a", "e", "f"}, {20, 20}, 99) != key);  // they are still equal, but not what was pinned
}

TEST_CASE("40,000 new sprites are packed tightly around one pin") {
  std::mt19937 random(1);
  Art art = pinned_tiles(1);
  art.settings.max_size = {2048, 2048};
  add_random_sprites(art, "new", 40'000, random);
  CHECK(checked_occupancy(art) > 0.96);
  // Placed one at a time, each where it adds least, they would make a long strip instead.
  const Size page = lay_out(art.measured(), art.settings, art.pins).pages.at(0).size;
  CHECK(std::max(page.w, page.h) < std::min(page.w, page.h) * 11 / 10);
}

TEST_CASE("thousands of new sprites fill the holes among pinned ones, and then more room") {
  std::mt19937 random(1);
  Art art{.settings =
              GENERATE(AtlasSettings{.max_size = {2048, 2048}}, AtlasSettings{.max_size = {300, 300}, .padding = 0},
                       AtlasSettings{.max_size = {256, 256}, .rotate = true, .power_of_two = true})};
  add_random_sprites(art, "old", 3000, random);
  art.pin();
  std::erase_if(art.sprites, [&](const auto& /*sprite*/) { return random() % 2 == 0; });
  add_random_sprites(art, "new", 3000, random);
  // With the holes left empty it would be under three quarters.
  CHECK(checked_occupancy(art) > 0.85);
}

TEST_CASE("under random edits the layout stays sound, and untouched sprites stay put") {
  std::mt19937 random(1);
  const auto below = [&](int bound) { return static_cast<int>(random() % static_cast<unsigned>(bound)); };
  Art art;
  for (int round = 0; round < 300; ++round) {
    Names edited;
    for (int edits = 1 + below(4); edits > 0; --edits) {
      const std::string name = *edited.insert(std::to_string(below(30))).first;
      art.sprites[name] = {{1 + below(30), 1 + below(30)}, round * 10 + edits};
      if (below(4) == 0) art.sprites.erase(name);
    }
    INFO("round " << round);
    for (const std::string& name : art.moved()) REQUIRE(edited.contains(name));
    REQUIRE(art.is_sound());
    art.pin();
    REQUIRE(art.moved().empty());
  }
}

}  // namespace spritebake
