// The cache holds each band's distinct colours, or an empty list if they are too many. A list is a blob, not a fact:
// every edit adds up to a kilobyte, and all facts are read at once.
#include "engine/page_palette.hpp"

#include <algorithm>

#include "image/color_table.hpp"
#include "image/png_indexed.hpp"

namespace spritebake {
namespace {

Digest band_colors_key(const Band& band) { return hash_of("band colours", band.key); }

std::string band_colors(const Image& rows) {
  ColorTable table;
  return table.add(rows.pixels()) ? std::string(bytes_of(std::span(table.colors()))) : "";
}

bool add_band_colors(ColorTable& table, std::string_view list) {
  std::vector<Rgba> colors;
  for (ByteReader in(list); !in.done();) colors.push_back(in.get<Rgba>());
  return !colors.empty() && table.add(colors);
}

}  // namespace

std::vector<Rgba> find_page_palette(PageCanvas& canvas, Cache& cache) {
  const std::span<const Band> bands = canvas.bands();
  ColorTable table;
  std::vector<size_t> unknown;
  for (size_t i = 0; i < bands.size(); ++i) {
    const std::optional<std::string> list = cache.blob(band_colors_key(bands[i]));
    if (!list) unknown.push_back(i);
    if (list && !add_band_colors(table, *list)) return {};
  }

  // One band settles it for most pages of many colours, so the batches start at one and double.
  std::vector<std::string> lists(bands.size());
  for (size_t done = 0; done < unknown.size(); done = 2 * done + 1) {
    const auto batch = std::span(unknown).subspan(done, std::min(done + 1, unknown.size() - done));
    canvas.draw(batch, [&](size_t band, const Image& rows) {
      lists[band] = band_colors(rows);
      cache.put_blob(band_colors_key(bands[band]), lists[band]);
    });
    for (const size_t band : batch) {
      if (!add_band_colors(table, lists[band])) return {};
    }
  }
  return ordered_palette(table.colors());
}

}  // namespace spritebake
