#include "engine/pipeline.hpp"

#include "base/parallel.hpp"
#include "engine/encode.hpp"
#include "engine/measure.hpp"
#include "engine/pin.hpp"
#include "engine/provenance.hpp"
#include "engine/scaling.hpp"
#include "engine/validate.hpp"

namespace spritebake {
namespace {

void check_sizes(const ScalePlan& scale, const Rule& rule, Workspace& work) {
  Diagnostics found;
  report_oversize(find_oversize(scale.description, rule.atlas, work), rule.atlas, found);
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

void pack_scale(ScalePlan& scale, const Rule& rule, Workspace& work) {
  Diagnostics found;
  scale.measured = measure(scale.description, rule.atlas, work);
  scale.layout = lay_out(scale.sprites(), rule.atlas, scale.pins);
  check_page_count(scale.layout, rule, found);
  if (!rule.exports.empty()) scale.exports = write_exports(rule, make_manifest(rule, scale), found);
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

/// Adds the scale's files to `files`, its manifest last.
void write_scale(const Rule& rule, const ScalePlan& scale, std::span<const PagePlan> images, FileTable& files,
                 Output& output, Workspace& work) {
  const SpritePixels pixels = [&](size_t i) {
    return work.supply.trimmed(*measured_recipe(scale.description, i).recipe, scale.measured[i].facts);
  };
  JsonMembers draft;
  in_parallel({[&] { files.merge(encode_images(images, scale.layout.pages.size(), rule.atlas, pixels, output, work)); },
               [&] { draft = draft_manifest(make_manifest(rule, scale)); }});
  for (const auto& [name, bytes] : scale.exports) files[scale.path_of(name)] = output.offer(scale.path_of(name), bytes);
  const std::string manifest = scale.path_of(manifest_name);
  files[manifest] = output.offer(manifest, finish_manifest(std::move(draft), files_within(scale, files)));
}

}  // namespace

std::optional<AtlasPlan> plan_atlas(const std::string& name, Workspace& work, Lock lock) {
  AtlasPlan plan{read_rule(name, work.project.kinds, work.sources)};
  std::vector<Pins> pins(plan.rule.atlas.scales.size());
  if (lock == Lock::obey) pins = read_pins(plan.rule, work.sources);

  Description description = plan.rule.kind.describe(plan.rule, work.sources);
  check_sprite_count(description.sprites.size(), plan.rule.json.position());
  size_t frames = 0;
  for (const auto& [animation, list] : description.animations) frames += list.size();
  check_frame_count(frames, plan.rule.json.position());
  sort_and_check_names(description, work.diagnostics);
  run_jobs(description.jobs, work);

  plan.scales = split_into_scales(std::move(description), plan.rule, work.diagnostics);
  for (const ScalePlan& scale : plan.scales) check_sizes(scale, plan.rule, work);
  for (size_t i = 0; i < plan.scales.size() && !work.diagnostics.has_errors(); ++i) {
    plan.scales[i].pins = std::move(pins[i]);
    pack_scale(plan.scales[i], plan.rule, work);
  }
  if (work.diagnostics.has_errors()) return std::nullopt;
  return plan;
}

WrittenAtlas write_atlas(const AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work) {
  std::vector<std::vector<PagePlan>> images;
  images.reserve(plan.scales.size());
  for (const ScalePlan& scale : plan.scales) images.push_back(plan_images(scale, plan.rule.atlas));
  output.expect(file_names(plan, images));

  WrittenAtlas written{summarise(plan)};
  FileTable files;
  std::string input_table;
  const auto write_scales = [&] {
    // Backwards, since the first scale's manifest lists the others'.
    for (size_t i = plan.scales.size(); i-- > 0;) {
      write_scale(plan.rule, plan.scales[i], images[i], files, output, work);
      for (const PagePlan& page : std::span(images[i]).first(plan.scales[i].layout.pages.size())) {
        written.summary.page_bytes += files.at(page.file).bytes;
      }
    }
  };
  // Encoding may read a source again, but none for the first time.
  in_parallel({write_scales, [&] { input_table = write_input_table(written.inputs = work.reader.observations()); }});
  const Digest manifest = files.extract(manifest_name).mapped().digest;
  output.offer(provenance_name, write_provenance(std::move(input_table), manifest, files, write_owner(owner)));
  written.summary.loose_files = files.size() - written.summary.pages;
  return written;
}

}  // namespace spritebake
