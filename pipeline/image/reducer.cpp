#include "image/reducer.hpp"

#include <algorithm>
#include <bit>

#include "image/quantiser.hpp"

namespace spritebake {
namespace {

constexpr int known_bits = 16;
/// On a page with more pixels than this, the histogram samples only some of the rows.
constexpr uint64_t most_pixels_counted = 1 << 20;

Tone hidden_tone(Rgba color) { return tone_of({color.r, color.g, color.b, 255}, true); }

Rgba color_of_tone(const Tone& tone, bool is_premultiplied) {
  const int alpha = (tone[3] + tone_steps / 2) / tone_steps;
  const int whole = std::max(tone_steps * (is_premultiplied ? 255 : alpha), 1);
  const auto channel = [&](size_t i) {
    return static_cast<uint8_t>(std::min((tone[i] * 255 + whole / 2) / whole, is_premultiplied ? alpha : 255));
  };
  return alpha == 0 ? clear_pixel : Rgba{channel(0), channel(1), channel(2), static_cast<uint8_t>(alpha)};
}

/// The 8x8 Bayer matrix, with values from 0 to 63. Its pattern repeats, so it deflates better than noise does.
constexpr auto bayer = [] {
  std::array<uint8_t, 64> matrix{};
  for (unsigned i = 0; i < matrix.size(); ++i) {
    const unsigned y = i / 8;
    for (unsigned bit = 0; bit < 3; ++bit)
      matrix[i] = static_cast<uint8_t>(matrix[i] * 4U + ((i ^ y) >> bit & 1) * 2 + (y >> bit & 1));
  }
  return matrix;
}();

/// Whether a pixel is similar to its four neighbours.
/// Only such pixels are dithered, since dithering makes edges ragged.
bool is_smooth(const Image& image, int x, int y) {
  constexpr int most_apart = 24;
  const Rgba own = image.at(x, y);
  return std::ranges::all_of(std::array<Point, 4>{{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}}, [&](Point at) {
    const Rgba other = image.contains(at.x, at.y) ? image.at(at.x, at.y) : own;
    return std::max({std::abs(own.r - other.r), std::abs(own.g - other.g), std::abs(own.b - other.b),
                     std::abs(own.a - other.a)}) <= most_apart;
  });
}

struct PageColors {
  Histogram visible;
  std::optional<Histogram> hidden;
  bool has_clear = false;
  /// One opaque pixel of the page, if it has any. It is found separately, since the sampled rows may miss all of them.
  std::optional<Rgba> opaque;
};

/// Builds the page's histograms. Every row of a small image is counted, so that sampling cannot miss its colours.
PageColors count_colors(std::span<const Image* const> images, const ReducerOptions& options) {
  PageColors counts{.has_clear = options.has_gaps};
  uint64_t area = 0;
  for (const Image* image : images) area += image->size().area();
  const auto page_step = static_cast<int>(area / most_pixels_counted + 1);
  for (const Image* image : images) {
    const std::span<const Rgba> pixels = image->pixels();
    counts.has_clear = counts.has_clear || std::ranges::find(pixels, 0, &Rgba::a) != pixels.end();
    if (const auto found = counts.opaque ? pixels.end() : std::ranges::find(pixels, 255, &Rgba::a);
        found != pixels.end())
      counts.opaque = *found;
    const int step = std::clamp(image->height() / 8, 1, page_step);
    for (int y = step / 2; y < image->height(); y += step) {
      const std::span<const Rgba> row = image->row(y);
      for (size_t x = 0, end = 0; x < row.size(); x = end) {
        const auto bits = std::bit_cast<uint32_t>(row[x]);
        while (end < row.size() && std::bit_cast<uint32_t>(row[end]) == bits) ++end;
        const int64_t count = static_cast<int64_t>(end - x) * step;
        if (row[x].a > 0) {
          counts.visible.add(tone_of(row[x], options.is_premultiplied), count);
        } else if (bits != 0) {
          (counts.hidden ? *counts.hidden : counts.hidden.emplace()).add(hidden_tone(row[x]), count);
        }
      }
    }
  }
  if (counts.opaque) counts.visible.add(tone_of(*counts.opaque, true), 1);
  return counts;
}

}  // namespace

Reducer::Reducer(std::span<const Image* const> images, const ReducerOptions& options)
    : options_(options), known_(size_t{1} << known_bits) {
  const PageColors counts = count_colors(images, options);
  // Bled colours get few entries. Texture filtering mixes only a little of them into an edge, so a rough match will do.
  const size_t bled = counts.hidden ? options.colors / 12 : 0;
  for (const Tone& tone : choose_tones(counts.visible, options.colors - bled - (counts.has_clear ? 1 : 0),
                                       counts.has_clear, options.rounds))
    colors_.push_back(color_of_tone(tone, options.is_premultiplied));
  // Sort the colours, so that the winner of a tie depends only on the set of colours.
  std::ranges::sort(colors_);
  colors_.erase(std::unique(colors_.begin(), colors_.end()), colors_.end());
  if (counts.has_clear) colors_.push_back(clear_pixel);
  for (const Rgba color : colors_) tones_.push_back(tone_of(color, options.is_premultiplied));
  visible_.emplace(tones_);
  std::vector<Tone> hidden = {hidden_tone(clear_pixel)};
  for (const Tone& tone : bled > 0 ? choose_tones(*counts.hidden, bled, false, 2) : std::vector<Tone>())
    colors_.emplace_back(color_of_tone(tone, true)).a = 0;
  const std::span<Rgba> own = std::span(colors_).subspan(tones_.size());
  std::ranges::sort(own);
  std::ranges::transform(own, std::back_inserter(hidden), hidden_tone);
  hidden_.emplace(hidden);
}

std::vector<Rgba> Reducer::palette() const {
  std::vector<Rgba> distinct = colors_;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

Reducer::Mix Reducer::find_mix(Rgba color) const {
  Mix mix;
  const Tone tone = color.a == 0 ? hidden_tone(color) : tone_of(color, options_.is_premultiplied);
  (color.a == 0 ? hidden_ : visible_)->find({&tone, 1}, {&mix.first, 1});
  if (color.a == 0) mix.first = static_cast<uint8_t>(mix.first + tones_.size() - 1);
  if (color.a == 0 || !options_.dithers) return mix;

  // Look for a second entry to dither with. The candidates lie on the far side of the colour from its nearest entry.
  const Tone& first = tones_[mix.first];
  std::array<Tone, 3> beyond;
  std::array<uint8_t, 3> partners{};
  for (size_t n = 0; n < beyond.size(); ++n) {
    for (size_t i = 0; i < tone.size(); ++i)
      beyond[n][i] =
          static_cast<int16_t>(std::clamp(tone[i] + (tone[i] - first[i]) * (1 << 2 * n), 0, int{opaque_tone}));
  }
  visible_->find(beyond, partners);
  int64_t best_gain = 0;
  for (const uint8_t partner : partners) {
    const int64_t span = squared_distance(tones_[partner], first);
    int64_t along = 0;
    for (size_t i = 0; i < tone.size(); ++i) along += int64_t{tone[i] - first[i]} * (tones_[partner][i] - first[i]);
    if (along <= 0) continue;
    // Dithering lowers the error of the average colour, but adds noise. The noise is weighted by one eighth.
    const int64_t share = std::min<int64_t>((64 * along + span / 2) / span, 32);
    const int64_t gain = 8 * share * (128 * along - share * span) - share * (64 - share) * span;
    if (gain <= best_gain) continue;
    best_gain = gain;
    mix.second = partner;
    mix.share = static_cast<uint8_t>(share);
  }
  return mix;
}

Image Reducer::reduced(const Image& image, const DitherGrid& grid) const {
  Image result = Image::uninitialised(image.size());
  // These local copies spare the compiler from reloading the members after each pixel is stored.
  const std::span known(known_);
  const std::span colors(colors_);
  const Point across = grid.across;
  const bool dithers = options_.dithers;
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> row = image.row(y);
    const std::span<Rgba> out = result.row(y);
    Point at{grid.origin.x + y * grid.down.x, grid.origin.y + y * grid.down.y};
    for (size_t x = 0; x < row.size(); ++x, at.x += across.x, at.y += across.y) {
      const auto bits = std::bit_cast<uint32_t>(row[x]);
      std::atomic<uint64_t>& slot = known[bits * 0x9E3779B1U >> (32 - known_bits)];
      uint64_t entry = slot.load(std::memory_order_relaxed);
      if (entry >> 32 != bits || entry == 0) [[unlikely]] {
        entry = uint64_t{bits} << 32 | std::bit_cast<uint32_t>(find_mix(row[x]));
        slot.store(entry, std::memory_order_relaxed);
      }
      const auto mix = std::bit_cast<Mix>(static_cast<uint32_t>(entry));
      const bool takes_second = dithers &&
                                bayer[static_cast<size_t>(at.y & 7) * 8 + static_cast<size_t>(at.x & 7)] < mix.share &&
                                is_smooth(image, static_cast<int>(x), y);
      out[x] = colors[takes_second ? mix.second : mix.first];
    }
  }
  return result;
}

ImageError error_between(const Image& a, const Image& b, bool is_premultiplied) {
  ImageError error;
  for (size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba one = a.pixels()[i];
    const Rgba other = b.pixels()[i];
    if (one.a == 0 && other.a == 0) continue;
    error.squares +=
        static_cast<uint64_t>(squared_distance(tone_of(one, is_premultiplied), tone_of(other, is_premultiplied)));
    ++error.pixels;
  }
  error.squares /= uint64_t{tone_steps} * tone_steps;
  return error;
}

}  // namespace spritebake
