#include "kinds/pelts/game_folder.hpp"

#include <algorithm>

#include "sources/rule.hpp"

namespace spritebake::pelts {
namespace {

/// Returns the start of a message, such as "palette GINGER has" or "palettes BLACK, GINGER, GREY and 21 more have".
std::string subject_of(const std::set<std::string_view>& palettes) {
  constexpr size_t most_listed = 6;
  if (palettes.size() == 1) return fmt::format("palette {} has", *palettes.begin());
  std::vector<std::string> listed(palettes.begin(), palettes.end());
  if (listed.size() <= most_listed) return fmt::format("palettes {} have", join(listed, ", "));
  listed.resize(most_listed);
  return fmt::format("palettes {} and {} more have", join(listed, ", "), palettes.size() - most_listed);
}

/// If another palette has the colour, it was probably forgotten in `lacking`. Otherwise it was probably mistyped in the
/// recipe.
std::string remedy_for(std::string_view color, const Palette& lacking, const Palettes& palettes) {
  for (const std::string_view other : palettes.names()) {
    if (!palettes.find(other)->has(color)) continue;
    return fmt::format("add it in pelt_color_palettes.json, as palette {} does", other);
  }
  return lacking.suggest_color(color);
}

}  // namespace

Palette::Palette(const Json& colors) : json_(&colors) {
  for (const Json& value : colors.members()) {
    values_.emplace(value.key(), &value);
    if (!value.is_string()) continue;
    if (const std::optional<Rgba> color = parse_color(value.string())) colors_.emplace(value.key(), *color);
  }
}

Words Palette::color_names() const {
  Words names;
  for (const Json& value : json_->members()) names.emplace_back(value.key());
  return names;
}

std::string Palette::suggest_color(std::string_view name) const {
  return suggester_.among(name, [&] { return color_names(); });
}

std::optional<Rgba> Palette::color(std::string_view name) const {
  if (const auto found = colors_.find(name); found != colors_.end()) return found->second;
  if (const auto malformed = values_.find(name); malformed != values_.end()) return read_color(*malformed->second);
  return std::nullopt;
}

Palettes::Palettes(const Json& file) {
  for (const Json& colors : file.members()) {
    if (colors.is_object()) palettes_.try_emplace(colors.key(), colors);
  }
  if (palettes_.empty()) file.fail("this file holds no palette", R"(add one, as in "WHITE": {"base": "#EEF9FC"})");
}

const Palette* Palettes::find(std::string_view name) const {
  const auto found = palettes_.find(name);
  return found != palettes_.end() ? &found->second : nullptr;
}

const Palette& Palettes::require(std::string_view name, const Json& place) const {
  const Palette* palette = find(name);
  if (palette == nullptr) place.fail("unknown palette " + in_quotes(name), suggester_.among_keys(name, palettes_));
  return *palette;
}

Diagnostic missing_color(Position place, std::string_view color, const std::set<std::string_view>& lacking,
                         const Palettes& palettes) {
  return {std::move(place), Severity::error, fmt::format("{} no colour {}", subject_of(lacking), in_quotes(color)),
          remedy_for(color, *palettes.find(*lacking.begin()), palettes)};
}

void MissingColors::add(const Json& place, std::string_view color, const Palette& palette) {
  const std::scoped_lock lock(mutex_);
  lacking_[{&place, color}].insert(palette.name());
}

void MissingColors::report(const Palettes& palettes, Diagnostics& diagnostics) const {
  for (const auto& [use, lacking] : lacking_) {
    const auto& [place, color] = use;
    diagnostics.add(missing_color(place->position(), color, lacking, palettes));
  }
}

Combos::Combos(const SourcePath& dicts, Sources& sources) {
  read(dicts / "tortie_patches_combos.json", {"patches_tortie"}, sources);
  read(dicts / "white_patches_combos.json", {white_sheets.begin(), white_sheets.end()}, sources);
}

void Combos::read(const SourcePath& path, Words sheets, Sources& sources) {
  if (sources.kind_of(path) == FileKind::absent) return;
  files_.push_back({std::move(sheets)});
  sources.diagnostics().attempt([&] {
    const Json& combos = sources.json(path, DuplicateKeys::last_wins);
    if (!combos.is_object()) combos.fail("combos must be an object", R"(write {"NAME": ["PART", "PART"]})");
    ComboFile& file = files_.back();
    for (const Json& member : combos.members()) {
      if (!member.is_object()) {
        file.combos[member.key()] = {&member};
        continue;
      }
      for (const Json& nested : member.members())
        file.combos.try_emplace(nested.key(), ComboFile::Combo{&nested, true});
    }
    file.is_read = true;
  });
}

const ComboFile* Combos::file_for(std::string_view sheet) const {
  for (const ComboFile& file : files_) {
    if (std::find(file.sheets.begin(), file.sheets.end(), sheet) != file.sheets.end()) return &file;
  }
  return nullptr;
}

std::optional<GameFolder> read_game_folder(const Json& source, Blending blending, Sources& sources) {
  const SourcePath folder = sources.folder(source);
  const SourcePath dicts = folder / "dicts";
  const auto has = [&](const SourcePath& path) { return sources.kind_of(path) != FileKind::absent; };
  const bool has_dicts = sources.kind_of(dicts) == FileKind::folder;
  if (has_dicts ? !has(dicts / "pelt_recipes") && has(dicts / "pelt_sprite_data.json") : has(folder / "lineart.png")) {
    source.fail(fmt::format("{} is from a ClanGen before the pelt recipes: its pelts are coloured sheets", folder.path),
                "use the sprites folder of a newer game, which has dicts/pelt_recipes; old saves work with it");
  }
  if (!has_dicts) {
    source.fail(fmt::format("{} has no dicts folder", folder.path),
                R"("source" must be a ClanGen sprites/ folder, and not one from before the pelt recipes)");
  }
  std::optional<Sheets> sheets;
  std::optional<Palettes> palettes;
  std::optional<PeltDefinitions> recipes;
  Diagnostics& diagnostics = sources.diagnostics();
  diagnostics.attempt([&] { sheets.emplace(folder, sources); });
  diagnostics.attempt(
      [&] { palettes.emplace(sources.json(dicts / "pelt_color_palettes.json", DuplicateKeys::last_wins)); });
  diagnostics.attempt([&] { recipes.emplace(dicts, blending, sources); });
  Combos combos(dicts, sources);
  if (!sheets || !palettes || !recipes) return std::nullopt;
  return GameFolder{std::move(*sheets), std::move(combos), std::move(*palettes), std::move(*recipes)};
}

}  // namespace spritebake::pelts
