#include "kinds/pelts/cat_fields.hpp"

#include <algorithm>
#include <set>

namespace spritebake::pelts {
namespace {

using FieldNames = std::set<std::string_view>;

const FieldNames& game_fields() {
  static const FieldNames fields = {"id",
                                    "name",
                                    "colour",
                                    "pose",
                                    "tortie_base",
                                    "tortie_pattern",
                                    "tortie_colour",
                                    "tortie_marking",
                                    "tint",
                                    "white_patches",
                                    "white_patches_tint",
                                    "points",
                                    "vitiligo",
                                    "eye_colour",
                                    "eye_colour2",
                                    "skin",
                                    "scars",
                                    "accessory",
                                    "shaders",
                                    "reverse"};
  return fields;
}

void gather_fields(const Steps& steps, FieldNames& fields) {
  const auto add = [&](const std::optional<Name>& name) {
    if (name && name->is_field) fields.insert(name->text);
  };
  for (const Step& step : steps) {
    if (const auto* group = std::get_if<GroupLayer>(&step.content)) {
      add(group->group);
      add(group->color);
    } else if (const auto* pelt = std::get_if<PeltLayer>(&step.content)) {
      add(pelt->pelt);
      add(pelt->palette);
    } else if (const auto* inner = std::get_if<Steps>(&step.content)) {
      gather_fields(*inner, fields);
    }
  }
}

}  // namespace

CatFields::CatFields(std::span<const Json> entries) {
  for (const Json& entry : entries) {
    if (!entry.is_object()) continue;
    for (const Json& field : entry.members()) first_uses_.try_emplace(field.key(), &field);
  }
}

void CatFields::warn_of_mistyped(const RecipeBook& recipes, Diagnostics& diagnostics) const {
  FieldNames read = game_fields();
  for (const std::string_view pelt : recipes.pelt_names()) {
    const PeltRecipe* recipe = recipes.find(pelt);
    if (recipe == nullptr) continue;
    gather_fields(recipe->steps, read);
    for (const Exception& exception : recipe->exceptions) gather_fields(exception.steps, read);
  }
  const Suggester suggester;
  const auto known = [&] { return Words(read.begin(), read.end()); };
  for (const auto& [key, field] : first_uses_) {
    if (read.contains(key)) continue;
    std::string advice = suggester.among(key, known);
    if (!advice.starts_with("did you mean")) continue;
    diagnostics.warn(field->key_position(), "nothing reads the field " + in_quotes(key), std::move(advice));
  }
}

Error CatFields::absence(const Name& field, const Json* entry) const {
  if (entry != nullptr && (game_fields().contains(field.text) || first_uses_.contains(field.text))) {
    return {entry->position(), fmt::format("this cat has no {}, which its pelt needs", in_quotes(field.text)),
            "add the field; the recipe reads it at " + to_string(field.place->position())};
  }
  const auto known = [&] {
    FieldNames fields = game_fields();
    for (const auto& [key, use] : first_uses_) fields.insert(key);
    return Words(fields.begin(), fields.end());
  };
  return {field.place->position(), "no cat has the field " + in_quotes(field.text),
          suggester_.among(field.text, known)};
}

}  // namespace spritebake::pelts
