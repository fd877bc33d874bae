#include "fonts/metrics.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/stored.hpp"

namespace spritebake {

std::string glyph_name(std::string_view font, char32_t character) {
  return fmt::format("{}:U+{:04X}", font, static_cast<uint32_t>(character));
}

std::string encode_metrics(const FontMetrics& metrics) {
  ByteWriter out;
  out.put(metrics.size, metrics.line_height, metrics.base, metrics.spread, metrics.padding);
  put_all<GlyphMetrics>(out, metrics.glyphs);
  put_all<KerningPair>(out, metrics.kerning);
  return out.take();
}

FontMetrics decode_metrics(std::string_view bytes) {
  ByteReader in(bytes);
  return {in.get<int>(),
          in.get<int>(),
          in.get<int>(),
          in.get<int>(),
          in.get<std::array<int, 4>>(),
          get_all<GlyphMetrics>(in),
          get_all<KerningPair>(in)};
}

std::vector<KerningPair> scaled_kerning(std::span<const KerningPair> pairs, double to, double from) {
  std::vector<KerningPair> scaled;
  for (KerningPair pair : pairs) {
    pair.amount = static_cast<int>(std::round(pair.amount * to / from));
    if (pair.amount != 0) scaled.push_back(pair);
  }
  return scaled;
}

}  // namespace spritebake
