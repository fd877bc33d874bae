// Lists of cats: which pelt, palette and pose each one has, and the mistakes in that.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kinds/pelts/game_folder.hpp"
#include "kinds/pelts/pelt_definition.hpp"

namespace spritebake::pelts {

constexpr std::array<std::string_view, 3> afterlife_names{"starclan", "dark_forest", "unknown_residence"};

/// What a recipe can ask about the cat that it draws. The texts belong to the caller.
struct Cat {
  /// Its object in a list of cats; null for a cat of the matrix.
  const Json* entry = nullptr;
  std::string_view color;

  /// Null if the field is absent, null or "".
  const Json* field(std::string_view key) const {
    const Json* value = entry != nullptr ? entry->find(key) : nullptr;
    return value == nullptr || value->is_null() || (value->is_string() && value->string().empty()) ? nullptr : value;
  }

  /// What `name` stands for on this cat. An absent field is empty.
  std::string_view resolve(const Name& name) const {
    if (!name.is_field) return name.text;
    if (name.text == "colour") return color;
    const Json* value = field(name.text);
    return value != nullptr ? std::string_view(value->string()) : std::string_view();
  }

  /// Where a mistake in what `name` stands for is corrected: in the cat if it is the cat's word, else in the recipe.
  const Json& place_of(const Name& name) const {
    const Json* value = name.is_field ? field(name.text) : nullptr;
    return value != nullptr ? *value : *name.place;
  }
};

/// A cat of the matrix, of which only the colour is known.
inline Cat cat_of_color(std::string_view palette) { return {nullptr, palette}; }

/// A cat that can be drawn. It points into a GameFolder.
struct CatSprite {
  std::string id;
  Cat cat;
  const PeltDefinition* pelt = nullptr;
  const Palette* palette = nullptr;
  const Pose* pose = nullptr;
};

/// The items of the list that the rule's value `cats` names.
std::span<const Json> open_cat_list(const Json& cats, Sources& sources);

/// One cat, without its id. The result is empty if a mistake was reported.
std::optional<CatSprite> read_cat_sprite(const Json& entry, const GameFolder& folder, Diagnostics& diagnostics);
/// The cats that have no mistake in their id, pelt, palette or pose.
std::vector<CatSprite> read_cat_sprites(std::span<const Json> entries, const GameFolder& folder,
                                        Diagnostics& diagnostics);

/// Passes on what was found about a list. A fault that many cats share has one cause, such as a renamed patch, so it is
/// reported at the first of them only.
void report_folded(const Diagnostics& found, std::string_view list_file, Diagnostics& diagnostics);

// The fields of a list's cats against those that are read. A recipe may read any field, so neither side has a fixed
// vocabulary, and a mistyped name shows only as one that the other side lacks.

class CatFields {
 public:
  CatFields() = default;
  explicit CatFields(std::span<const Json> entries);

  /// Warns, once for each, of fields that nothing reads and that are nearly the name of one that is read.
  void warn_of_mistyped(const PeltDefinitions& recipes, Diagnostics& diagnostics) const;
  /// The error for a cat that lacks a field which its recipe needs. It is at the recipe if no cat could be meant to
  /// have that field. `entry` is null for a cat of the matrix.
  Error absence(const Name& field, const Json* entry) const;

 private:
  std::map<std::string_view, const Json*> first_uses_;
  Suggester suggester_;
};

}  // namespace spritebake::pelts
