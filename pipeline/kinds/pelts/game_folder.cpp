#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

std::optional<GameFolder> read_game_folder(const Json& source, Blending blending, Sources& sources) {
  const SourcePath folder = sources.folder(source);
  const SourcePath dicts = folder / "dicts";
  if (sources.kind_of(dicts) != FileKind::folder) {
    source.fail(fmt::format("{} has no dicts folder", folder.path), R"("source" must be a ClanGen sprites/ folder)");
  }
  std::optional<Sheets> sheets;
  std::optional<Palettes> palettes;
  std::optional<RecipeBook> recipes;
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
