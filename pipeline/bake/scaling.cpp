#include "engine/scaling.hpp"

#include <algorithm>
#include <cstdlib>

#include "atlas/scales.hpp"
#include "base/limits.hpp"

namespace spritebake {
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
  if (!sprite.settings || !sprite.settings->borders) return;
  SpriteSettings settings = *sprite.settings;
  settings.borders = scaled_borders(*settings.borders, from, to);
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
