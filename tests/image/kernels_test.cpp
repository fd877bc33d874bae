// Each kernel, on each SIMD target, against the arithmetic that its header states.
#include <algorithm>
#include <functional>
#include <random>

#include "image/blend.hpp"
#include "image/image.hpp"
#include "image/patch.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {
namespace {

void on_every_target(const std::function<void()>& test) {
  for (const std::string& target : simd_targets()) {
    INFO(target);
    use_simd_target(target);
    test();
  }
  use_simd_target("");
}

template <class Channel>
Rgba each_color(Rgba d, Rgba s, int alpha, Channel channel) {
  const auto byte = [](int value) { return static_cast<uint8_t>(value); };
  return {byte(channel(d.r, s.r)), byte(channel(d.g, s.g)), byte(channel(d.b, s.b)), byte(alpha)};
}

int pygame_product(int d, int s) { return (d * s + 255) >> 8; }
int exact_product(int d, int s) { return (d * s + 127) / 255; }
auto faded(int weight) {
  return [=](int d, int s) { return pygame_product(d, 255 - (255 - s) * weight / 255); };
}

Rgba expected_blend(Rgba d, Rgba s, Blend mode, int opacity) {
  switch (mode) {
    case Blend::replace: return s.a > 0 ? s : d;
    case Blend::pygame_mask: return each_color(d, s, pygame_product(d.a, s.a), pygame_product);
    case Blend::pygame_multiply: return each_color(d, s, d.a, pygame_product);
    case Blend::pygame_add: return each_color(d, s, d.a, [](int a, int b) { return std::min(a + b, 255); });
    case Blend::pygame_subtract: return each_color(d, s, d.a, [](int a, int b) { return std::max(a - b, 0); });
    case Blend::pygame_min: return each_color(d, s, std::min(d.a, s.a), [](int a, int b) { return std::min(a, b); });
    case Blend::faded_mask: return each_color(d, s, faded(opacity)(d.a, s.a), faded(opacity));
    case Blend::weighted_multiply: return each_color(d, s, d.a, faded(s.a * opacity / 255));
    default: break;
  }
  const int sa = s.a * opacity / 255;
  return each_color(d, s, sa + d.a - sa * d.a / 255,
                    [&](int dc, int sc) { return d.a == 0 ? sc : dc + (((sc - dc) * sa + sc) >> 8); });
}

}  // namespace

TEST_CASE("blends follow their arithmetic") {
  std::mt19937 random(1);
  const Image below = random_image({4099, 1}, random);
  Image above = random_image(below.size(), random);
  for (Rgba& pixel : above.run(100, 0, 500)) pixel.a = 0;  // whole vectors of it take a shorter way
  on_every_target([&] {
    for (const Blend mode :
         {Blend::replace, Blend::pygame_over, Blend::pygame_mask, Blend::pygame_multiply, Blend::pygame_add,
          Blend::pygame_subtract, Blend::pygame_min, Blend::faded_mask, Blend::weighted_multiply}) {
      for (const int opacity : {0, 84, 255}) {
        Image wanted = below;
        for (int x = 0; x < below.width(); ++x)
          wanted.at(x, 0) = expected_blend(below.at(x, 0), above.at(x, 0), mode, opacity);
        Image got = below;
        blend_pixels(got.pixels(), above.pixels(), mode, static_cast<uint8_t>(opacity));
        INFO("mode " << static_cast<int>(mode) << ", opacity " << opacity);
        CHECK(got == wanted);
      }
    }
  });
}

TEST_CASE("a mode that is said to ignore a clear source does, and no other") {
  std::mt19937 random(4);
  const Image below = random_image({257, 1}, random);
  const Image clear(below.size());
  for (int mode = 0; mode <= static_cast<int>(Blend::erase); ++mode) {
    Image got = below;
    blend_pixels(got.pixels(), clear.pixels(), static_cast<Blend>(mode), 255);
    INFO("mode " << mode);
    CHECK((got == below) == ignores_clear_source(static_cast<Blend>(mode)));
  }
}

TEST_CASE("tints follow their arithmetic") {
  std::mt19937 random(2);
  const Image source = random_image({1021, 1}, random);
  const Rgba color{255, 128, 3, 200};
  on_every_target([&] {
    for (const Rounding rounding : {Rounding::pygame, Rounding::exact}) {
      const auto product = rounding == Rounding::pygame ? pygame_product : exact_product;
      Image wanted = source;
      for (Rgba& pixel : wanted.pixels()) pixel = each_color(pixel, color, product(pixel.a, color.a), product);
      Image got(source.size());
      tint_pixels(got.pixels(), source.pixels(), color, rounding);
      CHECK(got == wanted);
    }
  });
}

TEST_CASE("trimming finds the visible box, however faint, and clears hidden colour") {
  on_every_target([] {
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
      const auto below = [&](int bound) { return static_cast<int>(random() % static_cast<unsigned>(bound)); };
      Image image({1 + below(70), 1 + below(9)}, {9, 9, 9, 0});
      Rect wanted;
      for (int dots = below(4); dots > 0; --dots) {
        const Rect dot{below(image.width()), below(image.height()), 1, 1};
        image.at(dot.x, dot.y).a = 1;
        wanted = unite(wanted, dot);
      }
      const Patch patch = trim(image, rect_of(image.size()));
      REQUIRE(patch.box() == wanted);
      REQUIRE(expand(patch) == without_hidden(image));
    }
  });
}

}  // namespace spritebake
