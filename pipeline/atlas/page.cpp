#include "atlas/page.hpp"

#include <algorithm>

#include "atlas/page_formats.hpp"
#include "base/parallel.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

bool is_plain(const Placement& placement, const Finish& finish) {
  return !placement.rotated && finish == Finish{.anticlockwise = finish.anticlockwise};
}

void add_placement(PagePlan& page, const Sprite& sprite, size_t index, const Place& place,
                   SharedShape shape = nullptr) {
  const Rect& visible = sprite.facts.box;
  if (visible.empty()) return;
  Placement placement{index,
                      grown(place.covered(sprite.stored.size()), page.finish.extrude + page.finish.halo),
                      sprite.facts.pixels,
                      {visible.x - sprite.stored.x, visible.y - sprite.stored.y},
                      place.rotated,
                      sprite.stored.corner(),
                      std::move(shape)};
  if (is_plain(placement, page.finish)) {
    placement.rect = rect_of(visible.size(), place.at).moved(std::exchange(placement.inset, {}));
    placement.origin = visible.corner();
  }
  if (page.finish.flip) placement.rect.y = page.size.h - placement.rect.bottom();
  page.placements.push_back(placement);
}

Image finished(const Image& visible, const Placement& placement, const Finish& finish) {
  const Size covered = grown(placement.rect, -finish.extrude - finish.halo).size();
  Image image =
      crop(visible, rect_of(placement.rotated ? turned(covered) : covered, {-placement.inset.x, -placement.inset.y}));
  if (placement.rotated) image = finish.anticlockwise ? turned_anticlockwise(image) : turned_clockwise(image);
  if (finish.premultiply) premultiply_pixels(image.pixels());
  if (finish.bleed && finish.halo == 0) bleed_colors(image);
  if (finish.extrude > 0) image = extruded(image, finish.extrude);
  if (finish.halo > 0) {
    image = crop(image, grown(rect_of(image.size()), finish.halo));
    bleed_colors(image);
  }
  return finish.flip ? upside_down(image) : std::move(image);
}

/// How many pixels of padding a sprite must fill so that, with its extrusion, its colours extend `reach` pixels.
/// A sprite gets at most half of the padding.
int share_of_padding(const AtlasSettings& settings, int reach) {
  return std::clamp(reach - settings.extrude, 0, settings.padding / 2);
}

/// Returns the rows from `top` up to `bottom` of a sprite's visible pixels, as the sprite lies on the page.
Mask visible_rows(const Placement& placement, const Finish& finish, int top, int bottom) {
  const Mask& upright = placement.shape->visible;
  const Size size = upright.size();
  if (!placement.rotated) return crop(upright, {0, top, size.w, bottom - top});
  const int left = finish.anticlockwise ? size.w - bottom : top;
  return turned(crop(upright, {left, 0, bottom - top, size.h}), finish.anticlockwise);
}

/// Draws a nested sprite only on its visible pixels, on those that extrusion and bleed reach, and on the rest of each
/// grid cell that has a visible pixel. `source` holds the finished sprite, and `at` is its corner on the band.
void paste_nested(Image& band, const Image& source, Point at, const Placement& placement, const Finish& finish) {
  const int reach = finish.extrude + finish.halo;
  const int cell = finish.nest_cell;
  // A large sprite lies on many bands, so look only at the rows that can affect this one.
  const int first_row = finish.flip ? source.height() + at.y - band.height() : -at.y;
  const int top = std::max(first_row - 2 * reach, 0) / cell * cell;
  const int bottom = std::min((first_row + band.height() + cell - 1) / cell * cell, source.height() - 2 * reach);
  const Mask visible = visible_rows(placement, finish, top, bottom);

  Mask drawn = spread(visible, reach);
  if (cell > 1) drawn.add(with_whole_cells(crop(visible, grown(rect_of(visible.size()), reach)), cell, reach));
  drawn.for_each_run([&](int row, int first, int end) {
    const int y = finish.flip ? source.height() - 1 - top - row : top + row;
    const Rect run = intersect({at.x + first, at.y + y, end - first, 1}, rect_of(band.size()));
    if (!run.empty()) std::ranges::copy(source.run(run.x - at.x, y, run.w), band.run(run.x, run.y, run.w).begin());
  });
}

/// Plans each page of the layout as a copy of `model`, with its own size and placements.
/// `images` are what is drawn for the sprites: the sprites themselves, or one of their maps.
std::vector<PagePlan> pages_like(const PagePlan& model, std::span<const Sprite> images, std::span<const Sprite> sprites,
                                 const Layout& layout) {
  std::vector<PagePlan> pages(layout.pages.size(), model);
  for (size_t i = 0; i < pages.size(); ++i) pages[i].size = layout.pages[i].size;
  for (const size_t index : layout.distinct) {
    const Place& place = layout.places[index];
    PagePlan& page = pages[static_cast<size_t>(place.page)];
    if (sprites[index].section.ends_with(lossless_section)) page.format = page.format.exact();
    add_placement(page, images[index], index, place, page.finish.nest_cell > 0 ? sprites[index].shape : nullptr);
  }
  // Sort the placements by position, so that a page's key does not depend on its sprites' names.
  // A placement is large, so sort their indices and move each placement once.
  parallel_for(pages.size(), [&](size_t i) {
    std::vector<Placement> unsorted = std::exchange(pages[i].placements, {});
    std::vector<std::pair<Rect, size_t>> order(unsorted.size());
    for (size_t n = 0; n < order.size(); ++n) order[n] = {unsorted[n].rect, n};
    std::ranges::sort(order);
    pages[i].placements.reserve(order.size());
    for (const auto& [rect, n] : order) pages[i].placements.push_back(std::move(unsorted[n]));
  });
  return pages;
}

}  // namespace

std::vector<PagePlan> plan_pages(std::span<const Sprite> sprites, const Layout& layout, const AtlasSettings& settings,
                                 const PageFormat& format) {
  const bool bleeds = settings.bleed && !format.premultiply;
  // A mipmapped page has enough padding for the bleed to fill the rest of a sprite's compressed blocks.
  // Those blocks then need not encode black.
  const int reach = format.quality ? webp_color_cell : format.mipmaps ? format.block : 1;
  int halo = bleeds ? share_of_padding(settings, reach) : 0;
  // A nested sprite does not fill its whole box, so its bleed needs a halo, even one that it shares with a neighbour.
  if (bleeds && settings.nests && settings.extrude == 0) halo = std::max(halo, std::min(settings.padding, 1));
  PagePlan model{.finish = {settings.extrude, bleeds, format.premultiply, settings.anticlockwise, halo, format.flip,
                            settings.nests ? settings.align : 0},
                 .format = format};
  if (format.premultiply) model.alpha = AlphaMeaning::premultiplied;
  // By default libwebp fills a run of transparent blocks with one colour, which would carry one sprite's bleed over to
  // the next. Marking the alpha as data prevents that.
  if (settings.keeps_hidden_color || (bleeds && format.quality)) model.alpha = AlphaMeaning::data;
  return pages_like(model, sprites, sprites, layout);
}

std::vector<PagePlan> plan_map_pages(std::span<const Sprite> images, std::span<const Sprite> sprites, Rgba fill,
                                     const Layout& layout, const AtlasSettings& settings, const PageFormat& format) {
  // A map gets no bleed. Its edge is extruded instead, so that lossy WebP does not mix the fill colour into it.
  const int extrude = settings.extrude + (format.quality ? share_of_padding(settings, webp_color_cell) : 0);
  const PagePlan model{
      .finish = {.extrude = extrude, .flip = format.flip, .nest_cell = settings.nests ? settings.align : 0},
      .background = fill,
      .format = format.quality ? format : format.exact(),
      .alpha = AlphaMeaning::data};
  return pages_like(model, images, sprites, layout);
}

PagePlan plan_loose_image(const Sprite& image, size_t index) {
  PagePlan page{image.name, image.facts.size};
  add_placement(page, image, index, {0, image.stored.corner()});
  return page;
}

std::vector<Band> cut_into_bands(const PagePlan& page, int rows) {
  std::vector<Band> bands;
  for (int y = 0; y < page.size.h; y += rows) bands.push_back({{0, y, page.size.w, std::min(rows, page.size.h - y)}});
  for (size_t i = 0; i < page.placements.size(); ++i) {
    const Rect rect = intersect(page.placements[i].rect, rect_of(page.size));
    for (int band = rect.y / rows; band * rows < rect.bottom(); ++band) {
      bands[static_cast<size_t>(band)].placements.push_back(i);
    }
  }
  for (Band& band : bands) {
    ByteWriter key;
    key.put("band", band.rows.size(), page.finish.extrude, page.finish.bleed, page.finish.premultiply, page.finish.halo,
            page.finish.anticlockwise, page.finish.flip, page.background);
    for (const size_t i : band.placements) {
      const Placement& placement = page.placements[i];
      key.put(placement.rect.moved({0, -band.rows.y}), placement.pixels, placement.inset, placement.rotated);
      if (page.format.dither) key.put(placement.origin);
      if (placement.shape) key.put(placement.shape->digest, page.finish.nest_cell);
    }
    band.key = hash_bytes(key.bytes());
  }
  return bands;
}

SharedPatch finish_placement(const PagePlan& page, size_t index, SharedPatch trimmed) {
  const Placement& placement = page.placements[index];
  return is_plain(placement, page.finish) ? std::move(trimmed)
                                          : share(whole_patch(finished(trimmed->pixels, placement, page.finish)));
}

bool has_gaps(const PagePlan& page) {
  // Overlapping placements could add up to the page's area and still leave a gap.
  // So the page counts as gapless only if a single placement covers all of it.
  return std::ranges::none_of(page.placements, [&](const Placement& one) {
    return intersect(one.rect, rect_of(page.size)) == rect_of(page.size);
  });
}

DitherGrid dither_grid(const PagePlan& page, size_t index) {
  const Placement& placement = page.placements[index];
  const int margin = page.finish.extrude + page.finish.halo;
  const Rect upright = rect_of(placement.rotated ? turned(placement.rect.size()) : placement.rect.size(),
                               {placement.origin.x - margin, placement.origin.y - margin});
  if (!placement.rotated) return {upright.corner()};
  if (page.finish.anticlockwise) return {{upright.right() - 1, upright.y}, {0, 1}, {-1, 0}};
  return {{upright.x, upright.bottom() - 1}, {0, -1}, {1, 0}};
}

Image draw_band(const PagePlan& page, const Band& band, std::span<const SharedPatch> pixels) {
  Image image(band.rows.size(), page.background);
  for (const size_t i : band.placements) {
    const Placement& placement = page.placements[i];
    const Point at = placement.rect.moved({0, -band.rows.y}).corner();
    if (placement.shape) {
      paste_nested(image, pixels[i]->pixels, at, placement, page.finish);
    } else {
      paste(image, pixels[i]->pixels, at);
    }
  }
  return image;
}

}  // namespace spritebake
