// A band's fact is its distinct colours. It is empty if they are too many, since every band has at least one.
#include "engine/page_palette.hpp"

#include <algorithm>

#include "image/color_table.hpp"
#include "image/png_indexed.hpp"

namespace spritebake {
namespace {

Digest band_colors_key(const Band& band) { return hash_of("band colours", band.key); }

std::string band_colors_fact(const Image& rows) {
  ColorTable table;
  return table.add(rows.pixels()) ? std::string(bytes_of(std::span(table.colors()))) : "";
}

bool add_band_colors(ColorTable& table, std::string_view fact) {
  std::vector<Rgba> colors;
  for (ByteReader in(fact); !in.done();) colors.push_back(in.get<Rgba>());
  return !colors.empty() && table.add(colors);
}

}  // namespace

std::vector<Rgba> find_page_palette(PageCanvas& canvas, Cache& cache) {
  const std::span<const Band> bands = canvas.bands();
  ColorTable table;
  std::vector<size_t> unknown;
  for (size_t i = 0; i < bands.size(); ++i) {
    const std::optional<std::string_view> fact = cache.fact(band_colors_key(bands[i]));
    if (!fact) unknown.push_back(i);
    if (fact && !add_band_colors(table, *fact)) return {};
  }

  // One band settles it for most pages of many colours, so the batches start at one and double.
  std::vector<std::string> facts(bands.size());
  for (size_t done = 0; done < unknown.size(); done = 2 * done + 1) {
    const auto batch = std::span(unknown).subspan(done, std::min(done + 1, unknown.size() - done));
    canvas.draw(batch, [&](size_t band, const Image& rows) {
      facts[band] = band_colors_fact(rows);
      cache.put_fact(band_colors_key(bands[band]), facts[band]);
    });
    for (const size_t band : batch) {
      if (!add_band_colors(table, facts[band])) return {};
    }
  }
  return ordered_palette(table.colors());
}

}  // namespace spritebake
