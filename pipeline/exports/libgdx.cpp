// The text atlas of libGDX, which Spine's runtimes read too.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "codecs/png_writer.hpp"
#include "exports/exporter.hpp"

namespace spritebake {
namespace {

/// libGDX divides by a region's width and height, so a blank sprite needs a clear pixel. That pixel is a page of its
/// own: the atlas's pages may have no room for it, and there a filter could mix its neighbours in.
constexpr const char* libgdx_blank_file = "libgdx-blank.png";
constexpr Size libgdx_blank_size{1, 1};

/// The format has no quoting: a name is a line, which is trimmed, and which is a field if it has a colon.
/// Returns what is wrong with the name, or nothing.
std::string_view libgdx_name_fault(std::string_view name) {
  if (name.empty()) return "is empty";
  if (name.find(':') != std::string_view::npos) return "has a colon";
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    return "has a line break or another control character";
  if (name.starts_with(' ') || name.ends_with(' ')) return "starts or ends with a space";
  return {};
}

/// Throws one Error that holds every name that libGDX cannot take. `ending` is added to the animations' names.
void check_libgdx_names(const Manifest& manifest, const std::string& ending) {
  std::map<std::string_view, std::vector<std::string>> by_fault;
  const auto check = [&](std::string_view noun, std::string_view name) {
    const std::string_view fault = libgdx_name_fault(name);
    if (!fault.empty()) by_fault[fault].push_back(fmt::format("the {} {}", noun, in_quotes(name)));
  };
  for (const Manifest::Entry& sprite : manifest.sprites) check("sprite", sprite.name);
  std::vector<std::string> clashes;
  for (const auto& [animation, frames] : manifest.animations) {
    const std::string name = animation + ending;
    check("animation", name);
    if (manifest.find(name) != nullptr) {
      clashes.push_back(in_quotes(name));
    }
  }

  std::vector<std::string> faults;
  faults.reserve(by_fault.size() + 1);
  for (const auto& [fault, names] : by_fault) {
    faults.push_back(fmt::format("libGDX cannot load {}, since {} name {}", join(names, ", "),
                                 names.size() == 1 ? "its" : "each", fault));
  }
  if (!clashes.empty()) {
    faults.push_back(fmt::format("libGDX cannot tell the animation{0} {1} from the sprite{0} of the same name",
                                 clashes.size() == 1 ? "" : "s", join(clashes, ", ")));
  }
  if (faults.empty()) return;
  throw Error({}, join(faults, "; "),
              clashes.empty()
                  ? "rename each"
                  : R"(rename each, or for a clash export {"format": "libgdx", "animation_suffix": "_frames"})");
}

std::string libgdx_page(const Manifest::Page& page, bool premultiplied, bool linear) {
  return fmt::format("{0}\n  size: {1}, {2}\n  format: RGBA8888\n  filter: {3}, {3}\n  repeat: none\n  pma: {4}\n",
                     page.file, page.size.w, page.size.h, linear ? "Linear" : "Nearest", premultiplied);
}

std::string libgdx_region(std::string_view name, const Manifest::Entry& region) {
  const Rect box = region.is_blank() ? rect_of(libgdx_blank_size, region.box.corner()) : region.box;
  // The bounds count from the top of the page, but the offsets from the bottom of the sprite.
  std::string text =
      fmt::format("{}\n  bounds: {}, {}, {}, {}\n  offsets: {}, {}, {}, {}\n", name, region.place.at.x,
                  region.place.at.y, box.w, box.h, box.x, region.size.h - box.y - box.h, region.size.w, region.size.h);
  if (region.place.rotated) text += "  rotate: true\n";
  if (const std::optional<Borders> borders = region.own_settings().borders) {
    text += fmt::format("  split: {}, {}, {}, {}\n", borders->left, borders->right, borders->top, borders->bottom);
  }
  if (const SpriteSettings own = region.own_settings(); own.content && own.content != own.borders) {
    text += fmt::format("  pad: {}, {}, {}, {}\n", own.content->left, own.content->right, own.content->top,
                        own.content->bottom);
  }
  if (const std::optional<Pivot> pivot = region.own_settings().pivot) {
    // A region's own fields hold only integers.
    constexpr double millionths = 1e6;
    text += fmt::format("  pivot: {}, {}\n", std::llround(pivot->x * millionths),
                        std::llround((1 - pivot->y) * millionths));
  }
  return text;
}

bool has_blank_sprite(const Manifest& manifest) {
  return std::ranges::any_of(manifest.sprites, &Manifest::Entry::is_blank);
}

std::string libgdx_atlas(const Manifest& manifest, bool linear, const std::string& animation_suffix) {
  std::vector<std::string> pages;
  pages.reserve(manifest.pages.size() + 1);
  for (const Manifest::Page& page : manifest.pages) pages.push_back(libgdx_page(page, manifest.premultiply, linear));
  if (has_blank_sprite(manifest))
    pages.push_back(libgdx_page({libgdx_blank_file, libgdx_blank_size}, manifest.premultiply, linear));
  const auto page_of = [&](const Manifest::Entry& region) -> std::string& {
    return region.is_blank() ? pages.back() : pages[static_cast<size_t>(region.place.page)];
  };
  for (const Manifest::Entry& sprite : manifest.sprites) page_of(sprite) += libgdx_region(sprite.name, sprite);

  // An animation is a run of regions that share a name and differ in their index.
  for (const auto& [animation, frames] : manifest.animations) {
    const std::string name = animation + animation_suffix;
    for (size_t index = 0; index < frames.size(); ++index) {
      const Manifest::Entry region = region_of_frame(manifest, frames[index]);
      page_of(region) += fmt::format("{}  index: {}\n  ms: {}\n", libgdx_region(name, region), index, frames[index].ms);
      if (manifest.repeats.contains(animation))
        page_of(region) += fmt::format("  plays: {}\n", manifest.repeats.at(animation));
    }
  }
  return join(pages, "\n");
}

}  // namespace

std::vector<ExportedFile> plan_libgdx(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  const Json* filter = request.options != nullptr ? request.options->find("filter") : nullptr;
  const Json* given_suffix = request.options != nullptr ? request.options->find("animation_suffix") : nullptr;
  const bool linear = filter != nullptr && filter->choice({"nearest", "linear"}) == 1;
  const std::string suffix = given_suffix != nullptr ? given_suffix->string() : "";
  
  check_libgdx_names(manifest, suffix);

  std::vector<ExportedFile> files;
  files.push_back(
      {request.atlas + ".atlas", [&manifest, linear, suffix] { return libgdx_atlas(manifest, linear, suffix); }});
  if (has_blank_sprite(manifest)) {
    files.push_back({libgdx_blank_file, [] { return encode_png(Image(libgdx_blank_size)); }});
  } else if (manifest.pages.empty()) {
    throw Error({}, "libGDX cannot load an atlas that has no page", "add a sprite, or remove this export");
  }
  return files;
}

}  // namespace spritebake
