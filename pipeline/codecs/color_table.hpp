// The distinct colours of some pixels, as long as a palette can hold them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

/// Colours under alpha 0 count like any other, so that bleed survives.
class ColorTable {
 public:
  static constexpr size_t most_colors = 256;

  /// Numbers new colours in the order met. Returns false at the first for which there is no room.
  bool add(std::span<const Rgba> pixels);
  const std::vector<Rgba>& colors() const { return colors_; }
  /// Writes the number of pixels[i] to out[i]. Both spans have the same length, and every colour was added.
  void number(std::span<char> out, std::span<const Rgba> pixels) const;

 private:
  static constexpr int slot_bits = 11;

  struct Slot {
    uint32_t color = 0;
    /// Negative if the slot is free.
    int number = -1;
  };

  /// The slot that has this colour, or the free one where it belongs.
  size_t find(uint32_t color) const;

  std::array<Slot, size_t{1} << slot_bits> slots_;
  std::vector<Rgba> colors_;
};

}  // namespace spritebake
