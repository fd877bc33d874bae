#include "extraction/mannequin.hpp"

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

constexpr std::array rgb_channels{&Rgba::r, &Rgba::g, &Rgba::b};

}  // namespace

Mannequin::Mannequin(Rgba stand_in) {
  for (size_t c = 0; c < is_key_.size(); ++c)
    is_key_[c] = 2 * (value_of(stand_in) - stand_in.*rgb_channels[c]) <= chroma(stand_in);
}

Image Mannequin::painted(const Image& body) const {
  Image image = body;
  for (Rgba& pixel : image.pixels()) {
    if (pixel.a == 0) continue;
    const int light = luma(pixel);
    for (size_t c = 0; c < is_key_.size(); ++c)
      pixel.*rgb_channels[c] =
          static_cast<uint8_t>(is_key_[c] ? 64 + 191 * light / 255 : 96 * light * light / (255 * 255));
  }
  return image;
}

Mannequin::Levels Mannequin::levels_of(Rgba color) const {
  Levels levels;
  for (size_t c = 0; c < is_key_.size(); ++c) {
    const int level = color.*rgb_channels[c];
    if (is_key_[c]) levels.weakest_key = std::min(levels.weakest_key, level);
    int& strongest = is_key_[c] ? levels.strongest_key : levels.strongest_other;
    strongest = std::max(strongest, level);
  }
  return levels;
}

bool Mannequin::shows(Rgba color) const {
  // As it is sent, the other channels reach 38% of the key's.
  constexpr int most_other_percent = 55;
  // Below this many levels of difference, a ratio is noise on black.
  constexpr int least_lead = 20;
  const auto [weakest, strongest, other] = levels_of(color);
  return color.a != 0 && 100 * other <= most_other_percent * weakest && weakest - other >= least_lead &&
         100 * weakest >= most_other_percent * strongest;
}

int Mannequin::tint_of(Rgba color) const {
  const Levels levels = levels_of(color);
  return levels.weakest_key - levels.strongest_other;
}

Rgba Mannequin::with_less_tint(Rgba color, int levels) const {
  for (size_t c = 0; c < is_key_.size(); ++c) {
    if (is_key_[c]) color.*rgb_channels[c] = static_cast<uint8_t>(std::max(color.*rgb_channels[c] - levels, 0));
  }
  return color;
}

}  // namespace spritebake::extraction
