#include "bake/plan.hpp"

#include <algorithm>
#include <cstdlib>

#include "atlas/settings.hpp"
#include "base/limits.hpp"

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
                    .repeats = scale.description.repeats,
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

AtlasSummary summarise(const AtlasPlan& plan) {
  const Description& first = plan.scales.front().description;
  AtlasSummary summary{.sprites = first.sprites.size(), .loose_files = first.loose_images.size()};
  for (const ScalePlan& scale : plan.scales) summary.pages += scale.layout.pages.size();
  return summary;
}

namespace {

void scale_sprite(NamedRecipe& sprite, double scale, ScaleFilter filter) {
  const Size from = sprite.recipe->size;
  const Size to = scaled_size(from, scale);
  try {
    check_image_size(to.w, to.h);
  } catch (const Error& error) {
    throw Error({sprite.origin}, error.diagnostic().message, R"(make it smaller, or lower the rule's "scales")");
  }
  sprite.recipe = scaled(std::move(sprite.recipe), to, filter);
  if (!sprite.settings || (!sprite.settings->borders && !sprite.settings->content)) return;
  SpriteSettings settings = *sprite.settings;
  for (std::optional<Borders>* margins : {&settings.borders, &settings.content}) {
    if (*margins) *margins = scaled_borders(**margins, from, to);
  }
  sprite.settings = std::make_shared<const SpriteSettings>(settings);
}

void scale_description(Description& description, double scale, const Rule& rule, Diagnostics& diagnostics) {
  for (NamedRecipe& sprite : description.sprites) {
    diagnostics.attempt([&] { scale_sprite(sprite, scale, rule.atlas.filter); });
  }
  for (auto& [name, frames] : description.animations) {
    for (Frame& frame : frames) {
      frame.dx = scaled_length(frame.dx, scale);
      frame.dy = scaled_length(frame.dy, scale);
      if (std::max(std::abs(frame.dx), std::abs(frame.dy)) <= limits::image_side) continue;
      diagnostics.error(rule.json.at("atlas").at("scales").position(),
                        fmt::format("the animation {} shifts a frame past the limit of {}", in_quotes(name),
                                    count_of(limits::image_side, "pixel")),
                        "shift it less, or lower the scale");
    }
  }
}

}  // namespace

std::vector<ScalePlan> split_into_scales(Description description, const Rule& rule, Diagnostics& diagnostics) {
  std::vector<ScalePlan> plans;
  plans.reserve(rule.atlas.scales.size());
  for (const double scale : rule.atlas.scales) plans.push_back({scale, scale_folder(rule.atlas, scale)});
  for (ScalePlan& plan : std::span(plans).subspan(1)) {
    plan.description.sprites = description.sprites;
    plan.description.animations = description.animations;
    plan.description.repeats = description.repeats;
    plan.description.section = description.section;
  }
  plans.front().description = std::move(description);
  for (ScalePlan& plan : plans) {
    if (plan.scale == 1) continue;
    Diagnostics found;
    scale_description(plan.description, plan.scale, rule, found);
    report_at_scale(found, plan.scale, rule.atlas, diagnostics);
  }
  return plans;
}

void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : found.sorted()) {
    if (scale != 1 || settings.scales.size() > 1) diagnostic.message.insert(0, fmt::format("at scale {}, ", scale));
    diagnostics.add(std::move(diagnostic));
  }
}

}  // namespace spritebake
