#include "bake/canvas.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "codecs/png_writer.hpp"

namespace spritebake {
namespace {

// The cache holds a list of each band's distinct colours, which is empty if there are too many for a palette. The list
// is stored as a blob rather than a fact, because every edit adds up to a kilobyte and all facts are loaded at once.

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

void PageCanvas::fetch(const std::vector<bool>& is_needed) {
  parallel_for(placements_.size(), [&](size_t i) {
    if (is_needed[i] && !placements_[i])
      placements_[i] = finish_placement(page_, i, pixels_(page_.placements[i].sprite));
  });
}

void PageCanvas::draw(std::span<const size_t> wanted, const std::function<void(size_t band, const Image& rows)>& use) {
  // The sprites of all wanted bands are fetched first, because many sprites span two bands.
  std::vector<bool> is_needed(placements_.size());
  for (const size_t band : wanted) {
    for (const size_t placement : bands_[band].placements) is_needed[placement] = true;
  }
  fetch(is_needed);
  parallel_for(wanted.size(), [&](size_t i) { use(wanted[i], draw_band(page_, bands_[wanted[i]], placements_)); });
}

Image PageCanvas::draw_whole() {
  std::vector<size_t> all(bands_.size());
  std::iota(all.begin(), all.end(), 0);
  Image image = Image::uninitialised(page_.size);
  draw(all, [&](size_t band, const Image& rows) { paste(image, rows, bands_[band].rows.corner()); });
  return image;
}

std::vector<Rgba> PageCanvas::find_palette(Cache& cache) {
  ColorTable table;
  std::vector<size_t> unknown;
  for (size_t i = 0; i < bands_.size(); ++i) {
    const std::optional<std::string> list = cache.blob(band_colors_key(bands_[i]));
    if (!list) unknown.push_back(i);
    if (list && !add_band_colors(table, *list)) return {};
  }
  // On most pages with too many colours, a single band is enough to show that.
  // So the batch size starts at one band and doubles.
  std::vector<std::string> lists(bands_.size());
  for (size_t done = 0; done < unknown.size(); done = 2 * done + 1) {
    const auto batch = std::span(unknown).subspan(done, std::min(done + 1, unknown.size() - done));
    draw(batch, [&](size_t band, const Image& rows) {
      lists[band] = band_colors(rows);
      cache.put_blob(band_colors_key(bands_[band]), lists[band]);
    });
    for (const size_t band : batch) {
      if (!add_band_colors(table, lists[band])) return {};
    }
  }
  return ordered_palette(table.colors());
}

std::vector<Rgba> PageCanvas::reduce(Compression compression, std::vector<ImageError>* errors) {
  fetch(std::vector(placements_.size(), true));
  std::vector<const Image*> images;
  images.reserve(placements_.size());
  for (const SharedPatch& placement : placements_) images.push_back(&placement->pixels);
  // `best` compression uses the same palette as the default, so that its file is never larger than the default's.
  const Reducer reducer(images, {static_cast<size_t>(page_.format.colors), page_.finish.premultiply,
                                 page_.format.dither, has_gaps(page_), compression == Compression::fast ? 2 : 8});
  if (errors != nullptr) errors->resize(placements_.size());
  parallel_for(placements_.size(), [&](size_t i) {
    Image reduced = reducer.reduced(*images[i], dither_grid(page_, i));
    if (errors != nullptr) (*errors)[i] = error_between(*images[i], reduced, page_.finish.premultiply);
    placements_[i] = share(whole_patch(std::move(reduced)));
  });
  return ordered_palette(reducer.palette());
}

}  // namespace spritebake
