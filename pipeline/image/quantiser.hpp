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
  /// Returns the weighted mean. `weight` must not be 0.
  Tone mean() const;
};

/// Counts tones in small cells of the colour space. Each cell is then represented by the mean of its tones.
class Histogram {
 public:
  Histogram();

  void add(const Tone& tone, int64_t count);

  const std::vector<Cluster>& cells() const { return cells_; }

 private:
  Cluster& cell_for(const Tone& tone);

  /// The base-2 logarithm of a cell's width. It goes up when there are too many cells.
  int width_bits_ = 2;
  /// A hash table of the cells.
  /// A slot holds a cell's key in its high bits, and the cell's index plus one in its low 24 bits. A free slot is 0.
  std::vector<uint64_t> slots_;
  std::vector<Cluster> cells_;
};

/// Chooses up to `count` palette entries with a low squared error. If `has_clear`, faint tones may also map to a fully
/// transparent entry, which the result leaves out. `rounds` is the number of rounds of Lloyd's method.
std::vector<Tone> choose_tones(const Histogram& histogram, size_t count, bool has_clear, int rounds);

}  // namespace spritebake
