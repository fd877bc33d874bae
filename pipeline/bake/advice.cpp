#include "bake/advice.hpp"

#include <map>

#include "bake/losses.hpp"

namespace spritebake {
namespace {

/// Notes the names among an atlas's sources and loose images that would break a checkout on another system.
void note_unportable_names(const AtlasPlan& plan, const Workspace& work, Diagnostics& diagnostics) {
  std::map<std::string, std::string> by_folded_path;
  const auto check = [&](const std::string& whole) {
    for (std::string path = whole; !file_name(path).empty() && file_name(path) != "." && file_name(path) != "..";
         path = parent_of(path)) {
      const auto [first, is_new] = by_folded_path.emplace(fold_case(path), path);
      if (!is_new && first->second == path) return;
      const auto note = [&](std::string message) {
        diagnostics.add({{path}, Severity::advice, std::move(message), "rename it"});
      };
      if (!is_new) note(fmt::format("on Windows and macOS this is the same name as {}", in_quotes(first->second)));
      if (const std::string_view fault = windows_name_fault(file_name(path)); !fault.empty())
        note(fmt::format("Windows cannot check this out, since its name {}", fault));
      if (parent_of(path) == path) return;
    }
  };
  for (const std::string& rule : work.site.project->rule_names_if_any()) {
    if (fold_case(rule) == fold_case(plan.rule.name)) check(rule_path(rule).path);
  }
  for (const Observation& input : work.reader.inputs()) {
    if (input.type == Observation::Type::file) check(input.source.path);
  }
  for (const Row& image : plan.table.assembly.images)
    check(join_path(join_path(default_out_folder, plan.rule.name), image.name));
}

/// Notes each variant that changes no pixel of any sprite. Such a variant most likely has a mistyped colour.
void note_idle_variants(const ScalePlan& scale, Diagnostics& diagnostics) {
  const std::vector<Variant>& variants = scale.art.rule().variants;
  const std::vector<Row>& rows = scale.art.assembly().sprites;
  if (variants.empty() || !scale.art.assembly().tilesets.empty()) return;
  std::map<std::pair<uint32_t, uint32_t>, PatchFacts> originals;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].source.variant == 0) originals[{rows[i].source.unit, rows[i].source.item}] = scale.sprites()[i].facts;
  }
  std::vector<bool> changes_something(1 + variants.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const RowSource& source = rows[i].source;
    if (originals[{source.unit, source.item}] != scale.sprites()[i].facts) changes_something[source.variant] = true;
  }
  for (size_t i = 0; i < variants.size(); ++i) {
    if (changes_something[i + 1]) continue;
    diagnostics.add({variants[i].where, Severity::advice,
                     fmt::format("the variant {} changes no pixel of any sprite", in_quotes(variants[i].name)),
                     "compare its colours with the art's"});
  }
}

void note_worst_losses(const AtlasPlan& plan, Workspace& work, Diagnostics& diagnostics) {
  constexpr size_t most_named = 5;
  std::vector<std::pair<double, std::string>> losses;
  for (const ReducedPage& page : find_reduced_pages(plan, work, false))
    losses.insert(losses.end(), page.losses.begin(), page.losses.end());
  if (losses.empty()) return;
  std::ranges::sort(losses);
  std::vector<std::string> worst;
  for (const auto& [decibels, name] : std::span(losses).first(std::min(losses.size(), most_named)))
    worst.push_back(fmt::format("{} ({:.1f} dB)", in_quotes(name), decibels));
  diagnostics.add({plan.rule.json.at("atlas").at("image").position(), Severity::advice,
                   "these sprites lose most to the palette: " + join(worst, ", "),
                   R"(look at them; "lossless": true in "settings" keeps a sprite exact)"});
}

}  // namespace

void add_advice(const AtlasPlan& plan, Workspace& work, Diagnostics& diagnostics) {
  note_worst_losses(plan, work, diagnostics);
  note_unportable_names(plan, work, diagnostics);
  note_idle_variants(plan.scales.front(), diagnostics);
}

}  // namespace spritebake
