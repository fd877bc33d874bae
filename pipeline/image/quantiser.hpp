// Chooses a palette for an image of many colours. It uses integers only, so every machine chooses the same.
//
// libimagequant is GPL, and its bytes depend on the processor, so this quantiser is our own.
// Errors are weighed as premultiplied colour. An opaque pixel counts only for opaque entries.
#pragma once

#include <span>
#include <vector>

#include "image/nearest.hpp"

namespace spritebake {

/// A weighted sum of tones.
struct Cluster {
  int64_t weight = 0;
  std::array<int64_t, 4> sum{};

  void add(const Tone& tone, int64_t count) {
    weight += count;
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += count * tone[i];
  }
  void add(const Cluster& other) {
    weight += other.weight;
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += other.sum[i];
  }
  /// The weight is not 0.
  Tone mean() const;
};

/// Counts tones in small cells, each of which then stands for the mean of its own.
class Histogram {
 public:
  Histogram();

  void add(const Tone& tone, int64_t count);

  const std::vector<Cluster>& cells() const { return cells_; }

 private:
  Cluster& cell_for(const Tone& tone);

  /// A cell is 2 to the power of this wide. It grows when there are too many cells.
  int width_bits_ = 2;
  /// Each holds a cell's key above its number, from 1. It is 0 if it is free.
  std::vector<uint64_t> slots_;
  std::vector<Cluster> cells_;
};

/// Up to `count` tones that leave little squared error. If `has_clear`, faint tones may take the clear one too, which
/// the result leaves out. `rounds` is the effort.
std::vector<Tone> choose_tones(const Histogram& histogram, size_t count, bool has_clear, int rounds);

}  // namespace spritebake
