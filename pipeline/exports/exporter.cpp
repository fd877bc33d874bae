#include "exports/exporter.hpp"

#include <algorithm>
#include <cassert>
#include <set>
#include <vector>

namespace spritebake {

// Each is in the file of its engine.
using ExportPlan = std::vector<ExportedFile>(const ExportRequest& request);
ExportPlan plan_cpp, plan_godot, plan_libgdx, plan_love, plan_phaser, plan_pixi;

std::span<const Exporter> all_exporters() {
  using namespace can;
  constexpr unsigned turn_either_way = turn_clockwise | turn_anticlockwise;
  static const std::vector<Exporter> exporters = {
      {"cpp", "C++", turn_either_way | premultiply | load_webp | have_no_page | list_all_maps, plan_cpp},
      {"godot", "Godot", premultiply | load_webp | have_no_page, plan_godot},
      // The format can say "rotate: 270", but libGDX's sprites and Spine's attachments take that for no turn.
      {"libgdx", "libGDX", turn_anticlockwise | premultiply | have_no_page, plan_libgdx, {"animation_suffix", "filter"}},
      {"love", "LÖVE", turn_either_way | premultiply | have_no_page | list_all_maps, plan_love},
      // Its loader takes "rotated", but then only mirrors the frame. It premultiplies every image itself.
      {"phaser", "Phaser", load_webp | show_normal_maps, plan_phaser},
      {"pixi", "PixiJS", turn_clockwise | premultiply | load_webp, plan_pixi},
  };
  return exporters;
}

std::vector<Diagnostic> find_mismatches(const Exporter& exporter, const ExportRequest& request) {
  const AtlasSettings& settings = request.settings;
  const Manifest& manifest = request.manifest;
  std::vector<Diagnostic> found;
  const auto lacks = [&](unsigned abilities) { return (exporter.abilities & abilities) == 0; };
  const auto refuse = [&](std::string_view what, std::string remedy) {
    found.push_back({{}, Severity::error, fmt::format("{} cannot {}", exporter.engine, what), std::move(remedy)});
  };
  const auto leave_out = [&](std::string_view what) {
    found.push_back({{}, Severity::note, fmt::format("the {} export leaves out {}", exporter.name, what),
                     "the game can find that in manifest.json"});
  };

  if (settings.rotate && lacks(can::turn_clockwise | can::turn_anticlockwise)) {
    refuse("draw rotated sprites", R"(set "rotate" to false in "atlas")");
  } else if (settings.rotate && lacks(settings.anticlockwise ? can::turn_anticlockwise : can::turn_clockwise)) {
    refuse(fmt::format("draw rotated sprites that are turned {}clockwise, as these are", settings.anticlockwise ? "anti" : ""),
           fmt::format(R"(set "rotate" to {} or to false in "atlas")", settings.anticlockwise ? "true" : R"("anticlockwise")"));
  }
  if (settings.premultiply && lacks(can::premultiply))
    refuse("load premultiplied pages", R"(set "premultiply" to false in "atlas")");
  if (settings.encoder != &png_encoder() && lacks(can::load_webp))
    refuse(fmt::format("load {} pages", settings.encoder->title), R"(set "image" to "png" in "atlas")");
  if (manifest.pages.empty() && lacks(can::have_no_page))
    refuse("load an atlas that has no page", "add a sprite that is not blank, or remove this export");

  if (!manifest.pages.empty() && lacks(can::list_all_maps)) {
    for (const auto& [map, file] : manifest.pages.front().maps) {
      if (map != "normal" || lacks(can::show_normal_maps)) leave_out("the map " + in_quotes(map));
    }
  }
  if (!manifest.tilesets.empty()) leave_out("the tilesets");
  return found;
}

Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame) {
  const Manifest::Entry* sprite = manifest.find(frame.sprite);
  assert(sprite != nullptr);
  Manifest::Entry region = *sprite;
  region.box.x += frame.dx;
  region.box.y += frame.dy;
  return region;
}

PagedRegions paged_regions(const Manifest& manifest) {
  assert(!manifest.pages.empty());
  PagedRegions regions;
  regions.pages.resize(manifest.pages.size());
  for (const Manifest::Entry& sprite : manifest.sprites) regions.pages[page_listing(sprite)].push_back(sprite);

  regions.animations = manifest.animations;
  regions.animations_on.resize(manifest.pages.size());
  regions.blank_copies.resize(manifest.pages.size());
  std::set<std::pair<size_t, std::string>> copies;
  for (auto& [animation, frames] : regions.animations) {
    std::set<size_t> pages;
    for (const Frame& frame : frames) {
      if (const Manifest::Entry* sprite = manifest.find(frame.sprite); !sprite->is_blank()) pages.insert(page_listing(*sprite));
    }
    const size_t home = pages.size() == 1 ? *pages.begin() : 0;
    if (pages.size() <= 1) regions.animations_on[home].push_back(animation);
    for (Frame& frame : frames) {
      Manifest::Entry region = region_of_frame(manifest, frame);
      const bool is_moved = frame.dx != 0 || frame.dy != 0;
      if (is_moved) {
        region.name += fmt::format("{:+}{:+}", frame.dx, frame.dy);
        while (manifest.find(region.name) != nullptr) region.name += '+';
        frame = {region.name, frame.ms};
        if (copies.emplace(page_listing(region), region.name).second) regions.pages[page_listing(region)].push_back(region);
      }
      if (region.is_blank() && home > 0 && copies.emplace(home, region.name).second) regions.blank_copies[home].push_back(region);
    }
  }
  return regions;
}

size_t page_listing(const Manifest::Entry& region) { return static_cast<size_t>(std::max(region.place.page, 0)); }

}  // namespace spritebake
