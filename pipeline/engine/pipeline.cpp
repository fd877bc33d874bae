#include "engine/pipeline.hpp"

#include <ranges>

#include "engine/encode.hpp"
#include "engine/measure.hpp"
#include "engine/pin.hpp"
#include "engine/provenance.hpp"
#include "engine/scaling.hpp"
#include "engine/validate.hpp"

namespace spritebake {
namespace {

void pack_scale(ScalePlan& scale, const Rule& rule, Workspace& work) {
  Diagnostics found;
  scale.measured = measure(scale.description, rule.atlas, work);
  check_sizes(scale.description.sprites, scale.sprites(), rule.atlas, found);
  if (!found.has_errors() && !work.diagnostics.has_errors()) {
    scale.layout = lay_out(scale.sprites(), rule.atlas, scale.pins);
    check_page_count(scale.layout, rule, found);
    if (!rule.exports.empty()) scale.exports = write_exports(rule, make_manifest(rule, scale, {}), found);
  }
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

/// All of its files but the manifest.
FileTable write_scale(const ScalePlan& scale, std::span<const PagePlan> images, const AtlasSettings& settings,
                      Output& output, Workspace& work) {
  const SpritePixels pixels = [&](size_t i) {
    return work.supply.trimmed(*measured_recipe(scale.description, i).recipe, scale.measured[i].facts);
  };
  FileTable files = encode_images(images, scale.layout.pages.size(), settings, pixels, output, work);
  for (const auto& [name, bytes] : scale.exports) files[scale.path_of(name)] = output.offer(scale.path_of(name), bytes);
  return files;
}

}  // namespace

std::optional<AtlasPlan> plan_atlas(const std::string& name, Workspace& work, Lock lock) {
  AtlasPlan plan{read_rule(name, work.project.kinds, work.sources)};
  std::vector<Pins> pins(plan.rule.atlas.scales.size());
  if (lock == Lock::obey) pins = read_pins(plan.rule, work.sources);

  Description description = plan.rule.kind.describe(plan.rule, work.sources);
  check_sprite_count(description.sprites.size(), plan.rule.json.position());
  sort_and_check_names(description, work.diagnostics);
  run_jobs(description.jobs, work);

  plan.scales = split_into_scales(std::move(description), plan.rule, work.diagnostics);
  for (size_t i = 0; i < plan.scales.size(); ++i) {
    plan.scales[i].pins = std::move(pins[i]);
    pack_scale(plan.scales[i], plan.rule, work);
  }
  if (work.diagnostics.has_errors()) return std::nullopt;
  return plan;
}

AtlasSummary write_atlas(const AtlasPlan& plan, Output& output, Workspace& work) {
  std::vector<std::vector<PagePlan>> images;
  images.reserve(plan.scales.size());
  for (const ScalePlan& scale : plan.scales) images.push_back(plan_images(scale, plan.rule.atlas));
  output.expect(file_names(plan, images));

  AtlasSummary summary = summarise(plan);
  FileTable files;
  // Backwards, since the first scale's manifest lists the others'.
  for (size_t i = plan.scales.size(); i-- > 0;) {
    const ScalePlan& scale = plan.scales[i];
    files.merge(write_scale(scale, images[i], plan.rule.atlas, output, work));
    const Manifest manifest = make_manifest(plan.rule, scale, files);
    files[scale.path_of(manifest_name)] = output.offer(scale.path_of(manifest_name), write_manifest(manifest));
    for (const Manifest::Page& page : manifest.pages) summary.page_bytes += manifest.files.at(page.file).bytes;
  }
  const Digest manifest = files.extract(manifest_name).mapped().digest;
  output.offer(provenance_name, write_provenance(work.reader.observations(), manifest, files));
  summary.loose_files = files.size() - summary.pages;
  return summary;
}

}  // namespace spritebake
