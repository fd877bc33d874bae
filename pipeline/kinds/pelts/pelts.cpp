#include "kinds/pelts/pelts.hpp"

#include "engine/rule.hpp"
#include "kinds/pelts/blending.hpp"
#include "kinds/pelts/lint.hpp"
#include "kinds/pelts/portraits.hpp"

namespace spritebake {
namespace pelts {
namespace {

/// The cats of the rule's list, which stands in place of the matrix.
std::span<const Json> listed_cats(const Json& rule, Sources& sources) {
  for (const std::string_view key : {"pelts", "colors", "poses"}) {
    const Json* narrowing = rule.find(key);
    if (narrowing == nullptr) continue;
    sources.diagnostics().warn(narrowing->key_position(),
                               fmt::format(R"({} has no effect beside "cats")", in_quotes(key)),
                               "it narrows the matrix, and the list is baked instead; remove it");
  }
  return open_cat_list(rule.at("cats"), sources);
}

std::vector<Sitter> sitters_of(const Matrix& matrix) {
  std::vector<Sitter> sitters;
  for (size_t i = 0; i < matrix.recipes.size(); ++i) {
    for (const Palette* palette : matrix.palettes) {
      for (const Pose* pose : matrix.poses) {
        sitters.push_back({matrix_name(matrix.pelt_names[i], *palette, *pose), cat_of_color(palette->name()),
                           matrix.recipes[i], palette, pose});
      }
    }
  }
  return sitters;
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
  Description description;
  description.sprites = rule.json.find("cats") != nullptr
                            ? portraits.of_list(listed_cats(rule.json, sources))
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
    const std::optional<Sitter> sitter = read_sitter(*request.subject, *folder, diagnostics);
    return sitter ? portraits.of_one(*sitter, {request.subject, 1}, request.steps) : Drawing();
  }
  const bool listed = rule.json.find("cats") != nullptr;
  const std::span<const Json> entries = listed ? listed_cats(rule.json, sources) : std::span<const Json>();
  Diagnostics found;
  const std::vector<Sitter> sitters =
      listed ? read_sitters(entries, *folder, found) : sitters_of(checked_matrix(rule.json, *folder, diagnostics));
  if (!entries.empty()) report_folded(found, entries.front().position().file, diagnostics);
  if (diagnostics.has_errors()) return {};
  Words ids;
  for (const Sitter& sitter : sitters) {
    if (sitter.id == request.name) return portraits.of_one(sitter, entries, request.steps);
    ids.emplace_back(sitter.id);
  }
  throw Error({}, "this atlas has no sprite " + in_quotes(request.name), suggest(request.name, ids));
}

}  // namespace
}  // namespace pelts

const Kind& pelts_kind() {
  static const Kind kind{
      "pelts", {"source", "pelts", "colors", "poses", "cats", "draw", "blending"}, pelts::describe, pelts::draw};
  return kind;
}

}  // namespace spritebake
