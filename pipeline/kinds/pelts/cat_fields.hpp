// The fields of a list's cats against those that are read. A recipe may read any field, so neither side has a fixed
// vocabulary, and a mistyped name shows only as one that the other side lacks.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

class CatFields {
 public:
  CatFields() = default;
  explicit CatFields(std::span<const Json> entries);

  /// Warns, once for each, of fields that nothing reads and that are nearly the name of one that is read.
  void warn_of_mistyped(const RecipeBook& recipes, Diagnostics& diagnostics) const;
  /// The error for a cat that lacks a field which its recipe needs. It is at the recipe if no cat could be meant to
  /// have that field. `entry` is null for a cat of the matrix.
  Error absence(const Name& field, const Json* entry) const;

 private:
  std::map<std::string_view, const Json*> first_uses_;
  Suggester suggester_;
};

}  // namespace spritebake::pelts
