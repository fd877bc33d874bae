#include "codecs/bc7_search.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/bc7_search.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "codecs/bc7_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::bc7::HWY_NAMESPACE {
namespace {

/// At most a vector's worth.
using Searches = std::span<Search* const>;
using Numbers = std::array<int32_t, lanes>;

HWY_INLINE Numbers numbers_of(Ints vector) {
  Numbers numbers;
  hn::StoreU(vector, Tag(), numbers.data());
  return numbers;
}

HWY_INLINE Ints byte_of(Ints packed, size_t place) {
  return hn::And(hn::ShiftRightSame(packed, static_cast<int>(8 * place)), all(255));
}

HWY_NOINLINE void load_batch(Searches searches, AlphaMeaning alpha, Batch& batch) {
  std::array<Numbers, block_pixels> packed = {};
  for (size_t lane = 0; lane < searches.size(); ++lane) {
    for (size_t i = 0; i < block_pixels; ++i) packed[i][lane] = std::bit_cast<int32_t>(searches[lane]->pixels[i]);
  }
  Ints least_alpha = all(255);
  for (size_t i = 0; i < block_pixels; ++i) {
    const Ints pixel = hn::LoadU(Tag(), packed[i].data());
    Ints brightness = all(0);
    for (size_t c = 0; c < 4; ++c) batch.values[c][i] = byte_of(pixel, c);
    for (size_t c = 0; c < 3; ++c) brightness += batch.values[c][i] * batch.values[c][i];
    least_alpha = hn::Min(least_alpha, batch.values[3][i]);
    batch.visibility[0][i] = batch.visibility[1][i] = all(16);
    if (alpha != AlphaMeaning::straight) continue;
    // A filter blends a clear pixel's colour into the sprite's edge, so it still counts a little if it was bled there.
    const Ints coverage = hn::Max(hn::ShiftRight<4>(batch.values[3][i] + all(8)), all(2));
    batch.visibility[0][i] = hn::IfThenZeroElse(pixel == all(0), coverage);
    // An error in alpha also scales the colour, and so shows more on a bright pixel.
    batch.visibility[1][i] += hn::Min(hn::ShiftRight<15>(brightness * all(3)), all(9));
  }
  batch.is_opaque = least_alpha == all(255);
  batch.alpha = alpha;
}

/// Scores subsets of a block by how far their pixels lie from one line, from sums that are made once for all of them.
template <size_t Channels>
class SubsetScores {
 public:
  HWY_INLINE explicit SubsetScores(const Batch& batch) {
    Ints shown[Channels][block_pixels];
    Ints spread = all(0);
    for (size_t c = 0; c < Channels; ++c) {
      Ints sum = all(0);
      for (size_t i = 0; i < block_pixels; ++i) {
        const Ints scale = c < 3 ? batch.visibility[0][i] : all(20);
        sum += shown[c][i] = hn::ShiftRight<4>(batch.values[c][i] * scale);
      }
      for (Ints& value : shown[c]) {
        value -= hn::ShiftRight<4>(sum);
        spread += value * value;
      }
    }
    shift_ = all(0);
    for (int bits = spread_bits - 8; bits < 22; ++bits) shift_ -= hn::VecFromMask(Tag(), spread > all((1 << bits) - 1));
    for (size_t row = 0; row < 4; ++row) sum_row(shown, row);
  }

  /// `pixels` has a bit for each. A lower score is better, and only those of one block can be compared.
  HWY_INLINE Ints of(unsigned pixels, int index_bits) const {
    const auto sum = [&](size_t moment) {
      return rows_[0][pixels & 15][moment] + rows_[1][pixels >> 4 & 15][moment] + rows_[2][pixels >> 8 & 15][moment] +
             rows_[3][pixels >> 12][moment];
    };
    const Ints reciprocal = all(1024 / std::popcount(pixels));
    Ints sums[Channels];
    for (size_t c = 0; c < Channels; ++c) sums[c] = sum(c);
    Ints trace = all(0);
    Ints norm = all(0);
    for (size_t a = 0, moment = Channels; a < Channels; ++a) {
      const Ints mean = sums[a] * reciprocal;
      for (size_t b = 0; b <= a; ++b) {
        const Ints entry = hn::ShiftLeft<8>(sum(moment++) - hn::ShiftRight<10>(mean * sums[b])) >> shift_;
        norm += a == b ? entry * entry : hn::ShiftLeft<1>(entry * entry);
        if (a == b) trace += entry;
      }
    }
    // The scatter off the main axis is near (trace^2 - norm) / (2 trace). A few levels lose a share of the rest.
    trace = hn::Max(trace, all(1));
    const Ints off_axis = hn::ShiftLeft<3>(fraction(trace * trace - norm, hn::ShiftLeft<spread_bits>(trace), 10));
    return off_axis + hn::ShiftRightSame(trace, 2 * index_bits + 1);
  }

 private:
  /// Each block's scatter is scaled to below 2^14, so that its square fits.
  static constexpr int spread_bits = 14;
  /// The channels' sums, and then those of their products.
  static constexpr size_t moments = Channels + Channels * (Channels + 1) / 2;

  HWY_INLINE void sum_row(const Ints (&shown)[Channels][block_pixels], size_t row) {
    for (Ints& moment : rows_[row][0]) moment = all(0);
    for (size_t x = 0; x < 4; ++x) {
      Ints own[moments];
      for (size_t a = 0, moment = Channels; a < Channels; ++a) {
        own[a] = shown[a][4 * row + x];
        for (size_t b = 0; b <= a; ++b) own[moment++] = own[a] * own[b];
      }
      for (size_t others = 0; others < size_t{1} << x; ++others) {
        for (size_t i = 0; i < moments; ++i) rows_[row][others + (size_t{1} << x)][i] = rows_[row][others][i] + own[i];
      }
    }
  }

  /// For each row, the moments of each choice of its four pixels.
  Ints rows_[4][16][moments];
  Ints shift_;
};

/// For each partition and subset, a bit for each of its pixels.
using SubsetPixels = std::vector<std::array<unsigned, 3>>;

template <size_t Channels>
HWY_NOINLINE void rank_batch(const Batch& batch, const Mode& mode, const SubsetPixels& partitions, Searches searches) {
  const SubsetScores<Channels> scores(batch);
  Ints best[most_partitions];
  for (Ints& key : best) key = all(INT_MAX);
  for (size_t number = 0; number < partitions.size(); ++number) {
    Ints key = all(0);
    for (size_t subset = 0; subset < mode.subsets; ++subset)
      key += scores.of(partitions[number][subset], mode.index_bits);
    key = hn::ShiftLeft<8>(key) + all(static_cast<int>(number));
    for (Ints& held : best) {
      const Ints worse = hn::Max(held, key);
      held = hn::Min(held, key);
      key = worse;
    }
  }
  for (size_t rank = 0; rank < most_partitions; ++rank) {
    const Numbers keys = numbers_of(best[rank]);
    for (size_t lane = 0; lane < searches.size(); ++lane)
      searches[lane]->partitions[rank] = static_cast<uint8_t>(keys[lane]);
  }
}

HWY_INLINE void fit_subsets(const Batch& batch, const Trial& trial, int rounds, Searches searches, Line* lines) {
  const Mode& mode = modes[trial.mode];
  const LineShape shape{mode.color_bits, mode.alpha_bits, mode.parity, mode.index_bits};
  Numbers partitions = {};
  for (size_t lane = 0; lane < searches.size(); ++lane)
    partitions[lane] =
        static_cast<int32_t>(partition_of(mode.subsets, searches[lane]->partitions[trial.rank]).subset_bits);
  const Ints subset_bits = hn::LoadU(Tag(), partitions.data());
  for (size_t subset = 0; subset < mode.subsets; ++subset) {
    Ints members[block_pixels];
    for (size_t i = 0; i < block_pixels; ++i) {
      const Ints own = hn::And(hn::ShiftRightSame(subset_bits, static_cast<int>(2 * i)), all(3));
      members[i] = hn::VecFromMask(Tag(), own == all(static_cast<int>(subset)));
    }
    lines[subset] = mode.alpha_bits > 0 ? LineFitter<3, 1>(batch, {0, 1, 2, 3}, members, shape).fit(rounds)
                                        : LineFitter<3, 0>(batch, {0, 1, 2}, members, shape).fit(rounds);
  }
}

/// Modes 4 and 5: the first line has three channels, and the second the lone one.
HWY_INLINE void fit_channels(const Batch& batch, const Trial& trial, int rounds, Line* lines) {
  const Mode& mode = modes[trial.mode];
  LineShape three{mode.color_bits, mode.color_bits, ParityBits::none, mode.index_bits};
  LineShape lone{mode.alpha_bits, mode.alpha_bits, ParityBits::none, mode.second_index_bits};
  if (trial.swaps_indices) std::swap(three.index_bits, lone.index_bits);
  Ints members[block_pixels];
  for (Ints& member : members) member = all(-1);
  if (const size_t channel = trial.lone_channel; channel < 3) {
    lines[0] = LineFitter<2, 1>(batch, {(channel + 1) % 3, (channel + 2) % 3, 3}, members, three).fit(rounds);
    lines[1] = LineFitter<1, 0>(batch, {channel}, members, lone).fit(rounds);
  } else {
    lines[0] = LineFitter<3, 0>(batch, {0, 1, 2}, members, three).fit(rounds);
    lines[1] = LineFitter<0, 1>(batch, {3}, members, lone).fit(rounds);
  }
}

HWY_NOINLINE void run_trial(const Batch& batch, const Trial& trial, int rounds, Searches searches) {
  const Mode& mode = modes[trial.mode];
  const bool has_lone = mode.second_index_bits > 0;
  Line lines[3];
  has_lone ? fit_channels(batch, trial, rounds, lines) : fit_subsets(batch, trial, rounds, searches, lines);

  const size_t count = has_lone ? 2 : mode.subsets;
  Ints error = all(0);
  std::array<std::array<Numbers, 2>, 3> ends;
  std::array<std::array<Numbers, 2>, 3> indices;
  for (size_t i = 0; i < count; ++i) {
    error += lines[i].error;
    ends[i] = {numbers_of(lines[i].ends[0]), numbers_of(lines[i].ends[1])};
    indices[i] = {numbers_of(lines[i].indices[0]), numbers_of(lines[i].indices[1])};
  }
  const Numbers errors = numbers_of(error);
  for (size_t lane = 0; lane < searches.size(); ++lane) {
    Search& search = *searches[lane];
    if (errors[lane] >= search.error) continue;
    search.error = errors[lane];
    search.best = {trial.mode, mode.subsets > 1 ? search.partitions[trial.rank] : uint8_t{0}, trial.lone_channel,
                   trial.swaps_indices};
    for (size_t i = 0; i < count; ++i) {
      for (size_t half = 0; half < 2; ++half) {
        search.best.ends[has_lone ? 0 : i][half] |= static_cast<uint32_t>(ends[i][half][lane]);
        search.best.indices[has_lone ? i : 0] |= uint64_t{static_cast<uint32_t>(indices[i][half][lane])} << (32 * half);
      }
    }
  }
}

}  // namespace

void rank_kernel(Searches searches, const Mode& mode, AlphaMeaning alpha) {
  SubsetPixels partitions(size_t{1} << mode.partition_bits);
  for (size_t number = 0; number < partitions.size(); ++number) {
    const Partition& partition = partition_of(mode.subsets, number);
    for (size_t i = 0; i < block_pixels; ++i) partitions[number][partition.subset_of(i)] |= 1U << i;
  }
  Batch batch;
  for (size_t first = 0; first < searches.size(); first += lanes) {
    const Searches some = searches.subspan(first, std::min(lanes, searches.size() - first));
    load_batch(some, alpha, batch);
    mode.alpha_bits > 0 ? rank_batch<4>(batch, mode, partitions, some) : rank_batch<3>(batch, mode, partitions, some);
  }
}

void trials_kernel(Searches searches, std::span<const Trial> trials, int rounds, AlphaMeaning alpha) {
  Batch batch;
  for (size_t first = 0; first < searches.size(); first += lanes) {
    const Searches some = searches.subspan(first, std::min(lanes, searches.size() - first));
    load_batch(some, alpha, batch);
    for (const Trial& trial : trials) run_trial(batch, trial, rounds, some);
  }
}

}  // namespace spritebake::bc7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake::bc7 {

HWY_EXPORT(rank_kernel);
HWY_EXPORT(trials_kernel);

void rank_partitions(std::span<Search* const> searches, const Mode& mode, AlphaMeaning alpha) {
  HWY_DYNAMIC_DISPATCH(rank_kernel)(searches, mode, alpha);
}

void run_trials(std::span<Search* const> searches, std::span<const Trial> trials, int rounds, AlphaMeaning alpha) {
  HWY_DYNAMIC_DISPATCH(trials_kernel)(searches, trials, rounds, alpha);
}

}  // namespace spritebake::bc7
#endif
