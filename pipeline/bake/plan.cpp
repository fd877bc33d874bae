#include "engine/plan.hpp"

#include "engine/provenance.hpp"

namespace spritebake {

std::vector<PagePlan> plan_images(const ScalePlan& scale, const AtlasSettings& settings) {
  std::vector<PagePlan> images = plan_pages(scale.sprites(), scale.layout, settings);
  for (PagePlan& page : images) page.file = scale.path_of(page.file);
  for (size_t i = scale.sprites().size(); i < scale.measured.size(); ++i) {
    images.push_back(plan_loose_image(scale.measured[i], i));
  }
  return images;
}

Manifest make_manifest(const Rule& rule, const ScalePlan& scale) {
  Manifest manifest{.animations = scale.description.animations,
                    .section_name = std::string(rule.kind.name),
                    .section = scale.description.section,
                    .premultiply = rule.atlas.premultiply,
                    .extrude = rule.atlas.extrude,
                    .scale = scale.scale};
  for (const Layout::Page& page : scale.layout.pages) {
    manifest.pages.push_back({page_file_name(page.number, rule.atlas), page.size});
  }
  for (size_t i = 0; i < scale.sprites().size(); ++i) {
    const Sprite& sprite = scale.measured[i];
    manifest.sprites.push_back(
        {sprite.name, scale.layout.places[i], sprite.stored, sprite.facts.size, scale.description.sprites[i].settings});
  }
  return manifest;
}

FileTable files_within(const ScalePlan& scale, const FileTable& files) {
  const std::string prefix = scale.path_of("");
  FileTable within;
  for (const auto& [path, facts] : files) {
    if (path.starts_with(prefix)) within.emplace(path.substr(prefix.size()), facts);
  }
  return within;
}

std::set<std::string> file_names(const AtlasPlan& plan, std::span<const std::vector<PagePlan>> images) {
  std::set<std::string> names = {provenance_name};
  const auto add = [&](const std::string& name) {
    if (!names.insert(name).second) plan.rule.json.fail("two files of this atlas would be named " + in_quotes(name));
  };
  for (size_t i = 0; i < plan.scales.size(); ++i) {
    const ScalePlan& scale = plan.scales[i];
    add(scale.path_of(manifest_name));
    for (const PagePlan& image : images[i]) add(image.file);
    for (const ExportedFile& file : scale.exports) add(scale.path_of(file.name));
  }
  return names;
}

AtlasSummary summarise(const AtlasPlan& plan) {
  const Description& first = plan.scales.front().description;
  AtlasSummary summary{.sprites = first.sprites.size(), .loose_files = first.loose_images.size()};
  for (const ScalePlan& scale : plan.scales) summary.pages += scale.layout.pages.size();
  return summary;
}

}  // namespace spritebake
