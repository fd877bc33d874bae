#include "image/scale.hpp"

#include <algorithm>
#include <vector>

namespace spritebake {
namespace {

/// The weight of one source pixel in an output pixel, along one axis.
struct Tap {
  int source = 0;
  int weight = 0;
};

/// A weighted sum of premultiplied pixels.
/// A channel is at most 255 * 255 times the total weights of both axes, and each of those totals is at most 2^15.
struct WeightedSum {
  int64_t r = 0;
  int64_t g = 0;
  int64_t b = 0;
  int64_t a = 0;

  void add(const WeightedSum& other, int64_t weight) {
    r += other.r * weight;
    g += other.g * weight;
    b += other.b * weight;
    a += other.a * weight;
  }
};

/// Returns the box filter's taps for output pixel `index`.
/// Lengths are in units that make a source pixel `to` long, and an output pixel `from` long.
std::vector<Tap> area_taps(int index, int from, int to) {
  std::vector<Tap> taps;
  const int start = index * from;
  const int end = start + from;
  for (int source = start / to; source * to < end; ++source) {
    taps.push_back({source, std::min(end, (source + 1) * to) - std::max(start, source * to)});
  }
  return taps;
}

/// Returns the linear filter's taps for output pixel `index`. It clamps at the image's edge, so that tiles still meet.
std::vector<Tap> linear_taps(int index, int from, int to) {
  const int pixel = 2 * to;
  const int centre = std::max(0, (2 * index + 1) * from - to);
  const int source = centre / pixel;
  return {{source, pixel - centre % pixel}, {std::min(source + 1, from - 1), centre % pixel}};
}

struct AxisTaps {
  AxisTaps(int from, int to) : total(to > from ? 2 * to : from) {
    for (int i = 0; i < to; ++i) taps.push_back(to > from ? linear_taps(i, from, to) : area_taps(i, from, to));
  }

  /// The sum of the weights of each output pixel.
  int64_t total;
  std::vector<std::vector<Tap>> taps;
};

Rgba straight_average(const WeightedSum& sum, int64_t total) {
  const auto divide = [](int64_t part, int64_t whole) { return static_cast<uint8_t>((part + whole / 2) / whole); };
  const uint8_t alpha = divide(sum.a, total);
  return alpha == 0 ? clear_pixel : Rgba{divide(sum.r, sum.a), divide(sum.g, sum.a), divide(sum.b, sum.a), alpha};
}

Rgba plain_average(const WeightedSum& sum, int64_t total) {
  const auto divide = [&](int64_t part) { return static_cast<uint8_t>((part + total / 2) / total); };
  return {divide(sum.r), divide(sum.g), divide(sum.b), divide(sum.a)};
}

template <bool IsData>
void resample_smoothly(Image& out, const Image& image) {
  const AxisTaps across(image.width(), out.width());
  const AxisTaps down(image.height(), out.height());
  std::vector<WeightedSum> columns(static_cast<size_t>(image.width()));
  for (int y = 0; y < out.height(); ++y) {
    std::ranges::fill(columns, WeightedSum{});
    for (const Tap& tap : down.taps[static_cast<size_t>(y)]) {
      const std::span<const Rgba> row = image.row(tap.source);
      for (size_t x = 0; x < row.size(); ++x) {
        const auto [r, g, b, a] = row[x];
        columns[x].add({r, g, b, IsData ? a : 1}, IsData ? tap.weight : tap.weight * a);
      }
    }
    for (int x = 0; x < out.width(); ++x) {
      WeightedSum sum;
      for (const Tap& tap : across.taps[static_cast<size_t>(x)]) {
        sum.add(columns[static_cast<size_t>(tap.source)], tap.weight);
      }
      out.at(x, y) = (IsData ? plain_average : straight_average)(sum, across.total * down.total);
    }
  }
}

/// Returns the source pixel that contains the centre of output pixel `index`.
int under_centre(int index, int from, int to) { return (2 * index + 1) * from / (2 * to); }

void resample_nearest(Image& out, const Image& image) {
  for (int y = 0; y < out.height(); ++y) {
    const int row = under_centre(y, image.height(), out.height());
    for (int x = 0; x < out.width(); ++x) out.at(x, y) = image.at(under_centre(x, image.width(), out.width()), row);
  }
}

}  // namespace

Image resampled(const Image& image, Size size, ScaleFilter filter) {
  Image out = Image::uninitialised(size);
  if (filter == ScaleFilter::smooth) {
    resample_smoothly<false>(out, image);
  } else if (filter == ScaleFilter::smooth_data) {
    resample_smoothly<true>(out, image);
  } else {
    resample_nearest(out, image);
  }
  return out;
}

Image resampled_under(const Image& coverage, const Image& data, Size size) {
  // The smooth filter weights three channels by the fourth, so the data's alpha takes a second pass.
  const auto weighted = [&](auto channels) {
    Image image = Image::uninitialised(data.size());
    std::ranges::transform(data.pixels(), coverage.pixels(), image.pixels().begin(), channels);
    return resampled(image, size, ScaleFilter::smooth);
  };
  const Image colors = weighted([](Rgba value, Rgba cover) { return Rgba{value.r, value.g, value.b, cover.a}; });
  const Image alphas = weighted([](Rgba value, Rgba cover) { return Rgba{value.a, 0, 0, cover.a}; });
  Image out = resampled(data, size, ScaleFilter::smooth_data);
  for (size_t i = 0; i < out.pixels().size(); ++i) {
    const Rgba color = colors.pixels()[i];
    if (color.a > 0) out.pixels()[i] = {color.r, color.g, color.b, alphas.pixels()[i].r};
  }
  return out;
}

Size least_visible_size(const Patch& image, Size size, ScaleFilter filter) {
  // With smoothing, the source pixel under an output pixel's centre has a weight of at least a quarter.
  // So an alpha of 2 still rounds to a visible pixel.
  const int least_alpha = filter == ScaleFilter::nearest ? 1 : 2;
  Rect box;
  for (int y = 0; y < image.pixels.height(); ++y) {
    for (int x = 0; x < image.pixels.width(); ++x) {
      if (image.pixels.at(x, y).a >= least_alpha) box = unite(box, Rect{x, y, 1, 1}.moved(image.offset));
    }
  }
  const auto length = [](int first, int end, int from, int to) {
    int count = 0;
    for (int i = 0; i < to; ++i) count += under_centre(i, from, to) >= first && under_centre(i, from, to) < end ? 1 : 0;
    return count;
  };
  return {length(box.x, box.right(), image.size.w, size.w), length(box.y, box.bottom(), image.size.h, size.h)};
}

}  // namespace spritebake
