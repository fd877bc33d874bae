#include "bake/pipeline.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "adjust/adjust.hpp"
#include "bake/encode.hpp"
#include "bake/measure.hpp"
#include "bake/scale_exports.hpp"
#include "base/parallel.hpp"
#include "platform/files.hpp"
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

void read_templates(AtlasPlan& plan, Sources& sources) {
  constexpr uint64_t longest_template = 1 << 18;
  size_t number = 0;
  for (const auto& [format, entry] : plan.rule.exports) {
    if (format != "template") continue;
    sources.diagnostics().attempt([&, options = entry] {
      const SourcePath file = sources.file(options->at("template"), fmt::format("template/{}", number++));
      plan.templates[options] = {file.path, sources.text(file, longest_template)};
    });
  }
}

void note_blanks(const ScalePlan& scale, const Rule& rule, Diagnostics& diagnostics) {
  const auto is_blank = [](const Sprite& sprite) { return sprite.facts.box.empty(); };
  const std::span<const Sprite> sprites = scale.sprites();
  const auto first = std::ranges::find_if(sprites, is_blank);
  if (scale.description.remedy_for_blanks.empty() || first == sprites.end()) return;
  diagnostics.add({rule.json.position(), Severity::note,
                   fmt::format("{} came out blank, such as {}",
                               count_of(static_cast<uint64_t>(std::ranges::count_if(sprites, is_blank)), "sprite"),
                               in_quotes(first->name)),
                   scale.description.remedy_for_blanks});
}

/// The cache keeps the last layout of each scale, so an edit that changes no size packs nothing.
Layout kept_or_new_layout(const ScalePlan& scale, const Rule& rule, Workspace& work) {
  const auto make = [&] { return lay_out(scale.sprites(), rule.atlas, scale.pins, scale.description.animations); };
  if (!work.cache.is_open()) return make();
  const Digest place = hash_of("layout", scale.folder);
  const Digest key = hash_of(rule.json.digest(), layout_key(scale.sprites(), scale.pins, scale.description.animations));
  if (std::optional<Layout> kept = load_layout(work.cache.blob(place).value_or(""), key)) return std::move(*kept);
  Layout layout = make();
  work.cache.put_blob(place, stored_layout(layout, key));
  ++work.counters.layouts_packed;
  return layout;
}

void pack_scale(ScalePlan& scale, const AtlasPlan& plan, Workspace& work) {
  const Rule& rule = plan.rule;
  Diagnostics found;
  scale.measured = measure(scale.description, rule.atlas, work);
  for (size_t i = 0; i < scale.description.maps.size(); ++i)
    scale.maps.push_back(
        measure_map(scale.description, i, std::span(scale.measured).first(scale.sprites().size()), work));
  scale.layout = kept_or_new_layout(scale, rule, work);
  note_blanks(scale, rule, found);
  check_page_count(scale.layout, rule, found);
  ScaleExports(plan, scale, {}).check(found);
  report_at_scale(found, scale.scale, rule.atlas, work.diagnostics);
}

/// The files of one scale, from their names to their bytes. Its parts refer to each other, so it never moves.
class ScaleWriter {
 public:
  ScaleWriter(const AtlasPlan& plan, const ScalePlan& scale, Workspace& work)
      : rule_(plan.rule), scale_(scale), work_(work), images_(rule_, scale) {
    if (rule_.atlas.hashes_page_names()) images_.name_pages(page_facts_ = encoder().page_facts());
    for (ExportedFile& file : planner_.emplace(plan, scale, page_facts_).plan())
      (file.revise ? sidecars_ : exports_).push_back(std::move(file));
  }

  void add_sidecar_names(std::set<std::string>& names) const {
    for (const ExportedFile& file : sidecars_) names.insert(scale_.path_of(file.name));
  }

  /// Adds the text that each sidecar should have. Both maps go by paths in the atlas's `folder`.
  void revise_sidecars(const Sidecars& present, const std::string& folder, Sidecars& revised) const {
    Sidecars within;
    for (const auto& [path, text] : present) {
      if (path == scale_.path_of(std::string(file_name(path)))) within.emplace(file_name(path), text);
    }
    for (const ExportedFile& file : sidecars_) {
      const std::string path = scale_.path_of(file.name);
      Diagnostics found;
      found.attempt([&] { revised[path] = file.revise(within, found); });
      for (Diagnostic& diagnostic : found.sorted()) {
        diagnostic.position = {join_path(folder, path)};
        if (diagnostic.severity == Severity::error)
          throw Error(diagnostic.position, diagnostic.message, diagnostic.note);
        work_.diagnostics.add(std::move(diagnostic));
      }
    }
  }

  /// Throws an Error if a name is there already.
  void add_names(std::set<std::string>& names) const {
    const auto add = [&](const std::string& name) {
      if (!names.insert(name).second)
        rule_.json.fail("two files of this atlas would be named " + in_quotes(name),
                        R"(give an export another "file")");
    };
    add(scale_.path_of(manifest_name));
    std::set<std::string> pages;
    for (const PagePlan& page : images_.all().first(images_.page_count())) pages.insert(page.file);
    std::ranges::for_each(pages, add);
    for (const PagePlan& image : images_.all().subspan(images_.page_count())) add(image.file);
    for (const ExportedFile& file : exports_) add(scale_.path_of(file.name));
    for (const ExportedFile& file : sidecars_) add(scale_.path_of(file.name));
  }

  /// Encodes and exports, adding each file to `files`. Returns the bytes of the pages.
  uint64_t write(Output& output, FileTable& files) {
    // A repaint leaves the rest of a manifest as it was, unless that names pages or sprites by their pixels.
    const bool keeps_draft = work_.manifests.contains(scale_.folder) && !rule_.atlas.hashes_page_names() &&
                             !rule_.atlas.formats.front().is_lossy();
    in_parallel({[&] { files.merge(encoder().write(output)); },
                 [&] {
                   if (!keeps_draft)
                     work_.manifests.insert_or_assign(scale_.folder, draft_manifest(planner_->manifest()));
                 }});
    write_exports(output, files);
    uint64_t page_bytes = 0;
    for (const PagePlan& page : images_.all().first(images_.page_count())) page_bytes += files.at(page.file).bytes;
    return page_bytes;
  }

  /// Comes after `write`.
  const std::string& manifest_text(const FileTable& files) {
    return finish_manifest(work_.manifests.at(scale_.folder), files_within(scale_, files));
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
    planner_->set_files(files_within(scale_, files));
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
  std::optional<ScaleExports> planner_;
  std::vector<ExportedFile> exports_;
  std::vector<ExportedFile> sidecars_;
};

}  // namespace

std::optional<AtlasPlan> plan_atlas(Rule rule, Workspace& work, Pinning pinning) {
  AtlasPlan plan{std::move(rule)};
  std::vector<Pins> pins(plan.rule.atlas.scales.size());
  if (pinning == Pinning::obey) pins = read_pins(plan.rule, work.sources);

  Description description = describe_and_adjust(plan.rule, work.sources);
  read_templates(plan, work.sources);
  sort_and_check_names(description, work.diagnostics);
  run_jobs(description.jobs, work);
  plan.scales = split_into_scales(std::move(description), plan.rule, work.diagnostics);
  for (const ScalePlan& scale : plan.scales) check_sizes(scale, plan.rule, work);
  for (size_t i = 0; i < plan.scales.size() && !work.diagnostics.has_errors(); ++i) {
    plan.scales[i].pins = std::move(pins[i]);
    pack_scale(plan.scales[i], plan, work);
  }
  if (work.diagnostics.has_errors()) return std::nullopt;
  return plan;
}

AtlasSummary write_atlas(const AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work) {
  std::deque<ScaleWriter> scales;
  std::set<std::string> names = {provenance_name};
  std::set<std::string> sidecars;
  for (const ScalePlan& scale : plan.scales) {
    scales.emplace_back(plan, scale, work).add_names(names);
    scales.back().add_sidecar_names(sidecars);
  }
  const Sidecars present = output.sidecars(sidecars);
  Sidecars revised;
  for (const ScaleWriter& scale : scales) scale.revise_sidecars(present, output.folder(), revised);
  output.expect(std::move(names));
  for (const auto& [name, text] : revised) output.offer(name, text);

  AtlasSummary summary = summarise(plan);
  FileTable files;
  const auto write_scales = [&] {
    // Backwards, since the first scale's manifest lists the others'.
    for (size_t i = scales.size(); i-- > 0;) {
      summary.page_bytes += scales[i].write(output, files);
      const std::string name = plan.scales[i].path_of(manifest_name);
      if (i > 0) files[name] = output.offer(name, scales[i].manifest_text(files));
    }
  };
  // Encoding may read a source again, but none for the first time.
  in_parallel({write_scales, [&] {
                 if (!work.provenance || !sidecars.empty())
                   work.provenance = draft_provenance(work.reader.noted(), plan.rule.atlas, owner, sidecars);
               }});
  const std::string& manifest = scales.front().manifest_text(files);
  const FileFacts facts = facts_of_file(manifest);
  in_parallel({[&] { output.offer(manifest_name, manifest, facts); },
               [&] { output.offer(provenance_name, finish_provenance(*work.provenance, facts.digest, files)); }});
  summary.loose_files = files.size() - summary.pages;
  return summary;
}

std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use) {
  progress.begin_atlas(name);
  Cache no_cache(project.disk, "", Cache::Access::none, progress);
  Workspace work(project, no_cache, progress, {name});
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
