#include "exports/pixi.hpp"

#include "exports/json_frame.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

// The loader keeps textures and animations in plain objects, where this key sets the prototype.
void check_pixi_name(std::string_view noun, std::string_view name) {
  refuse_reserved_name("PixiJS", noun, name, {"__proto__"});
}

std::string pixi_sheet_name(size_t page) { return page == 0 ? "pixi.json" : fmt::format("pixi-{}.json", page); }

std::string pixi_frames(std::span<const Manifest::Entry> regions, double scale) {
  JsonMembers frames;
  for (const Manifest::Entry& region : regions) {
    check_pixi_name("sprite", region.name);
    JsonMembers members = json_frame(region);
    if (const std::optional<Borders> borders = region_borders(region)) {
      // The loader divides every length by the sheet's scale but these.
      members.emplace_back(
          "borders", fmt::format(R"({{"bottom": {}, "left": {}, "right": {}, "top": {}}})", borders->bottom / scale,
                                 borders->left / scale, borders->right / scale, borders->top / scale));
    }
    frames.emplace_back(region.name, json_object(std::move(members)));
  }
  return json_object_lines(std::move(frames), 1);
}

/// The format lists only an animation's names, so its times lie beside it.
JsonMembers pixi_animations(const Animations& animations) {
  JsonMembers names;
  JsonMembers durations;
  for (const auto& [name, frames] : animations) {
    check_pixi_name("animation", name);
    std::vector<std::string> sprites;
    std::vector<std::string> times;
    for (const Frame& frame : frames) {
      sprites.push_back(frame.sprite);
      times.push_back(std::to_string(frame.ms));
    }
    names.emplace_back(name, json_strings(sprites));
    durations.emplace_back(name, json_array(times));
  }
  return {{"animations", json_object_lines(std::move(names), 1)},
          {"durations", json_object_lines(std::move(durations), 1)}};
}

std::string pixi_meta(const Manifest& manifest, size_t page) {
  JsonMembers meta = {
      {"app", json_string("spritebake")},
      {"format", json_string("RGBA8888")},
      {"image", json_string(manifest.pages[page].file)},
      {"scale", json_string(fmt::format("{}", manifest.scale))},
      {"size", json_extent(manifest.pages[page].size)},
  };
  // Links back to the first sheet would only repeat what the loader works out, and grow with the square of the pages.
  if (page == 0 && manifest.pages.size() > 1) {
    std::vector<std::string> others;
    for (size_t other = 1; other < manifest.pages.size(); ++other) others.push_back(pixi_sheet_name(other));
    meta.emplace_back("related_multi_packs", json_strings(others));
  }
  return json_object_lines(std::move(meta), 1);
}

}  // namespace

std::vector<ExportedFile> write_pixi(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  need_a_page(manifest, "PixiJS");
  const PagedRegions regions = paged_regions(manifest);
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < manifest.pages.size(); ++page) {
    JsonMembers sheet;
    if (page == 0) sheet = pixi_animations(regions.animations);
    sheet.emplace_back("frames", pixi_frames(regions.pages[page], manifest.scale));
    sheet.emplace_back("meta", pixi_meta(manifest, page));
    files.push_back({pixi_sheet_name(page), json_object_lines(std::move(sheet), 0) + "\n"});
  }
  return files;
}

}  // namespace spritebake
