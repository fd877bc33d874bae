#include "image/edges.hpp"

#include <algorithm>
#include <vector>

namespace spritebake {
namespace {

enum class Bled : uint8_t { no, next, yes };

/// Bleeds outward in rings, each of which reads only the rings before it.
class Bleeder {
 public:
  explicit Bleeder(Image& image) : image_(image), states_(image.size().area()) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        if (image.at(x, y).a > 0) ring_.push_back({x, y});
      }
    }
  }

  void run() {
    while (!ring_.empty()) {
      for (const Point at : ring_) state(at) = Bled::yes;
      ring_ = next_ring();
      for (const Point at : ring_) image_.at(at.x, at.y) = mean_around(at);
    }
  }

 private:
  Bled& state(Point at) { return states_[Size{image_.width(), at.y}.area() + static_cast<size_t>(at.x)]; }

  template <class Visit>
  void around(Point at, Bled wanted, Visit visit) {
    for (int y = at.y - 1; y <= at.y + 1; ++y) {
      for (int x = at.x - 1; x <= at.x + 1; ++x) {
        if (image_.contains(x, y) && state({x, y}) == wanted) visit(Point{x, y});
      }
    }
  }

  std::vector<Point> next_ring() {
    std::vector<Point> next;
    for (const Point at : ring_) around(at, Bled::no, [&](Point near) { state(next.emplace_back(near)) = Bled::next; });
    return next;
  }

  Rgba mean_around(Point at) {
    int red = 0;
    int green = 0;
    int blue = 0;
    int count = 0;
    around(at, Bled::yes, [&](Point near) {
      const Rgba pixel = image_.at(near.x, near.y);
      red += pixel.r;
      green += pixel.g;
      blue += pixel.b;
      ++count;
    });
    const auto mean = [&](int sum) { return static_cast<uint8_t>((sum + count / 2) / count); };
    return {mean(red), mean(green), mean(blue), 0};
  }

  Image& image_;
  std::vector<Bled> states_;
  std::vector<Point> ring_;
};

template <class From>
Image resampled_by(Size size, const Image& image, From from) {
  Image out = Image::uninitialised(size);
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      const Point source = from(x, y);
      out.at(x, y) = image.at(source.x, source.y);
    }
  }
  return out;
}

}  // namespace

Image turned_clockwise(const Image& image) {
  return resampled_by({image.height(), image.width()}, image, [&](int x, int y) {
    return Point{y, image.height() - 1 - x};
  });
}

Image turned_anticlockwise(const Image& image) {
  return resampled_by({image.height(), image.width()}, image, [&](int x, int y) {
    return Point{image.width() - 1 - y, x};
  });
}

Image extruded(const Image& image, int width) {
  return resampled_by({image.width() + 2 * width, image.height() + 2 * width}, image, [&](int x, int y) {
    return Point{std::clamp(x - width, 0, image.width() - 1), std::clamp(y - width, 0, image.height() - 1)};
  });
}

void bleed_colors(Image& image) { Bleeder(image).run(); }

void premultiply_pixels(std::span<Rgba> pixels) {
  for (Rgba& pixel : pixels) {
    const auto scaled = [alpha = pixel.a](int channel) { return static_cast<uint8_t>((channel * alpha + 127) / 255); };
    pixel = {scaled(pixel.r), scaled(pixel.g), scaled(pixel.b), pixel.a};
  }
}

}  // namespace spritebake
