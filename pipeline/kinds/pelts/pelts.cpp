// The kind `pelts`: the coats of a ClanGen sprites/ folder, equal to the game's pixel for pixel. See docs/pelts.md.
//
// game_folder reads the files, matrix or cat_list picks the sprites, and portraits turns each into a recipe: its pelt
// by pelt_builder, and the rest of a whole cat (docs/cats.md) by whole_cat.
#include <algorithm>

#include "kinds/pelts/clan_save.hpp"
#include "kinds/pelts/layer_order.hpp"
#include "kinds/pelts/lint.hpp"
#include "kinds/pelts/portraits.hpp"
#include "sources/rule.hpp"

namespace spritebake {
namespace pelts {
namespace {

/// Returns the cats of the rule's list, which replaces the matrix. If the list is a player's save, its cats are
/// converted into `translated`, and the result points there.
std::span<const Json> listed_cats(const Json& rule, const GameFolder& folder, std::vector<Json>& translated,
                                  Sources& sources) {
  for (const std::string_view key : {"pelts", "colors", "poses"}) {
    const Json* narrowing = rule.find(key);
    if (narrowing == nullptr) continue;
    sources.diagnostics().warn(narrowing->key_position(),
                               fmt::format(R"({} has no effect beside "cats")", in_quotes(key)),
                               "it narrows the matrix, and the list is baked instead; remove it");
  }
  const std::span<const Json> entries = open_cat_list(rule.at("cats"), sources);
  if (!is_clan_save(entries)) return entries;
  return translated = translate_save(entries, folder, sources.folder(rule.at("source")), sources);
}

std::vector<CatSprite> cat_sprites_of(const Matrix& matrix) {
  std::vector<CatSprite> cat_sprites;
  for (size_t i = 0; i < matrix.recipes.size(); ++i) {
    for (const Palette* palette : matrix.palettes) {
      for (const Pose* pose : matrix.poses) {
        cat_sprites.push_back({matrix_name(matrix.pelt_names[i], *palette, *pose), cat_of_color(palette->name()),
                               matrix.recipes[i], palette, pose});
      }
    }
  }
  return cat_sprites;
}

Matrix checked_matrix(const Json& rule, const GameFolder& folder, Diagnostics& diagnostics) {
  Matrix matrix = read_matrix(rule, folder, diagnostics);
  check_sprite_count(matrix.size(), rule.at("source").position());
  return matrix;
}

Description describe(const Rule& rule, Sources& sources) {
  const std::optional<GameFolder> folder = read_game_folder(rule.json.at("source"), read_blending(rule.json), sources);
  if (!folder) return {};
  Portraits portraits(rule.json, *folder, sources);
  std::vector<Json> translated;
  Description description;
  description.sprites = rule.json.find("cats") != nullptr
                            ? portraits.of_list(listed_cats(rule.json, *folder, translated, sources))
                            : portraits.of_matrix(checked_matrix(rule.json, *folder, sources.diagnostics()));
  lint_folder(*folder, sources.diagnostics());
  return description;
}

Drawing draw(const Rule& rule, Sources& sources, const DrawRequest& request) {
  const std::optional<GameFolder> folder = read_game_folder(rule.json.at("source"), read_blending(rule.json), sources);
  if (!folder) return {};
  Diagnostics& diagnostics = sources.diagnostics();
  Portraits portraits(rule.json, *folder, sources);
  if (request.subject != nullptr) {
    const std::optional<CatSprite> cat_sprite = read_cat_sprite(*request.subject, *folder, diagnostics);
    return cat_sprite ? portraits.of_one(*cat_sprite, {request.subject, 1}, request.steps) : Drawing();
  }
  std::vector<Json> translated;
  const bool listed = rule.json.find("cats") != nullptr;
  const std::span<const Json> entries =
      listed ? listed_cats(rule.json, *folder, translated, sources) : std::span<const Json>();
  Diagnostics found;
  const std::vector<CatSprite> cat_sprites = listed ? read_cat_sprites(entries, *folder, found)
                                                    : cat_sprites_of(checked_matrix(rule.json, *folder, diagnostics));
  if (!entries.empty()) report_folded(found, entries.front().position().file, diagnostics);
  if (diagnostics.has_errors()) return {};
  Words ids;
  for (const CatSprite& cat_sprite : cat_sprites) {
    if (cat_sprite.id == request.name) return portraits.of_one(cat_sprite, entries, request.steps);
    ids.emplace_back(cat_sprite.id);
  }
  throw Error({}, "this atlas has no sprite " + in_quotes(request.name), suggest(request.name, ids));
}

Starter start(const std::string& source, JsonWriter& rule) {
  rule.member("source", source);
  return {.sprite = "Tiger", .sample_folder = "cats/"};
}

bool holds_art(const ArtSurvey& art) { return std::ranges::count(art.files, "dicts/pelt_to_recipe.json") > 0; }

}  // namespace
}  // namespace pelts

const Kind& pelts_kind() {
  static const Kind kind{
      .name = "pelts",
      .keys = {"source", "pelts", "colors", "poses", "cats", "draw", "blending"},
      .describe = pelts::describe,
      .draw = pelts::draw,
      .start = pelts::start,
      .holds_art = pelts::holds_art,
  };
  return kind;
}

}  // namespace spritebake
