#pragma once

#include <map>
#include <string_view>

#include "kinds/pelts/pelt_recipe.hpp"

namespace spritebake::pelts {

/// What a recipe can ask about the cat that it draws. The texts belong to the caller.
struct Cat {
  std::map<std::string_view, std::string_view> fields;

  /// What `name` stands for on this cat. An absent field is empty.
  std::string_view resolve(const Name& name) const {
    if (!name.is_field) return name.text;
    const auto field = fields.find(name.text);
    return field != fields.end() ? field->second : std::string_view();
  }
};

/// A cat of the matrix, of which only the colour is known.
inline Cat cat_of_color(std::string_view palette) { return {{{"colour", palette}}}; }

}  // namespace spritebake::pelts
