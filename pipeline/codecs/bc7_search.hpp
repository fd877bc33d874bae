// The steps of the BC7 encoder's search, each over many blocks at once.
#pragma once

#include <climits>
#include <span>

#include "codecs/bc7.hpp"
#include "codecs/bc7_block.hpp"

namespace spritebake::bc7 {

/// The most partitions that one mode tries.
constexpr size_t most_partitions = 8;

/// A block that is being encoded.
struct Search {
  std::array<Rgba, block_pixels> pixels;
  bool is_opaque = false;
  Block best;
  /// The sum of the squared errors of `best`, where an error of 1 in one channel of an opaque pixel counts 64.
  int error = INT_MAX;
  /// What `rank_partitions` last found, the most promising first.
  std::array<uint8_t, most_partitions> partitions = {};
};

/// One way to encode a block.
struct Trial {
  uint8_t mode = 0;
  /// Which of the ranked partitions it takes.
  uint8_t rank = 0;
  /// These two are as in `Block`.
  uint8_t lone_channel = 3;
  bool swaps_indices = false;
};

/// Estimates, without encoding, which of the mode's partitions leave each subset's pixels nearest to a line.
void rank_partitions(std::span<Search* const> searches, const Mode& mode, AlphaMeaning alpha);

/// Fits each trial's lines in so many rounds, and keeps what lowers a block's error.
void run_trials(std::span<Search* const> searches, std::span<const Trial> trials, int rounds, AlphaMeaning alpha);

}  // namespace spritebake::bc7
