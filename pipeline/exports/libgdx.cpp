#include "exports/libgdx.hpp"

#include <algorithm>
#include <cmath>

#include "exports/regions.hpp"

namespace spritebake {
namespace {

void check_libgdx_settings(const AtlasSettings& settings) {
  // The format can say "rotate: 270", but libGDX's sprites and Spine's region attachments take that for no turn.
  if (settings.rotate) {
    throw Error({}, "libGDX cannot draw rotated sprites that are turned clockwise, as these are",
                R"(set "rotate" to false in "atlas")");
  }
  if (settings.image == ImageFormat::webp)
    throw Error({}, "libGDX cannot load WebP pages", R"(set "image" to "png" in "atlas")");
}

/// The format has no quoting: a name is a line, which is trimmed, and which is a field if it has a colon.
void check_libgdx_name(std::string_view noun, std::string_view name) {
  const auto refuse = [&](std::string_view fault) {
    throw Error({}, fmt::format("libGDX cannot load the {} {}, since its name {}", noun, in_quotes(name), fault),
                fmt::format("rename the {}", noun));
  };
  if (name.empty()) refuse("is empty");
  if (name.find(':') != std::string_view::npos) refuse("has a colon");
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    refuse("has a line break or another control character");
  if (name.starts_with(' ') || name.ends_with(' ')) refuse("starts or ends with a space");
}

std::string libgdx_page(const Manifest::Page& page, bool premultiplied, bool linear) {
  return fmt::format("{0}\n  size: {1}, {2}\n  format: RGBA8888\n  filter: {3}, {3}\n  repeat: none\n  pma: {4}\n",
                     page.file, page.size.w, page.size.h, linear ? "Linear" : "Nearest", premultiplied);
}

std::string libgdx_region(std::string_view name, const Manifest::Entry& region) {
  const Rect& box = region.box;
  // The bounds count from the top of the page, but the offsets from the bottom of the sprite.
  std::string text =
      fmt::format("{}\n  bounds: {}, {}, {}, {}\n  offsets: {}, {}, {}, {}\n", name, region.place.at.x,
                  region.place.at.y, box.w, box.h, box.x, region.size.h - box.y - box.h, region.size.w, region.size.h);
  if (const std::optional<Borders> borders = region_borders(region)) {
    text += fmt::format("  split: {}, {}, {}, {}\n", borders->left, borders->right, borders->top, borders->bottom);
  }
  if (const std::optional<Pivot> pivot = region_pivot(region)) {
    // A region's own fields hold only integers.
    constexpr double millionths = 1e6;
    text += fmt::format("  pivot: {}, {}\n", std::llround(pivot->x * millionths),
                        std::llround((1 - pivot->y) * millionths));
  }
  return text;
}

}  // namespace

std::vector<ExportedFile> write_libgdx(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  const Json* filter = request.options != nullptr ? request.options->find("filter") : nullptr;
  const Json* suffix = request.options != nullptr ? request.options->find("animation_suffix") : nullptr;
  const bool linear = filter != nullptr && filter->choice({"nearest", "linear"}) == 1;
  const std::string ending = suffix != nullptr ? suffix->string() : "";
  check_libgdx_settings(request.settings);
  need_a_page(manifest, "libGDX");

  std::vector<std::string> pages;
  pages.reserve(manifest.pages.size());
  for (const Manifest::Page& page : manifest.pages) pages.push_back(libgdx_page(page, manifest.premultiply, linear));
  for (const Manifest::Entry& sprite : manifest.sprites) {
    check_libgdx_name("sprite", sprite.name);
    pages[page_listing(sprite)] += libgdx_region(sprite.name, sprite);
  }
  // An animation is a run of regions that share a name and differ in their index.
  for (const auto& [animation, frames] : manifest.animations) {
    const std::string name = animation + ending;
    check_libgdx_name("animation", name);
    if (std::ranges::binary_search(manifest.sprites, name, {}, &Manifest::Entry::name)) {
      throw Error({}, fmt::format("libGDX cannot tell the animation {} from the sprite of that name", in_quotes(name)),
                  R"(rename one, or export {"format": "libgdx", "animation_suffix": "_frames"})");
    }
    for (size_t index = 0; index < frames.size(); ++index) {
      const Manifest::Entry region = region_of_frame(manifest, frames[index]);
      pages[page_listing(region)] +=
          fmt::format("{}  index: {}\n  ms: {}\n", libgdx_region(name, region), index, frames[index].ms);
    }
  }
  return {{request.atlas + ".atlas", join(pages, "\n")}};
}

}  // namespace spritebake
