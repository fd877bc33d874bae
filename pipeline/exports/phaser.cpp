#include "exports/phaser.hpp"

#include "exports/json_frame.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

void check_phaser_settings(const AtlasSettings& settings) {
  // Its loader takes "rotated", but then only mirrors the frame: no renderer swaps the axes.
  if (settings.rotate) throw Error({}, "Phaser cannot draw rotated sprites", R"(set "rotate" to false in "atlas")");
  if (settings.premultiply) {
    throw Error({}, "Phaser cannot load premultiplied pages, since it premultiplies every image itself",
                R"(set "premultiply" to false in "atlas")");
  }
}

std::string phaser_frame(const Manifest::Entry& region) {
  // A texture's frames are the keys of a plain object, on which Phaser calls hasOwnProperty. __BASE is the whole page.
  refuse_reserved_name("Phaser", "sprite", region.name, {"__BASE", "__proto__", "hasOwnProperty"});
  JsonMembers members = json_frame(region);
  members.emplace_back("filename", json_string(region.name));
  if (const std::optional<Borders> borders = region_borders(region)) {
    const Size middle{region.size.w - borders->left - borders->right, region.size.h - borders->top - borders->bottom};
    members.emplace_back("scale9Borders", json_rectangle(rect_of(middle, {borders->left, borders->top})));
  }
  return json_object(std::move(members));
}

std::string phaser_textures(const Manifest& manifest, const PagedRegions& regions) {
  std::vector<std::string> textures;
  for (size_t page = 0; page < manifest.pages.size(); ++page) {
    std::vector<std::string> frames;
    for (const Manifest::Entry& region : regions.pages[page]) frames.push_back(phaser_frame(region));
    JsonMembers texture = {
        {"format", json_string("RGBA8888")},
        {"frames", json_array_lines(frames, 3)},
        {"image", json_string(manifest.pages[page].file)},
        {"scale", fmt::format("{}", manifest.scale)},
        {"size", json_extent(manifest.pages[page].size)},
    };
    textures.push_back(json_object_lines(std::move(texture), 2));
  }
  return json_object_lines({{"textures", json_array_lines(textures, 1)}}, 0) + "\n";
}

std::string phaser_animations(const std::string& atlas, const Animations& animations) {
  std::vector<std::string> items;
  for (const auto& [name, frames] : animations) {
    std::vector<std::string> steps;
    int64_t total_ms = 0;
    for (const Frame& frame : frames) {
      steps.push_back(json_object({{"duration", std::to_string(frame.ms)}, {"frame", json_string(frame.sprite)}}));
      total_ms += frame.ms;
    }
    // A game has one set of animations for all its atlases, hence the atlas in the key.
    items.push_back(json_object({
        {"defaultTextureKey", json_string(atlas)},
        {"duration", std::to_string(total_ms)},
        {"frames", json_array(steps)},
        {"key", json_string(fmt::format("{}/{}", atlas, name))},
        {"repeat", "-1"},
    }));
  }
  return json_object_lines({{"anims", json_array_lines(items, 1)}}, 0) + "\n";
}

}  // namespace

std::vector<ExportedFile> write_phaser(const ExportRequest& request) {
  check_phaser_settings(request.settings);
  need_a_page(request.manifest, "Phaser");
  const PagedRegions regions = paged_regions(request.manifest);
  std::string textures = phaser_textures(request.manifest, regions);
  return {{"phaser.json", std::move(textures)},
          {"phaser-animations.json", phaser_animations(request.atlas, regions.animations)}};
}

}  // namespace spritebake
