#pragma once

#include <string_view>

#include "kinds/pelts/pelt_recipe.hpp"

namespace spritebake::pelts {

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

}  // namespace spritebake::pelts
