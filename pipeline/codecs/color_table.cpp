// Open addressing with Fibonacci hashing, in a table so sparse that the first slot tried is nearly always right.
#include "image/color_table.hpp"

#include <bit>

namespace spritebake {

size_t ColorTable::find(uint32_t color) const {
  size_t slot = color * 0x9E3779B1U >> (32 - slot_bits);
  while (slots_[slot].color != color && slots_[slot].number >= 0) slot = (slot + 1) % slots_.size();
  return slot;
}

bool ColorTable::add(std::span<const Rgba> pixels) {
  if (pixels.empty()) return true;
  uint32_t last = ~std::bit_cast<uint32_t>(pixels.front());
  for (const Rgba pixel : pixels) {
    const auto color = std::bit_cast<uint32_t>(pixel);
    if (color == last) continue;
    last = color;
    Slot& slot = slots_[find(color)];
    if (slot.number >= 0) continue;
    if (colors_.size() == most_colors) return false;
    slot = {color, static_cast<int>(colors_.size())};
    colors_.push_back(pixel);
  }
  return true;
}

void ColorTable::number(std::span<char> out, std::span<const Rgba> pixels) const {
  assert(out.size() == pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    const Slot& slot = slots_[find(std::bit_cast<uint32_t>(pixels[i]))];
    assert(slot.number >= 0);
    out[i] = static_cast<char>(slot.number);
  }
}

}  // namespace spritebake
