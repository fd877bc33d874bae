#include "kinds/pelts/lint_colors.hpp"

#include <algorithm>

namespace spritebake::pelts {

void ColorLint::add_use(const Name& color, const Reach& reach) {
  reads_field_ = reads_field_ || color.is_field;
  if (color.is_field) return;
  Use& use = uses_[color.text][color.place];
  // A layer that is drawn answers only for the palettes that it is drawn in.
  if (use.wins && !reach.wins) return;
  if (reach.wins && !use.wins) use.lacking.clear();
  use.wins = reach.wins;
  use.general = use.general || (reach.wins && !reach.color_specific);
  for (const std::string_view palette : reach.palettes) {
    if (!palettes_.find(palette)->has(color.text)) use.lacking.insert(palette);
  }
}

void ColorLint::report(LintReport& report) const {
  for (const auto& [color, uses] : uses_) report_used(color, uses, report);
  // What could not be read or was mistyped may be the very layer that uses a colour.
  if (!reads_field_ && !report.has_errors()) report_unused(report);
}

std::set<std::string_view> ColorLint::palettes_without(std::string_view color) const {
  std::set<std::string_view> lacking;
  for (const std::string_view palette : palettes_.names()) {
    if (!palettes_.find(palette)->has(color)) lacking.insert(palette);
  }
  return lacking;
}

void ColorLint::report_used(std::string_view color, const Uses& uses, LintReport& report) const {
  const std::set<std::string_view> lacking = palettes_without(color);
  if (lacking.empty()) return;
  const bool general = std::any_of(uses.begin(), uses.end(), [](const auto& use) { return use.second.general; });
  if (general && lacking.size() < palettes_.names().size()) {
    const auto is_reported = [&](const auto& use) { return report.was_reported(use.first->position()); };
    if (std::any_of(uses.begin(), uses.end(), is_reported)) return;
    std::set<Position> places;
    for (const auto& [place, use] : uses) {
      if (use.general) places.insert(place->position());
    }
    Diagnostic finding = gap(color, lacking);
    finding.note += "; it is used at " + to_string(*places.begin());
    report.add(finding);
    return;
  }
  for (const auto& [place, use] : uses) {
    if (use.lacking.empty()) continue;
    Diagnostic finding = missing_color(place->position(), color, use.lacking, palettes_);
    if (!use.wins) finding.message += "; that is no error only because this is never drawn";
    report.add(finding);
  }
}

void ColorLint::report_unused(LintReport& report) const {
  const Words names = palettes_.names();
  std::map<std::string_view, const Json*> first_of;
  for (const std::string_view palette : names) {
    for (const Json& color : palettes_.find(palette)->json().members()) {
      if (!color.is_string() || uses_.contains(color.key())) continue;
      const Json*& first = first_of[color.key()];
      if (first == nullptr || color.position() < first->position()) first = &color;
    }
  }
  for (const auto& [color, first] : first_of) {
    const std::set<std::string_view> lacking = palettes_without(color);
    const size_t holders = names.size() - lacking.size();
    report.add(first->key_position(), fmt::format("the colour {} is unused: no recipe draws with it", in_quotes(color)),
               fmt::format("name it in a layer, or remove it from {}", count_of(holders, "palette")));
    // A stray colour in a few palettes is their mistake, and not one of all the others.
    if (!lacking.empty() && lacking.size() < holders) report.add(gap(color, lacking));
  }
}

Diagnostic ColorLint::gap(std::string_view color, const std::set<std::string_view>& lacking) const {
  Diagnostic finding =
      missing_color(palettes_.find(*lacking.begin())->json().key_position(), color, lacking, palettes_);
  finding.message += ", which the others have";
  return finding;
}

}  // namespace spritebake::pelts
