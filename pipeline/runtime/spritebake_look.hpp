// Composes a paper doll at run time from the sheets that spritebake bakes for a rule of the kind `characters`.
//
// Copy this file into a game. It needs C++17 and nothing else, and gives the very pixels that the baker gives a look.
//
//   1. Decode each sheet to 8-bit RGBA, and prepare it once as a ShadeSheet or a FixedSheet.
//   2. Fill in a Look, and call `compose` whenever it changes. That draws all of its frames.
//
// If the rule has `moves`, each move has sheets of its own. Make a Body and Items for each, and compose each in turn.
//
// `recolor` applies a variant of a rule that has "bake_variants": false.
//
// MIT licence; copyright the spritebake authors.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

namespace spritebake::runtime {

struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;
};

/// A shade sheet holds band * shade_step in red, for bands 1 (darkest) to 4 (highlight).
inline constexpr int shade_step = 60;
inline constexpr int band_count = 4;

/// Each channel of a band is (channel * scale + add) / 1000, rounded half up. Whole numbers keep that exact.
struct RampBand {
  std::array<int, 3> scale;
  std::array<int, 3> add;
};

/// A cool deep shadow, a plain one, the colour itself, and a highlight 34% of the way to cream (255, 244, 214).
inline constexpr std::array<RampBand, band_count> ramp_bands = {{
    {{450, 475, 575}, {0, 0, 0}},
    {{730, 730, 730}, {0, 0, 0}},
    {{1000, 1000, 1000}, {0, 0, 0}},
    {{660, 660, 660}, {255 * 340, 244 * 340, 214 * 340}},
}};

/// The four bands of a colour.
inline std::array<Color, band_count> ramp(Color c) {
  std::array<Color, band_count> shades;
  for (std::size_t band = 0; band < shades.size(); ++band) {
    const auto mix = [&](std::size_t channel, int value) {
      return static_cast<std::uint8_t>((value * ramp_bands[band].scale[channel] + ramp_bands[band].add[channel] + 500) /
                                       1000);
    };
    shades[band] = Color{mix(0, c.r), mix(1, c.g), mix(2, c.b)};
  }
  return shades;
}

/// A sheet named *_shade.png, stored as a list of pixel indices for each band.
class ShadeSheet {
 public:
  ShadeSheet() = default;
  /// `rgba` holds 4 bytes for each of the sheet's `pixels`.
  ShadeSheet(const std::uint8_t* rgba, std::size_t pixels) : pixels_(pixels) {
    for (std::uint32_t at = 0; at < pixels; ++at, rgba += 4) {
      const int band = rgba[0] / shade_step;
      if (rgba[3] != 0 && band > 0) bands_[static_cast<std::size_t>(band - 1)].push_back(at);
    }
  }

  std::size_t pixels() const { return pixels_; }

  void draw(std::uint8_t* rgba, Color color) const {
    const std::array<Color, band_count> shades = ramp(color);
    for (std::size_t band = 0; band < shades.size(); ++band) {
      const Color shade = shades[band];
      for (const std::size_t at : bands_[band]) std::memcpy(rgba + 4 * at, &shade, 4);
    }
  }

 private:
  std::size_t pixels_ = 0;
  std::array<std::vector<std::uint32_t>, band_count> bands_;
};

/// A sheet whose pixels keep their colour, as a list of the visible ones.
class FixedSheet {
 public:
  FixedSheet() = default;
  FixedSheet(const std::uint8_t* rgba, std::size_t pixels) : pixels_(pixels) {
    for (std::uint32_t at = 0; at < pixels; ++at, rgba += 4) {
      if (rgba[3] != 0) visible_.emplace_back(at, Color{rgba[0], rgba[1], rgba[2], rgba[3]});
    }
  }

  std::size_t pixels() const { return pixels_; }

  void draw(std::uint8_t* rgba) const {
    for (const auto& [at, color] : visible_) std::memcpy(rgba + 4 * std::size_t{at}, &color, 4);
  }

 private:
  std::size_t pixels_ = 0;
  std::vector<std::pair<std::uint32_t, Color>> visible_;
};

struct Body {
  ShadeSheet skin;    ///< skin_shade.png
  ShadeSheet tee;     ///< top_tee_shade.png
  ShadeSheet shorts;  ///< bottom_shorts_shade.png
  FixedSheet fixed;   ///< body.png
};

/// One body's sheets of an item.
struct Item {
  ShadeSheet shades;  ///< ID_shade.png
  FixedSheet fixed;   ///< ID.png
  int z = 0;          ///< the item's "z" in the manifest
  /// The z of each slot in the item's "hide", which is that slot's place in the manifest's "slots".
  std::vector<int> hides = {};
};

struct Worn {
  const Item* item = nullptr;
  /// The item's dye. An item in its own colours does not need one.
  Color color = {};
};

struct Look {
  const Body* body = nullptr;
  Color skin;
  Color tee{255, 255, 255};
  Color shorts{128, 128, 128};
  /// The worn items, in any order.
  std::vector<Worn> wear;
};

/// Draws every frame of the look into `rgba`, which has the size and layout of the body's sheets. Without `moves`, the
/// rows are south, east and north, each with the standing frame and then the walk. For west, draw an east frame
/// flipped. A move's sheets have a row for each of the manifest's "directions".
inline void compose(const Look& look, std::uint8_t* rgba) {
  const Body& body = *look.body;
  std::memset(rgba, 0, 4 * body.fixed.pixels());
  body.skin.draw(rgba, look.skin);
  body.tee.draw(rgba, look.tee);
  body.shorts.draw(rgba, look.shorts);
  body.fixed.draw(rgba);
  std::vector<Worn> wear = look.wear;
  std::stable_sort(wear.begin(), wear.end(), [](const Worn& a, const Worn& b) { return a.item->z < b.item->z; });
  for (const Worn& worn : wear) {
    const auto hides_it = [&](const Worn& other) {
      return std::count(other.item->hides.begin(), other.item->hides.end(), worn.item->z) > 0;
    };
    if (std::any_of(wear.begin(), wear.end(), hides_it)) continue;
    assert(worn.item->shades.pixels() == body.fixed.pixels() && worn.item->fixed.pixels() == body.fixed.pixels());
    worn.item->shades.draw(rgba, worn.color);
    worn.item->fixed.draw(rgba);
  }
}

/// One of the manifest's "variants".
struct Variant {
  /// Each colour to replace, with its new one.
  std::vector<std::pair<Color, Color>> swap;
  Color tint{255, 255, 255};
};

/// Gives these pixels the variant's colours. `rgba` holds 4 bytes for each, with straight alpha.
inline void recolor(std::uint8_t* rgba, std::size_t pixels, const Variant& variant) {
  const auto product = [](int one, int other) { return static_cast<std::uint8_t>((one * other + 127) / 255); };
  for (; pixels > 0; --pixels, rgba += 4) {
    Color color{rgba[0], rgba[1], rgba[2], rgba[3]};
    for (const auto& [from, to] : variant.swap) {
      if (from.r == rgba[0] && from.g == rgba[1] && from.b == rgba[2])
        color = {to.r, to.g, to.b, product(rgba[3], to.a)};
    }
    const Color& tint = variant.tint;
    color = {product(color.r, tint.r), product(color.g, tint.g), product(color.b, tint.b), product(color.a, tint.a)};
    if (color.a == 0) color = {0, 0, 0, 0};
    std::memcpy(rgba, &color, 4);
  }
}

}  // namespace spritebake::runtime
