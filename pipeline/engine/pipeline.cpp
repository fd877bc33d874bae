#include "engine/pipeline.hpp"

#include "engine/encode.hpp"
#include "engine/measure.hpp"
#include "engine/provenance.hpp"
#include "engine/validate.hpp"

namespace spritebake {
namespace {

Pins read_pins(const std::string& name, Sources& sources) {
  const SourcePath path = lock_path(name);
  try {
    return sources.kind_of(path) == FileKind::absent ? Pins{} : read_lock(sources.json(path, DuplicateKeys::last_wins));
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.note +=
        fmt::format("{}`spritebake pin --repack` starts a new lock", diagnostic.note.empty() ? "" : "; ");
    sources.diagnostics().add(std::move(diagnostic));
    return {};
  }
}

Manifest make_manifest(const AtlasPlan& plan, std::span<const PagePlan> pages, FileTable files) {
  Manifest manifest{.animations = plan.description.animations,
                    .files = std::move(files),
                    .section_name = std::string(plan.rule.kind.name),
                    .section = plan.description.section,
                    .premultiply = plan.rule.atlas.premultiply,
                    .extrude = plan.rule.atlas.extrude};
  for (const PagePlan& page : pages) manifest.pages.push_back({page.file, page.size});
  for (size_t i = 0; i < plan.sprites().size(); ++i) {
    const Sprite& sprite = plan.measured[i];
    manifest.sprites.push_back(
        {sprite.name, plan.layout.places[i], sprite.stored, sprite.facts.size, plan.description.sprites[i].settings});
  }
  return manifest;
}

std::set<std::string> file_names(const AtlasPlan& plan, std::span<const PagePlan> images) {
  std::set<std::string> names = {manifest_name, provenance_name};
  const auto add = [&](const std::string& name) {
    if (!names.insert(name).second) plan.rule.json.fail("two files of this atlas would be named " + in_quotes(name));
  };
  for (const PagePlan& image : images) add(image.file);
  for (const ExportedFile& file : plan.exports) add(file.name);
  return names;
}

}  // namespace

std::optional<AtlasPlan> plan_atlas(const std::string& name, Workspace& work, Lock lock) {
  AtlasPlan plan{read_rule(name, work.project.kinds, work.sources)};
  const AtlasSettings& settings = plan.rule.atlas;
  if (lock == Lock::obey) plan.pins = read_pins(name, work.sources);

  plan.description = plan.rule.kind.describe(plan.rule, work.sources);
  check_sprite_count(plan.description.sprites.size(), plan.rule.json.position());
  sort_and_check_names(plan.description, work.diagnostics);

  run_jobs(plan.description.jobs, work);
  plan.measured = measure(plan.description, settings, work);
  check_sizes(plan.description.sprites, plan.sprites(), settings, work.diagnostics);
  if (work.diagnostics.has_errors()) return std::nullopt;

  plan.layout = lay_out(plan.sprites(), settings, plan.pins);
  check_page_count(plan.layout, plan.rule, work.diagnostics);
  if (!plan.rule.exports.empty()) {
    const Manifest manifest = make_manifest(plan, plan_pages(plan.sprites(), plan.layout, settings), {});
    plan.exports = write_exports(plan.rule, manifest, work.diagnostics);
  }
  if (work.diagnostics.has_errors()) return std::nullopt;
  return plan;
}

AtlasSummary write_atlas(const AtlasPlan& plan, Output& output, Workspace& work) {
  std::vector<PagePlan> images = plan_pages(plan.sprites(), plan.layout, plan.rule.atlas);
  const size_t page_count = images.size();
  for (size_t i = plan.sprites().size(); i < plan.measured.size(); ++i) {
    images.push_back(plan_loose_image(plan.measured[i], i));
  }
  output.expect(file_names(plan, images));

  const SpritePixels pixels = [&](size_t i) {
    return work.supply.trimmed(*measured_recipe(plan.description, i).recipe, plan.measured[i].facts);
  };
  FileTable files = encode_images(images, page_count, plan.rule.atlas, pixels, output, work);
  for (const ExportedFile& file : plan.exports) files[file.name] = output.offer(file.name, file.bytes);

  const Manifest manifest = make_manifest(plan, std::span(images).first(page_count), std::move(files));
  const FileFacts manifest_facts = output.offer(manifest_name, write_manifest(manifest));
  output.offer(provenance_name, write_provenance(work.reader.observations(), manifest_facts.digest, manifest.files));

  AtlasSummary summary{manifest.sprites.size(), page_count, 0, manifest.files.size() - page_count};
  for (const Manifest::Page& page : manifest.pages) summary.page_bytes += manifest.files.at(page.file).bytes;
  return summary;
}

}  // namespace spritebake
