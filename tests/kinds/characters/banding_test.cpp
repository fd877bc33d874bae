#include "extraction/banding.hpp"

#include <array>

#include "support/catch.hpp"

namespace spritebake::characters {

using namespace extraction;

namespace {

using Bands = std::vector<int>;

constexpr std::array five_lumas{50, 75, 110, 160, 215};

Rgba grey(int luma, int gain_percent) {
  const auto value = static_cast<uint8_t>(luma * gain_percent / 100);
  return {value, value, value, 255};
}

/// The pixels in each of the five shades, and how bright the frame came back.
struct ShadedFrame {
  std::array<int, five_lumas.size()> areas;
  int gain_percent = 100;
};

ItemLightness lightness_of(const std::vector<ShadedFrame>& frames) {
  std::vector<Histogram> histograms(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    for (size_t shade = 0; shade < five_lumas.size(); ++shade) {
      histograms[i].add(lightness_level(grey(five_lumas[shade], frames[i].gain_percent)), frames[i].areas[shade]);
    }
  }
  return {histograms, std::vector<Pose>(frames.size())};
}

/// For each frame, the band of each shade that it has. `other` shows the item on a second body.
std::vector<Bands> band(const std::vector<ShadedFrame>& frames, Banding banding = Banding::pooled,
                        const std::vector<ShadedFrame>& other = {}) {
  std::vector bodies{lightness_of(frames)};
  if (!other.empty()) bodies.push_back(lightness_of(other));
  const std::vector<Cuts> cuts = item_cuts(bodies, banding)[0];
  std::vector<Bands> bands(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    for (size_t shade = 0; shade < five_lumas.size(); ++shade) {
      if (frames[i].areas[shade] > 0)
        bands[i].push_back(band_of(grey(five_lumas[shade], frames[i].gain_percent), cuts[i]));
    }
  }
  return bands;
}

TEST_CASE("a shade keeps its band when frames differ in brightness") {
  const std::array areas{20, 20, 40, 20, 0};
  CHECK(band({{areas, 80}, {areas, 100}, {areas, 118}}) == std::vector<Bands>(3, {1, 2, 3, 4}));
}

TEST_CASE("pooled bands hold still where a frame's median hops between two shades") {
  const std::vector<ShadedFrame> frames{{{20, 25, 35, 20, 0}}, {{20, 32, 30, 18, 0}}, {{18, 24, 38, 20, 0}}};
  CHECK(band(frames) == std::vector<Bands>(3, {1, 2, 3, 4}));
  const std::vector<Bands> plain = band(frames, Banding::frame_median);
  CHECK(plain[0] != plain[1]);
}

TEST_CASE("the largest shade is not made a highlight") {
  CHECK(band({{{0, 24, 29, 40, 7}}})[0] == Bands{1, 2, 3, 4});
  CHECK(band({{{11, 15, 25, 38, 11}}})[0] == Bands{1, 2, 3, 3, 4});
}

TEST_CASE("the darkest of five shades has a band, however little there is of it") {
  CHECK(band({{{12, 16, 28, 35, 9}}})[0] == Bands{1, 2, 3, 4, 4});
}

TEST_CASE("several light shades do not crowd the highlight") {
  CHECK(band({{{26, 26, 22, 21, 5}}})[0] == Bands{2, 3, 3, 4, 4});
  // Joining the first two would leave no shadow at all.
  CHECK(band({{{0, 52, 22, 21, 5}}})[0] == Bands{2, 3, 4, 4});
}

TEST_CASE("a shade has one band on two bodies that show different amounts of it") {
  const std::vector<ShadedFrame> slim{{{20, 32, 28, 20, 0}, 90}};
  const std::vector<ShadedFrame> broad{{{18, 26, 36, 20, 0}, 110}};
  REQUIRE(band(slim) != band(broad));
  CHECK(band(slim, Banding::pooled, broad) == band(broad, Banding::pooled, slim));
}

TEST_CASE("a body whose palette merged two shades has no say in another's bands") {
  const std::vector<ShadedFrame> whole{{{18, 26, 36, 20, 0}}};
  CHECK(band(whole, Banding::pooled, {{{0, 700, 200, 100, 0}}}) == band(whole));
}

TEST_CASE("an item with few shades uses the bands nearest to its own colour") {
  CHECK(band({{{0, 0, 100, 0, 0}}})[0] == Bands{3});
  CHECK(band({{{0, 30, 70, 0, 0}}})[0] == Bands{2, 3});
  CHECK(band({{{0, 0, 80, 20, 0}}})[0] == Bands{3, 4});
}

TEST_CASE("smooth shading, which has no valleys, still gets all four bands") {
  std::vector<Histogram> frames(1);
  for (int level = 170; level < 330; ++level) frames[0].add(level, 10);
  const Cuts cuts = body_cuts(frames, Banding::pooled)[0];
  CHECK((170 < cuts[0] && cuts[0] < cuts[1] && cuts[1] < cuts[2] && cuts[2] < 330));
}

}  // namespace
}  // namespace spritebake::characters
