#include "bake/pipeline.hpp"

#include <algorithm>

#include "adjust/adjust.hpp"
#include "bake/scale_exports.hpp"
#include "base/parallel.hpp"
#include "project/rule_file.hpp"

namespace spritebake {
namespace {

/// Returns a digest of every input that has been read so far. It covers the files' bytes rather than their parsed
/// values, because stored diagnostics contain line numbers of the rule.
Digest key_of_inputs(const Reading& reading, const TrackedReader& reader) {
  Digest key = hash_of("rule");
  for (const uint32_t number : reading.inputs) {
    const Observation& seen = reader.at(number);
    key = hash_of(key, seen.source.path, seen.stat.kind, seen.digest);
  }
  return key;
}

/// Loads each scale's pins from the pin file, which is parsed only if it has changed. Reports any mistake in that file.
void update_pins(AtlasPlan& plan, Pinning pinning, TrackedReader& reader, Reading& reading) {
  const SourcePath path = pin_file_path(plan.rule.name);
  try {
    const bool is_pinned = pinning == Pinning::obey && reading.sources.kind_of(path) != FileKind::absent;
    const std::optional<Digest> known = is_pinned ? reader.known_digest(path, reading.inputs) : Digest{};
    const auto is_kept = [&](const ScalePlan& scale) {
      return scale.table.pins_key == hash_of(known.value_or(Digest{}), scale.place.name);
    };
    if (known && std::ranges::all_of(plan.scales, is_kept)) return;
    const Json* file = is_pinned ? &reading.sources.json(path, DuplicateKeys::last_wins) : nullptr;
    const Digest digest = is_pinned ? reader.at(reading.inputs.back()).digest : Digest{};
    for (const ScalePlan& scale : plan.scales) {
      scale.table.pins = is_pinned ? read_pin_file(*file, scale.place.name) : Pins();
      scale.table.pins_key = hash_of(digest, scale.place.name);
    }
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.note +=
        fmt::format("{}`spritebake pin --repack` starts a new lock", diagnostic.note.empty() ? "" : "; ");
    reading.diagnostics.add(std::move(diagnostic));
  }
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

/// A font's glyphs stay on one page just as an animation's frames do, so the layout is given each font as one.
Animations animations_and_fonts(const Assembly& assembly) {
  Animations groups = assembly.animations;
  for (const Font& font : assembly.fonts) {
    std::vector<Frame>& frames = groups[glyph_name(font.name, 0)];
    for (const GlyphMetrics& glyph : font.scales.front().glyphs)
      frames.push_back({glyph_name(font.name, glyph.character)});
  }
  return groups;
}

/// Packs the scale if its layout key has changed, and returns whether it did.
/// An edit needs no packing if it changes no size or shape, and does not change which sprites are equal.
bool update_layout(const ScalePlan& scale) {
  const Rule& rule = scale.art.rule();
  const Assembly& assembly = scale.art.assembly();
  ScaleTable& table = scale.table;
  const Digest key = hash_of(rule.json.digest(), assembly.key, table.pins_key, shape_key(scale.sprites(), table.pins));
  if (std::exchange(table.layout_key, key) == key) return false;
  const Animations with_fonts = assembly.fonts.empty() ? Animations() : animations_and_fonts(assembly);
  table.layout =
      lay_out(scale.sprites(), rule.atlas, table.pins, assembly.fonts.empty() ? assembly.animations : with_fonts);
  return true;
}

void note_blanks(const ScalePlan& scale, Diagnostics& diagnostics) {
  const std::string& remedy = scale.art.assembly().remedy_for_blanks;
  if (remedy.empty()) return;
  const auto is_blank = [](const Sprite& sprite) { return sprite.facts.box.empty(); };
  const std::span<const Sprite> sprites = scale.sprites();
  const auto first = std::ranges::find_if(sprites, is_blank);
  if (first == sprites.end()) return;
  diagnostics.add({scale.art.rule().json.position(), Severity::note,
                   fmt::format("{} came out blank, such as {}",
                               count_of(static_cast<uint64_t>(std::ranges::count_if(sprites, is_blank)), "sprite"),
                               in_quotes(first->name)),
                   remedy});
}

/// Reports a layout with more pages than the rule allows or can name.
void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics) {
  if (layout.pages.size() > 1 && rule.atlas.page_name.find("{page}") == std::string::npos &&
      !rule.atlas.hashes_page_names()) {
    diagnostics.error(rule.json.at("atlas").at("page_name").position(),
                      fmt::format("this is one name, and the atlas needs {}", count_of(layout.pages.size(), "page")),
                      "put {page} in it");
  }
  const auto allowed = static_cast<size_t>(rule.atlas.max_pages);
  if (allowed == 0 || layout.pages.size() <= allowed) return;
  diagnostics.error(rule.json.at("atlas").at("max_pages").position(),
                    fmt::format("this atlas needs {}, and may have {}", count_of(layout.pages.size(), "page"), allowed),
                    R"(raise "max_size" or "max_pages", move sprites to another rule or, if it is pinned, repack it)");
}

bool settle_inputs(UnitTable& table, Reading& reading, TrackedReader& reader) {
  std::vector<InputList*> lists = {&table.survey.inputs};
  for (Unit& unit : table.units) lists.push_back(&unit.inputs);
  lists.push_back(&reading.inputs);
  return reader.settle(lists);
}

}  // namespace

Rule read_site_rule(Workspace& work, Reading& reading) {
  const AtlasSite& site = work.site;
  if (site.given_rule == nullptr) return read_rule(site.name, site.project->kinds, reading.sources);
  work.reader.note_given(rule_path(site.name), site.given_rule->json.digest(), reading.inputs);
  return *site.given_rule;
}

std::unique_ptr<AtlasPlan> plan_atlas(PlanRequest request, Workspace& work, Reading& reading) {
  Diagnostics& diagnostics = reading.diagnostics;
  auto plan = std::make_unique<AtlasPlan>(read_site_rule(work, reading), std::move(request.earlier), work, diagnostics);
  const AtlasSettings& settings = plan->rule.atlas;
  Table& table = plan->table;

  const UnitDelta units = plan->units.update(key_of_inputs(reading, work.reader), request.reads_atlases);
  plan->is_reassembled = units.is_reshaped;
  const Delta delta = update_rows(table, units.is_reshaped ? std::optional(plan->units.assemble()) : std::nullopt,
                                  units, settings.scales.size(), plan->units.maps().size());
  for (const Diagnostic& diagnostic : table.assembly.diagnostics) diagnostics.add(diagnostic);
  for (size_t i = 0; i < settings.scales.size(); ++i) {
    plan->scales.push_back(
        {ScaleArt(plan->rule, table.assembly, plan->units, i), table.scales[i], place_of_scale(settings, i)});
  }
  update_pins(*plan, request.pinning, work.reader, reading);
  read_templates(*plan, reading.sources);
  run_jobs(plan->units.jobs(), work, diagnostics);

  std::vector<DeltaArt> recipes;
  for (const ScalePlan& scale : plan->scales) {
    Diagnostics found;
    recipes.push_back(art_of_delta(scale.art, delta, work, found));
    report_at_scale(found, scale.art.scale(), settings, diagnostics);
  }
  if (diagnostics.has_errors()) return nullptr;
  for (const ScalePlan& scale : plan->scales) {
    plan->rendered.push_back(measure(scale.art, delta, recipes[scale.art.index()], scale.table, work));
    // No new input is read from here on, so the inputs can be sorted while packing runs. Both take about equally long.
    in_parallel({[&] { plan->layouts_packed += update_layout(scale) ? 1U : 0U; },
                 [&] {
                   if (scale.art.index() == 0) plan->has_same_paths = settle_inputs(table.units, reading, work.reader);
                 }});
    Diagnostics found;
    note_blanks(scale, found);
    check_page_count(scale.table.layout, plan->rule, found);
    ScaleExports(*plan, scale, {}).check(found);
    report_at_scale(found, scale.art.scale(), settings, diagnostics);
    if (diagnostics.has_errors()) return nullptr;
  }
  return plan;
}

std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&, Reading&)>& use) {
  progress.begin_atlas(name);
  const AtlasSite site = site_of(project, name);
  Cache no_cache(project.disk, "", Cache::Access::none, progress);
  Workspace work(site, no_cache, progress);
  Reading reading(work);
  try {
    reading.diagnostics.attempt([&] { use(work, reading); });
  } catch (const SourceChanged& change) {
    reading.diagnostics.error({change.path}, "this changed while it was being read", "run the command again");
  }
  std::vector<Diagnostic> found = reading.diagnostics.sorted();
  std::erase_if(found, [](const Diagnostic& one) { return is_advice(one.severity); });
  return found;
}

std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress, const std::function<void(AtlasPlan&, Workspace&)>& use) {
  return with_fresh_workspace(project, name, progress, [&](Workspace& work, Reading& reading) {
    if (const std::unique_ptr<AtlasPlan> plan = plan_atlas({.pinning = pinning}, work, reading)) use(*plan, work);
  });
}

}  // namespace spritebake
