#include "extraction/steady.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

/// How far a walk moves the head, in pixels.
constexpr int most_bob = 2;
/// Two frames are twins if their shapes overlap by this percentage. A swinging sleeve changes more than that.
constexpr int twin_overlap = 96;
/// So are two whose shades overlap by this percentage, as when one has lost its leather to the skin under it.
constexpr int twin_shade_overlap = 99;
/// Fewer cannot outvote anyone.
constexpr size_t least_voters = 3;
/// A frame has lost a band if the usual frame has this many times as much of it.
constexpr int lost_band_ratio = 4;

/// A frame, with what is asked of it more than once.
struct Figure {
  const ItemFrame* frame;
  Points shape;
  /// Pixels in each band; index 0 counts the fixed ones.
  std::array<int, band_count + 1> in_band{};
};

/// A frame of the same direction, laid over the one being steadied.
struct Peer {
  const Figure* figure;
  Point offset;
  bool is_twin;

  Mark at(Point p) const { return figure->frame->get(p + offset); }
};

Figure figure_of(const ItemFrame& frame) {
  Figure figure{&frame, marked_points(frame)};
  for (const Point p : figure.shape) ++figure.in_band[frame[p].band];
  return figure;
}

int shade_overlap(const Figure& own, const Figure& other, Point offset) {
  const ptrdiff_t both = std::ranges::count_if(
      own.shape, [&](Point p) { return (*own.frame)[p].is_shade() && other.frame->get(p + offset).is_shade(); });
  const ptrdiff_t either = std::ssize(own.shape) - own.in_band[0] + std::ssize(other.shape) - other.in_band[0] - both;
  return static_cast<int>(100 * both / std::max<ptrdiff_t>(either, 1));
}

Peer lay_over(const Figure& own, const Figure& other, const Points& offsets) {
  const Points& shape = own.shape;
  Point best;
  ptrdiff_t least_missed = std::ssize(shape);
  for (const Point offset : offsets) {
    ptrdiff_t missed = 0;
    for (auto p = shape.begin(); p != shape.end() && missed < least_missed; ++p) {
      missed += other.frame->get(*p + offset).is_empty() ? 1 : 0;
    }
    if (missed >= least_missed) continue;
    best = offset;
    least_missed = missed;
  }
  const ptrdiff_t either = std::max<ptrdiff_t>(std::ssize(other.shape) + least_missed, 1);
  const bool same_shape = 100 * (std::ssize(shape) - least_missed) >= twin_overlap * either;
  return {&other, best, same_shape || shade_overlap(own, other, best) >= twin_shade_overlap};
}

/// What most of the twins have at `p`, or `own` if they have no majority.
Mark vote(Mark own, Point p, std::span<const Peer> twins) {
  std::array<size_t, band_count + 1> up_to_band{};
  std::vector<Rgba> colors;
  for (const Peer& twin : twins) {
    const Mark mark = twin.at(p);
    if (mark.is_fixed()) colors.push_back(mark.fixed);
    for (size_t band = mark.band; mark.is_shade() && band <= band_count; ++band) ++up_to_band[band];
  }
  const size_t shades = up_to_band.back();
  const auto is_majority = [&](size_t votes) { return 2 * votes > twins.size(); };
  if (is_majority(shades)) {
    const auto median_band = std::ranges::upper_bound(up_to_band, shades / 2) - up_to_band.begin();
    return {.band = static_cast<uint8_t>(median_band)};
  }
  if (is_majority(colors.size())) return {.fixed = typical_color(colors)};
  return is_majority(twins.size() - shades - colors.size()) ? Mark{} : own;
}

ItemFrame agree_with_twins(const Figure& own, std::span<const Peer> twins) {
  ItemFrame agreed = *own.frame;
  Grid<uint8_t> voted(agreed.size());
  for (const Peer& twin : twins) {
    for (const Point theirs : twin.figure->shape) {
      const Point p = theirs - twin.offset;
      if (voted.contains(p) && std::exchange(voted[p], 1) == 0) agreed[p] = vote(agreed[p], p, twins);
    }
  }
  return agreed;
}

ItemFrame restore_lost_bands(const Figure& own, std::span<const Peer> peers) {
  ItemFrame restored = *own.frame;
  for (uint8_t band = 1; band <= band_count; ++band) {
    std::vector<Peer> richer;
    std::ranges::copy_if(peers, std::back_inserter(richer), [&](const Peer& peer) {
      return peer.figure->in_band[band] > lost_band_ratio * own.in_band[band];
    });
    if (richer.size() < least_voters - 1) continue;
    for (const Point p : own.shape) {
      const Mark mark = (*own.frame)[p];
      if (!mark.is_shade() || std::abs(mark.band - band) != 1) continue;
      const auto votes = std::ranges::count_if(richer, [&](const Peer& peer) { return peer.at(p).band == band; });
      if (2 * votes > std::ssize(richer)) restored[p].band = band;
    }
  }
  return restored;
}

}  // namespace

std::vector<ItemFrame> steadied(std::span<const ItemFrame> frames, std::span<const Pose> poses) {
  std::vector<Figure> figures(frames.size());
  std::ranges::transform(frames, figures.begin(), figure_of);
  const Points offsets = offsets_within(most_bob);

  std::vector<ItemFrame> steady;
  for (size_t i = 0; i < frames.size(); ++i) {
    std::vector<Peer> peers;
    std::vector<Peer> twins;
    for (size_t j = 0; j < frames.size(); ++j) {
      if (poses[j].direction != poses[i].direction) continue;
      peers.push_back(lay_over(figures[i], figures[j], offsets));
      if (peers.back().is_twin) twins.push_back(peers.back());
    }
    steady.push_back(twins.size() >= least_voters ? agree_with_twins(figures[i], twins)
                                                  : restore_lost_bands(figures[i], peers));
  }
  return steady;
}

namespace {

/// Levels. Colours this near are one shade with noise, even within a frame.
constexpr int same_shade = 12;
/// How far a colour strays between frames: this many levels, and this percentage of its luma.
constexpr int stray_levels = 24;
constexpr int stray_percent = 20;

/// A colour, or a cloud of them, and the frames that show it.
struct Cloud {
  Rgba color = clear_pixel;
  int pixels = 0;
  std::vector<bool> in_frame;

  bool can_take(const Cloud& other) const {
    const int apart = distance(color, other.color);
    if (color.a != other.color.a || apart > stray_levels + luma(color) * stray_percent / 100) return false;
    for (size_t i = 0; i < in_frame.size() && apart > same_shade; ++i) {
      if (in_frame[i] && other.in_frame[i]) return false;
    }
    return true;
  }
};

std::vector<Cloud> colors_by_use(std::span<const ItemFrame> frames, std::span<const Points> fixed) {
  std::map<Rgba, Cloud> uses;
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : fixed[i]) {
      Cloud& use = uses[frames[i][p].fixed];
      use.color = frames[i][p].fixed;
      ++use.pixels;
      use.in_frame.resize(frames.size());
      use.in_frame[i] = true;
    }
  }
  std::vector<Cloud> colors;
  colors.reserve(uses.size());
  for (auto& [color, use] : uses) colors.push_back(std::move(use));
  std::ranges::stable_sort(colors, std::greater{}, &Cloud::pixels);
  return colors;
}

}  // namespace

void unify_fixed_colors(std::span<ItemFrame> frames) {
  std::vector<Points> fixed;
  for (const ItemFrame& frame : frames) {
    fixed.push_back(where(marked_points(frame), [&](Point p) { return frame[p].is_fixed(); }));
  }

  std::vector<Cloud> clouds;
  std::map<Rgba, Rgba> unified;
  for (const Cloud& use : colors_by_use(frames, fixed)) {
    Cloud* home = nullptr;
    for (Cloud& cloud : clouds) {
      const bool is_nearer =
          home == nullptr || squared_distance(cloud.color, use.color) < squared_distance(home->color, use.color);
      if (is_nearer && cloud.can_take(use)) home = &cloud;
    }
    if (home == nullptr) home = &clouds.emplace_back(use);
    for (size_t i = 0; i < frames.size(); ++i) home->in_frame[i] = home->in_frame[i] || use.in_frame[i];
    unified[use.color] = home->color;
  }

  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : fixed[i]) frames[i][p].fixed = unified.at(frames[i][p].fixed);
  }
}

}  // namespace spritebake::extraction
