// Fits one BC7 line to some pixels of a block: its two ends, and each pixel's index. Highway includes this once for
// each target, hence the toggling guard.
//
// Each lane of a vector works on another block and never looks at its neighbours, so the vector's width does not show
// in the result. The first indices come from the pixels' main axis. Then each round finds the ends by least squares,
// rounds them to what the mode can hold, and picks the indices again.
#if defined(SPRITEBAKE_BC7_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPRITEBAKE_BC7_LINES_INL
#undef SPRITEBAKE_BC7_LINES_INL
#else
#define SPRITEBAKE_BC7_LINES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <climits>

#include "codecs/bc7.hpp"
#include "codecs/bc7_block.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::bc7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<int32_t>;
/// One number for each of several blocks.
using Ints = hn::Vec<Tag>;
using Flags = hn::Mask<Tag>;
constexpr size_t lanes = hn::MaxLanes(Tag());

HWY_INLINE Ints all(int value) { return hn::Set(Tag(), value); }

/// The first `bits` binary places of part / whole, by long division. It is 0 below 0, and all ones from 1 on.
/// `whole` is from 1 to 2^30.
HWY_INLINE Ints fraction(Ints part, Ints whole, int bits) {
  Ints rest = hn::Min(hn::Max(part, all(0)), whole);
  Ints quotient = all(0);
  for (int i = 0; i < bits; ++i) {
    rest += rest;
    const Flags is_short = rest < whole;
    rest = hn::IfThenElse(is_short, rest, rest - whole);
    quotient = quotient + quotient + hn::VecFromMask(Tag(), is_short);
  }
  return quotient + all((1 << bits) - 1);
}

/// The same from -1 to 1.
HWY_INLINE Ints signed_fraction(Ints part, Ints whole, int bits) {
  const Ints size = fraction(hn::Abs(part), whole, bits);
  return hn::IfThenElse(part < all(0), hn::Neg(size), size);
}

/// The pixels of as many blocks as a vector has lanes.
struct Batch {
  /// By channel and pixel.
  Ints values[4][block_pixels];
  /// How much an error in each pixel shows, in sixteenths: first in its colour, then in its alpha.
  Ints visibility[2][block_pixels];
  Flags is_opaque;
  AlphaMeaning alpha;
};

/// What a mode allows a line.
struct LineShape {
  /// Of each channel of an end, without the parity bit.
  int color_bits;
  int alpha_bits;
  ParityBits parity;
  int index_bits;
};

struct Line {
  /// The sum of the squared errors, where an error of 1 in one channel of an opaque pixel counts 64.
  Ints error;
  /// As in `Block`, with 0 for the channels and pixels that the line does not cover.
  Ints ends[2];
  /// The first eight pixels, then the last.
  Ints indices[2];
};

/// A line through `Colors` of the three colour channels and, if `Alphas` is 1, through alpha.
template <size_t Colors, size_t Alphas>
class LineFitter {
 public:
  static constexpr size_t count = Colors + Alphas;

  /// `channels` has alpha last. `members` has all bits set for each pixel that the line covers.
  HWY_INLINE LineFitter(const Batch& batch, std::array<size_t, count> channels, const Ints* members, LineShape shape)
      : batch_(batch), channels_(channels), members_(members), shape_(shape) {}

  HWY_NOINLINE Line fit(int rounds) {
    weigh();
    guess_indices();
    Line best{all(INT_MAX), {all(0), all(0)}, {all(0), all(0)}};
    for (int round = 0; round < rounds; ++round) {
      solve_ends();
      round_ends();
      const Line line = pick_indices();
      const Flags is_better = line.error < best.error;
      best.error = hn::Min(line.error, best.error);
      for (size_t i = 0; i < 2; ++i) {
        best.ends[i] = hn::IfThenElse(is_better, line.ends[i], best.ends[i]);
        best.indices[i] = hn::IfThenElse(is_better, line.indices[i], best.indices[i]);
      }
    }
    return best;
  }

 private:
  // The colours share one set of weights, and alpha has another.
  static constexpr size_t first_set = Colors > 0 ? 0 : 1;
  static constexpr size_t end_set = 1 + Alphas;
  static constexpr size_t set_of(size_t channel) { return channel < Colors ? 0 : 1; }

  HWY_INLINE Ints value(size_t channel, size_t pixel) const { return batch_.values[channels_[channel]][pixel]; }
  HWY_INLINE Flags is_clear(size_t pixel) const { return batch_.values[3][pixel] == all(0); }
  /// Whether the channel must be 0 in a clear pixel. Such a pixel takes index 0, and the channel's first end is 0.
  HWY_INLINE bool guards(size_t channel) const {
    return channel >= Colors || batch_.alpha == AlphaMeaning::premultiplied;
  }
  HWY_INLINE Ints position_of(Ints index) const {
    return hn::ShiftRight<8>(index * all(weight_step(shape_.index_bits)) + all(128));
  }
  /// The index that is nearest to part / whole of the way.
  HWY_INLINE Ints index_at(Ints part, Ints whole) const {
    const int bits = shape_.index_bits;
    return fraction(hn::ShiftLeftSame(part, bits) - part + hn::ShiftRight<1>(whole),
                    hn::ShiftLeftSame(hn::Max(whole, all(1)), bits), bits);
  }

  HWY_INLINE void weigh() {
    Ints clear = all(0);
    for (Ints& total : total_weights_) total = all(0);
    for (Ints& sum : sums_) sum = all(0);
    for (size_t i = 0; i < block_pixels; ++i) {
      clear = hn::Or(clear, hn::IfThenElseZero(is_clear(i), members_[i]));
      for (size_t set = first_set; set < end_set; ++set) {
        const Ints root = batch_.visibility[set][i];
        weights_[set][i] = hn::And(hn::ShiftRight<2>(root * root + all(2)), members_[i]);
        total_weights_[set] += weights_[set][i];
      }
      for (size_t c = 0; c < count; ++c) sums_[c] += weights_[set_of(c)][i] * value(c, i);
    }
    has_clear_ = clear < all(0);
    for (Ints& total : total_weights_) total = hn::Max(total, all(1));
    for (size_t c = 0; c < count; ++c) means_[c] = fraction(sums_[c], hn::ShiftLeft<8>(total_weights_[set_of(c)]), 12);
  }

  /// The covariance's row of the channel that varies most stands in for the main axis. It points away from clear.
  HWY_INLINE void find_axis(const Ints (&offsets)[count][block_pixels], Ints (&axis)[count]) const {
    Ints covariance[count][count];
    for (size_t a = 0; a < count; ++a) {
      for (size_t b = 0; b <= a; ++b) {
        Ints sum = all(0);
        for (size_t i = 0; i < block_pixels; ++i) sum += offsets[a][i] * offsets[b][i];
        covariance[a][b] = covariance[b][a] = sum;
      }
    }
    Ints widest = covariance[0][0];
    for (size_t c = 0; c < count; ++c) axis[c] = covariance[0][c];
    for (size_t row = 1; row < count; ++row) {
      for (size_t c = 0; c < count; ++c)
        axis[c] = hn::IfThenElse(covariance[row][row] > widest, covariance[row][c], axis[c]);
      widest = hn::Max(widest, covariance[row][row]);
    }
    const Flags is_backwards = axis[count - 1] < all(0);
    for (Ints& part : axis)
      part = signed_fraction(hn::IfThenElse(is_backwards, hn::Neg(part), part), widest + all(1), 6);
  }

  HWY_INLINE void guess_indices() {
    Ints offsets[count][block_pixels];
    for (size_t c = 0; c < count; ++c) {
      for (size_t i = 0; i < block_pixels; ++i) {
        const Ints offset = (hn::ShiftLeft<4>(value(c, i)) - means_[c]) * batch_.visibility[set_of(c)][i];
        offsets[c][i] = hn::And(hn::ShiftRight<6>(offset), members_[i]);
      }
    }
    Ints axis[count];
    find_axis(offsets, axis);
    // Pixels outside the line lie at 0, which is between the others.
    Ints least = all(0);
    Ints most = all(0);
    for (size_t i = 0; i < block_pixels; ++i) {
      Ints along = all(0);
      for (size_t c = 0; c < count; ++c) along += offsets[c][i] * axis[c];
      least = hn::Min(least, along);
      most = hn::Max(most, along);
      positions_[i] = along;
    }
    for (size_t i = 0; i < block_pixels; ++i) {
      positions_[i] = position_of(index_at(positions_[i] - least, most - least));
      if (guards(count - 1)) positions_[i] = hn::IfThenZeroElse(is_clear(i), positions_[i]);
    }
  }

  /// Regresses each channel on the positions. The ends are left in sixteenths.
  HWY_INLINE void solve_ends() {
    for (size_t set = first_set; set < end_set; ++set) {
      Ints weighted[block_pixels];
      Ints sum = all(0);
      Ints squares = all(0);
      for (size_t i = 0; i < block_pixels; ++i) {
        weighted[i] = weights_[set][i] * positions_[i];
        sum += weighted[i];
        squares += weighted[i] * positions_[i];
      }
      // The sums are taken about the whole part of the mean position, so that they fit 32 bits and lose little.
      const Ints mean = fraction(sum, hn::ShiftLeft<7>(total_weights_[set]), 13);  // in 64ths
      const Ints centre = hn::ShiftRight<6>(mean);
      const Ints rest = sum - centre * total_weights_[set];
      const Ints variance = squares - centre * (sum + rest) - hn::ShiftRight<6>(rest * hn::And(mean, all(63)));
      for (size_t c = set == 0 ? 0 : Colors; c < (set == 0 ? Colors : count); ++c) {
        Ints products = all(0);
        for (size_t i = 0; i < block_pixels; ++i) products += weighted[i] * value(c, i);
        const Ints covariance = products - centre * sums_[c] - hn::ShiftRight<4>(rest * means_[c]);
        const Flags from_zero = guards(c) ? has_clear_ : all(1) == all(0);
        const Ints spread = hn::ShiftLeft<3>(hn::IfThenElse(from_zero, squares, variance));
        const Ints slope = signed_fraction(hn::IfThenElse(from_zero, products, covariance), spread + all(1), 11);
        const Ints span = hn::IfThenElseZero(spread > all(64), hn::ShiftLeft<2>(slope));
        ends_[0][c] = hn::IfThenZeroElse(from_zero, means_[c] - hn::ShiftRight<12>(span * mean));
        ends_[1][c] = ends_[0][c] + span;
      }
    }
  }

  /// The nearest 8-bit value to one in sixteenths that has a code of `bits`, followed by `parity` unless that is -1.
  static HWY_INLINE Ints nearest(Ints sixteenths, int bits, int parity) {
    const int width = parity < 0 ? bits : bits + 1;
    const int last = (1 << width) - 1;
    // The code in 65,536ths. 4,080 sixteenths are 255.
    const Ints exact = hn::Min(hn::Max(sixteenths, all(0)), all(4080)) * all((last * 65536 + 2040) / 4080);
    Ints code = hn::ShiftRight<16>(exact + all(1 << 15));
    if (parity >= 0) {
      const Ints half = hn::Min(hn::ShiftRight<17>(exact + all((1 - parity) << 16)), all(last / 2));
      code = half + half + all(parity);
    }
    return hn::Or(hn::ShiftLeftSame(code, 8 - width), hn::ShiftRightSame(code, 2 * width - 8));
  }

  HWY_INLINE int bits_of(size_t channel) const { return channel < Colors ? shape_.color_bits : shape_.alpha_bits; }

  HWY_INLINE void round_ends() {
    if (shape_.parity == ParityBits::none) {
      for (auto& end : ends_) {
        for (size_t c = 0; c < count; ++c) end[c] = nearest(end[c], bits_of(c), -1);
      }
      return;
    }
    Ints choices[2][2][count];
    Ints odd_gains[2] = {all(0), all(0)};
    for (size_t end = 0; end < 2; ++end) {
      for (size_t c = 0; c < count; ++c) {
        choices[end][0][c] = nearest(ends_[end][c], bits_of(c), 0);
        choices[end][1][c] = nearest(ends_[end][c], bits_of(c), 1);
        const Ints even_miss = hn::ShiftLeft<4>(choices[end][0][c]) - ends_[end][c];
        const Ints odd_miss = hn::ShiftLeft<4>(choices[end][1][c]) - ends_[end][c];
        odd_gains[end] += even_miss * even_miss - odd_miss * odd_miss;
      }
    }
    if (shape_.parity == ParityBits::per_subset) odd_gains[0] = odd_gains[1] = odd_gains[0] + odd_gains[1];
    for (size_t end = 0; end < 2; ++end) {
      // Only an odd end can be opaque, and only an even one clear.
      Flags is_odd = odd_gains[end] > all(0);
      if (Alphas > 0) is_odd = hn::Or(is_odd, batch_.is_opaque);
      if (Alphas > 0) is_odd = hn::AndNot(hn::And(has_clear_, ends_[end][count - 1] == all(0)), is_odd);
      for (size_t c = 0; c < count; ++c) ends_[end][c] = hn::IfThenElse(is_odd, choices[end][1][c], choices[end][0][c]);
    }
  }

  HWY_INLINE Line pick_indices() {
    Line line{all(0), {all(0), all(0)}, {all(0), all(0)}};
    Ints steps[count];
    Ints lengths[2] = {all(0), all(0)};
    Ints guarded_steps = all(0);
    for (size_t c = 0; c < count; ++c) {
      steps[c] = ends_[1][c] - ends_[0][c];
      lengths[set_of(c)] += steps[c] * steps[c];
      if (guards(c)) guarded_steps = hn::Or(guarded_steps, steps[c]);
      for (size_t end = 0; end < 2; ++end)
        line.ends[end] = hn::Or(line.ends[end], hn::ShiftLeftSame(ends_[end][c], static_cast<int>(8 * channels_[c])));
    }
    const Flags is_all_clear = guarded_steps == all(0);
    for (size_t i = 0; i < block_pixels; ++i) {
      Ints offsets[count];
      Ints along[2] = {all(0), all(0)};
      for (size_t c = 0; c < count; ++c) {
        offsets[c] = value(c, i) - ends_[0][c];
        along[set_of(c)] += offsets[c] * steps[c];
      }
      Ints index = Colors > 0 && Alphas > 0 ? index_at(along[0] * weights_[0][i] + along[1] * weights_[1][i],
                                                       lengths[0] * weights_[0][i] + lengths[1] * weights_[1][i])
                                            : hn::And(index_at(along[first_set], lengths[first_set]), members_[i]);
      index = hn::IfThenZeroElse(hn::AndNot(is_all_clear, is_clear(i)), index);
      positions_[i] = position_of(index);
      line.indices[i / 8] = hn::Or(line.indices[i / 8], hn::ShiftLeftSame(index, static_cast<int>(4 * (i % 8))));
      Ints squares[2] = {all(0), all(0)};
      for (size_t c = 0; c < count; ++c) {
        const Ints miss = offsets[c] - hn::ShiftRight<6>(steps[c] * positions_[i] + all(32));
        squares[set_of(c)] += miss * miss;
      }
      for (size_t set = first_set; set < end_set; ++set) line.error += squares[set] * weights_[set][i];
    }
    return line;
  }

  Ints weights_[2][block_pixels];
  Ints total_weights_[2];
  /// Each channel's weighted sum, and its mean in sixteenths.
  Ints sums_[count];
  Ints means_[count];
  /// How far along the line each pixel lies, from 0 to 64.
  Ints positions_[block_pixels];
  Ints ends_[2][count];
  Flags has_clear_;
  const Batch& batch_;
  std::array<size_t, count> channels_;
  const Ints* members_;
  LineShape shape_;
};

}  // namespace spritebake::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
