#include "image/edges.hpp"

#include <algorithm>
#include <vector>

namespace spritebake {
namespace {

enum class Bled : uint8_t { no, next, yes, outside };

/// Bleeds colours outward, one ring of pixels at a time. Each ring reads only pixels that were coloured before it.
/// The grid of states has a one-pixel border, so that every pixel has eight neighbours in it.
class Bleeder {
 public:
  explicit Bleeder(Image& image)
      : image_(image), states_(Size{image.width() + 2, image.height() + 2}.count(), Bled::outside) {
    for (int y = 0; y < image.height(); ++y) {
      std::ranges::transform(image.row(y), &state({0, y}),
                             [](Rgba pixel) { return pixel.a > 0 ? Bled::yes : Bled::no; });
    }
  }

  void run(int reach) {
    std::vector<Point> ring = first_ring();
    for (int step = 0; step < reach && !ring.empty(); ++step) {
      for (const Point at : ring) image_.at(at.x, at.y) = mean_around(at);
      for (const Point at : ring) state(at) = Bled::yes;
      ring = ring_after(ring);
    }
  }

 private:
  Bled& state(Point at) { return states_[Size{image_.width() + 2, at.y + 1}.count() + static_cast<size_t>(at.x + 1)]; }

  template <class Visit>
  void around(Point at, Bled wanted, Visit visit) {
    for (int y = at.y - 1; y <= at.y + 1; ++y) {
      const Bled* row = &state({at.x, y});
      for (int dx = -1; dx <= 1; ++dx) {
        if (row[dx] == wanted) visit(Point{at.x + dx, y});
      }
    }
  }

  std::vector<Point> first_ring() {
    std::vector<Point> ring;
    for (int y = 0; y < image_.height(); ++y) {
      for (int x = 0; x < image_.width(); ++x) {
        if (state({x, y}) != Bled::no) continue;
        int visible = 0;
        around({x, y}, Bled::yes, [&](Point) { ++visible; });
        if (visible > 0) state(ring.emplace_back(Point{x, y})) = Bled::next;
      }
    }
    return ring;
  }

  std::vector<Point> ring_after(std::span<const Point> ring) {
    std::vector<Point> next;
    next.reserve(ring.size());
    for (const Point at : ring) around(at, Bled::no, [&](Point near) { state(next.emplace_back(near)) = Bled::next; });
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

Image upside_down(const Image& image) {
  return resampled_by(image.size(), image, [&](int x, int y) { return Point{x, image.height() - 1 - y}; });
}

Image extruded(const Image& image, int width) {
  return resampled_by({image.width() + 2 * width, image.height() + 2 * width}, image, [&](int x, int y) {
    return Point{std::clamp(x - width, 0, image.width() - 1), std::clamp(y - width, 0, image.height() - 1)};
  });
}

void bleed_colors(Image& image, int reach) { Bleeder(image).run(reach); }

void premultiply_pixels(std::span<Rgba> pixels) {
  for (Rgba& pixel : pixels) {
    const auto scaled = [alpha = pixel.a](int channel) { return static_cast<uint8_t>((channel * alpha + 127) / 255); };
    pixel = {scaled(pixel.r), scaled(pixel.g), scaled(pixel.b), pixel.a};
  }
}

Image with_straight_alpha(Image image) {
  for (Rgba& pixel : image.pixels()) {
    const auto straight = [alpha = std::max<int>(pixel.a, 1)](int channel) {
      return static_cast<uint8_t>(std::min(255, (channel * 255 + alpha / 2) / alpha));
    };
    pixel = {straight(pixel.r), straight(pixel.g), straight(pixel.b), pixel.a};
  }
  return image;
}

}  // namespace spritebake
