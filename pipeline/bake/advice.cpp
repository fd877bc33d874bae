#include "bake/advice.hpp"

#include <map>
#include <unordered_map>

namespace spritebake {
namespace {

/// Notes the names among an atlas's sources and loose images that would break a checkout on another system.
void note_unportable_names(const AtlasPlan& plan, Workspace& work) {
  std::map<std::string, std::string> by_folded_path;
  const auto check = [&](const std::string& whole) {
    for (std::string path = whole; !file_name(path).empty() && file_name(path) != "." && file_name(path) != "..";
         path = parent_of(path)) {
      const auto [first, is_new] = by_folded_path.emplace(fold_case(path), path);
      if (!is_new && first->second == path) return;
      const auto note = [&](std::string message) {
        work.diagnostics.add({{path}, Severity::advice, std::move(message), "rename it"});
      };
      if (!is_new) note(fmt::format("on Windows and macOS this is the same name as {}", in_quotes(first->second)));
      if (const std::string_view fault = windows_name_fault(file_name(path)); !fault.empty())
        note(fmt::format("Windows cannot check this out, since its name {}", fault));
      if (parent_of(path) == path) return;
    }
  };
  for (const std::string& rule : work.project.rule_names_if_any()) {
    if (fold_case(rule) == fold_case(plan.rule.name)) check(rule_path(rule).path);
  }
  for (const Observation* input : work.reader.noted()) {
    if (input->type == Observation::Type::file) check(input->source.path);
  }
  for (const NamedRecipe& image : plan.scales.front().description.loose_images)
    check(join_path(join_path(default_out_folder, plan.rule.name), image.name));
}

/// Notes each variant that changes no pixel of any sprite, which most likely has a mistyped colour.
void note_idle_variants(const ScalePlan& scale, Diagnostics& diagnostics) {
  const Description& description = scale.description;
  if (!description.tilesets.empty()) return;
  std::unordered_map<uint32_t, PatchFacts> originals;
  for (size_t i = 0; i < description.sprites.size(); ++i) {
    if (description.sprites[i].variant == 0) originals[description.sprites[i].family] = scale.measured[i].facts;
  }
  std::vector<bool> changes_something(1 + description.variants.size());
  for (size_t i = 0; i < description.sprites.size(); ++i) {
    const NamedRecipe& sprite = description.sprites[i];
    if (originals[sprite.family] != scale.measured[i].facts) changes_something[sprite.variant] = true;
  }
  for (size_t i = 0; i < description.variants.size(); ++i) {
    if (changes_something[i + 1]) continue;
    const auto& [name, where] = description.variants[i];
    diagnostics.add({where, Severity::advice,
                     fmt::format("the variant {} changes no pixel of any sprite", in_quotes(name)),
                     "compare its colours with the art's"});
  }
}

}  // namespace

void add_advice(const AtlasPlan& plan, Workspace& work) {
  note_unportable_names(plan, work);
  note_idle_variants(plan.scales.front(), work.diagnostics);
}

}  // namespace spritebake
