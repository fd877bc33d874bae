#include "bake/losses.hpp"

#include <cmath>

#include "bake/canvas.hpp"
#include "base/stored.hpp"
#include "codecs/png_writer.hpp"

namespace spritebake {
namespace {

/// Serialises the quantisation error of each placement, followed by the unquantised page as a PNG file if
/// `with_exact_file` is set. Returns an empty string if the page loses no colours.
std::string measure_losses(const PagePlan& page, PageCanvas& canvas, Compression compression, Cache& cache,
                           bool with_exact_file) {
  if (const std::vector<Rgba> palette = canvas.find_palette(cache);
      !palette.empty() && std::ssize(palette) <= page.format.colors)
    return "";
  const std::string exact = with_exact_file ? encode_png(canvas.draw_whole()) : "";
  std::vector<ImageError> errors;
  canvas.reduce(compression, &errors);
  ByteWriter out;
  put_all<ImageError>(out, errors);
  return out.put(exact).take();
}

}  // namespace

std::vector<ReducedPage> find_reduced_pages(const AtlasPlan& plan, Workspace& work, bool with_exact_files) {
  const AtlasSettings& settings = plan.rule.atlas;
  const auto format = std::ranges::find_if(settings.formats, [](const PageFormat& one) { return one.colors > 0; });
  if (format == settings.formats.end()) return {};
  const ScalePlan& scale = plan.scales.front();
  const ScaleImages images(scale);
  const size_t count = scale.table.layout.pages.size();
  const size_t first = static_cast<size_t>(format - settings.formats.begin()) * (1 + scale.table.maps.size()) * count;
  std::vector<ReducedPage> pages;
  for (size_t index = 0; index < count; ++index) {
    const PagePlan& page = images.all()[first + index];
    if (page.format.colors == 0) continue;
    const std::vector<Band> bands = cut_into_bands(page, band_rows(page.size.w));
    Digest key = hash_of("losses", page.format.digest(), settings.compression, with_exact_files);
    for (const Band& band : bands) key = hash_of(key, band.key);
    std::optional<std::string> stored = work.cache.blob(key);
    if (!stored) {
      const SpritePixels pixels = [&](size_t row) { return images.pixels(first + index, row, work.pixels); };
      PageCanvas canvas(page, bands, pixels);
      stored = measure_losses(page, canvas, settings.compression, work.cache, with_exact_files);
      if (!stored->empty()) work.cache.put_blob(key, *stored);
    }
    if (stored->empty()) continue;
    ByteReader in(*stored);
    const std::vector<ImageError> errors = get_all<ImageError>(in);
    ReducedPage& reduced =
        pages.emplace_back(ReducedPage{index, std::string(format->encoder->name), key, std::string(in.text())});
    for (size_t i = 0; i < errors.size(); ++i) {
      if (errors[i].squares == 0) continue;
      const double peak = 255.0 * 255 * 4 * static_cast<double>(errors[i].pixels);
      reduced.losses.emplace_back(std::round(100 * std::log10(peak / static_cast<double>(errors[i].squares))) / 10,
                                  scale.sprites()[page.placements[i].sprite].name);
    }
    std::ranges::sort(reduced.losses);
  }
  return pages;
}

}  // namespace spritebake
