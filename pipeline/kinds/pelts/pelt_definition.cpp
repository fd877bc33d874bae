#include "kinds/pelts/pelt_recipe.hpp"

#include <algorithm>

#include "kinds/pelts/layer_order.hpp"

namespace spritebake::pelts {
namespace {

Words parse_condition(const Json& exception, std::string_view key) {
  const Json* value = exception.find(key);
  if (value == nullptr || value->is_null() || (value->is_string() && value->string().empty())) return {};
  Words names;
  for (const Json& name : value->one_or_many()) names.emplace_back(name.string());
  return names;
}

std::vector<Exception> parse_exceptions(const Json& file, Blending blending) {
  const Json* list = file.find("exceptions");
  if (list == nullptr || list->is_null()) return {};
  std::vector<Exception> exceptions;
  for (const Json& exception : list->items()) {
    Words colors = parse_condition(exception, "colors");
    Words poses = parse_condition(exception, "poses");
    exceptions.push_back({&exception, std::move(colors), std::move(poses), parse_steps(file, &exception, blending)});
  }
  return exceptions;
}

bool allows(const Words& condition, std::string_view name) {
  return condition.empty() || std::find(condition.begin(), condition.end(), name) != condition.end();
}

}  // namespace

bool Exception::matches(std::string_view palette, std::string_view pose) const {
  return allows(colors, palette) && allows(poses, pose);
}

const Exception* PeltRecipe::winner(std::string_view palette, std::string_view pose) const {
  const Exception* last_with_one = nullptr;
  const Exception* last_with_none = nullptr;
  for (const Exception& exception : exceptions) {
    if (!exception.matches(palette, pose)) continue;
    if (!exception.colors.empty() && !exception.poses.empty()) return &exception;
    const bool unconditional = exception.colors.empty() && exception.poses.empty();
    (unconditional ? last_with_none : last_with_one) = &exception;
  }
  return last_with_one != nullptr ? last_with_one : last_with_none;
}

const Steps& PeltRecipe::steps_for(std::string_view palette, std::string_view pose) const {
  const Exception* exception = winner(palette, pose);
  return exception != nullptr ? exception->steps : steps;
}

PeltRecipe parse_recipe(const Json& file, Blending blending) {
  const Json& name = file.at("name");
  if (name.string().empty()) name.fail("this recipe's name is empty", "give it the name that pelt_to_recipe.json uses");
  try {
    std::vector<Exception> exceptions = parse_exceptions(file, blending);
    return {&name, parse_steps(file, nullptr, blending), std::move(exceptions)};
  } catch (const Error& mistake) {
    // With a condition unreadable there is no telling which exception wins, so every use of the recipe is affected.
    return {&name, {Step{&name, mistake.diagnostic()}}, {}};
  }
}

}  // namespace spritebake::pelts
