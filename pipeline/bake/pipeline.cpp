#include "bake/pipeline.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "bake/adjust.hpp"
#include "bake/encode.hpp"
#include "bake/measure.hpp"
#include "base/parallel.hpp"
#include "exports/exporter.hpp"
#include "publish/provenance.hpp"

namespace spritebake {
namespace {

/// For each of the rule's scales. They are empty if there is no pin file, or if it has a mistake, which is reported.
std::vector<Pins> read_pins(const Rule& rule, Sources& sources) {
  const SourcePath path = pin_file_path(rule.name);
  std::vector<Pins> pins(rule.atlas.scales.size());
  try {
    if (sources.kind_of(path) == FileKind::absent) return pins;
    const Json& file = sources.json(path, DuplicateKeys::last_wins);
    for (size_t i = 0; i < pins.size(); ++i)
      pins[i] = read_pin_file(file, scale_folder(rule.atlas, rule.atlas.scales[i]));
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.note +=
        fmt::format("{}`spritebake pin --repack` starts a new lock", diagnostic.note.empty() ? "" : "; ");
    sources.diagnostics().add(std::move(diagnostic));
  }
  return pins;
}

void check_sizes(const ScalePlan& scale, const Rule& rule, Workspace& work) {
  Diagnostics found;
  report_oversize(find_oversize(scale.description, rule.atlas, work), rule.atlas, found);
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

/// Reports each export that cannot be written, and leaves it out. `manifest` outlives the result.
std::vector<ExportedFile> plan_exports(const Rule& rule, const Manifest& manifest, Diagnostics& diagnostics) {
  std::vector<ExportedFile> files;
  for (const Exporter& exporter : all_exporters()) {
    if (!rule.exports_to(exporter.name)) continue;
    const Json& entry = *rule.exports.at(exporter.name);
    const ExportRequest request{rule.name, manifest, rule.atlas, entry.is_object() ? &entry : nullptr};
    bool can_be_written = true;
    for (Diagnostic& mismatch : find_mismatches(exporter, request)) {
      can_be_written = can_be_written && mismatch.severity != Severity::error;
      mismatch.position = entry.position();
      diagnostics.add(std::move(mismatch));
    }
    try {
      if (can_be_written) std::ranges::move(exporter.plan(request), std::back_inserter(files));
    } catch (const Error& error) {
      diagnostics.add((error.diagnostic().position.file.empty() ? error.at(entry.position()) : error).diagnostic());
    }
  }
  return files;
}

void pack_scale(ScalePlan& scale, const Rule& rule, Workspace& work) {
  Diagnostics found;
  scale.measured = measure(scale.description, rule.atlas, work);
  for (size_t i = 0; i < scale.description.maps.size(); ++i)
    scale.maps.push_back(measure_map(scale.description, i, std::span(scale.measured).first(scale.sprites().size()), work));
  scale.layout = lay_out(scale.sprites(), rule.atlas, scale.pins, scale.description.animations);
  check_page_count(scale.layout, rule, found);
  if (!rule.exports.empty()) plan_exports(rule, make_manifest(rule, scale), found);  // for their mistakes
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

/// The files of one scale, from their names to their bytes. Its exports refer to its manifest, so it never moves.
class ScaleWriter {
 public:
  ScaleWriter(const Rule& rule, const ScalePlan& scale, Workspace& work)
      : rule_(rule), scale_(scale), work_(work), images_(rule, scale) {
    if (rule.atlas.hashes_page_names()) images_.name_pages(page_facts_ = encoder().page_facts());
    if (rule.exports.empty()) return;
    manifest_ = make_manifest(rule, scale, page_facts_);
    Diagnostics reported_already;
    exports_ = plan_exports(rule, *manifest_, reported_already);
  }

  /// Throws an Error if a name is there already.
  void add_names(std::set<std::string>& names) const {
    const auto add = [&](const std::string& name) {
      if (!names.insert(name).second) rule_.json.fail("two files of this atlas would be named " + in_quotes(name));
    };
    add(scale_.path_of(manifest_name));
    std::set<std::string> pages;
    for (const PagePlan& page : images_.all().first(images_.page_count())) pages.insert(page.file);
    std::ranges::for_each(pages, add);
    for (const PagePlan& image : images_.all().subspan(images_.page_count())) add(image.file);
    for (const ExportedFile& file : exports_) add(scale_.path_of(file.name));
  }

  /// Encodes, exports and then writes the manifest, adding each file to `files`. Returns the bytes of the pages.
  uint64_t write(Output& output, FileTable& files) {
    JsonWriter draft;
    in_parallel({[&] { files.merge(encoder().write(output)); },
         [&] { draft = manifest_ ? draft_manifest(*manifest_) : draft_manifest(make_manifest(rule_, scale_, page_facts_)); }});
    write_exports(output, files);
    const std::string manifest = scale_.path_of(manifest_name);
    files[manifest] = output.offer(manifest, finish_manifest(std::move(draft), files_within(scale_, files)));

    uint64_t page_bytes = 0;
    for (const PagePlan& page : images_.all().first(images_.page_count())) page_bytes += files.at(page.file).bytes;
    return page_bytes;
  }

 private:
  /// Made at first need, so that it plans its jobs while the manifest is drafted.
  ImageEncoder& encoder() {
    const auto pixels = [this](size_t sprite) {
      const auto [recipe, facts] = images_.source_of(sprite);
      return work_.pixels.trimmed(recipe, facts);
    };
    return encoder_ ? *encoder_ : encoder_.emplace(images_.all(), images_.page_count(), rule_.atlas, pixels, work_);
  }

  void write_exports(Output& output, FileTable& files) {
    if (manifest_) manifest_->files = files_within(scale_, files);
    std::vector<FileFacts> facts(exports_.size());
    parallel_for(exports_.size(),
                 [&](size_t i) { facts[i] = output.offer(scale_.path_of(exports_[i].name), exports_[i].text()); });
    for (size_t i = 0; i < exports_.size(); ++i) files[scale_.path_of(exports_[i].name)] = facts[i];
  }

  const Rule& rule_;
  const ScalePlan& scale_;
  Workspace& work_;
  ScaleImages images_;
 std::optional<ImageEncoder> encoder_;
 /// Only if the pages' names hold their digests.
 std::vector<FileFacts> page_facts_;
  /// Only if there are exports.
  std::optional<Manifest> manifest_;
  std::vector<ExportedFile> exports_;
};

}  // namespace

std::optional<AtlasPlan> plan_atlas(Rule rule, Workspace& work, Pinning pinning) {
  AtlasPlan plan{std::move(rule)};
  std::vector<Pins> pins(plan.rule.atlas.scales.size());
  if (pinning == Pinning::obey) pins = read_pins(plan.rule, work.sources);

  Description description = describe_and_adjust(plan.rule, work.sources);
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
  std::deque<ScaleWriter> scales;
  std::set<std::string> names = {provenance_name};
  for (const ScalePlan& scale : plan.scales) scales.emplace_back(plan.rule, scale, work).add_names(names);
  output.expect(std::move(names));

  WrittenAtlas written{summarise(plan)};
  FileTable files;
  JsonWriter provenance;
  const auto write_scales = [&] {
    // Backwards, since the first scale's manifest lists the others'.
    for (size_t i = scales.size(); i-- > 0;) written.summary.page_bytes += scales[i].write(output, files);
  };
  // Encoding may read a source again, but none for the first time.
  in_parallel(
      {write_scales, [&] { provenance = draft_provenance(written.inputs = work.reader.observations(), owner); }});
  const Digest manifest = files.extract(manifest_name).mapped().digest;
  output.offer(provenance_name, finish_provenance(std::move(provenance), manifest, files));
  written.summary.loose_files = files.size() - written.summary.pages;
  return written;
}

std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use) {
  progress.begin_atlas(name);
  Cache no_cache(project.disk, "", Cache::Access::none, progress);
  Workspace work(project, no_cache, {}, progress, {name});
  try {
    work.diagnostics.attempt([&] { use(work); });
  } catch (const SourceChanged& change) {
    work.diagnostics.error({change.path}, "this changed while it was being read", "run the command again");
  }
  std::vector<Diagnostic> found = work.diagnostics.sorted();
  std::erase_if(found, [](const Diagnostic& one) { return is_advice(one.severity); });
  return found;
}

std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use) {
  return with_fresh_workspace(project, name, progress, [&](Workspace& work) {
    if (const std::optional<AtlasPlan> plan = plan_atlas(read_rule(name, project.kinds, work.sources), work, pinning))
      use(*plan, work);
  });
}

}  // namespace spritebake
