#include "formula/definitions.hpp"

#include <algorithm>

namespace spritebake::formula {
namespace {

std::string without_spaces(std::string_view word) {
  while (word.starts_with(' ')) word.remove_prefix(1);
  while (word.ends_with(' ')) word.remove_suffix(1);
  return std::string(word);
}

Definition read_heading(const Json& member) {
  const std::string key = without_spaces(member.key());
  const size_t open = key.ends_with(')') ? key.find('(') : std::string::npos;
  Definition definition;
  definition.name = without_spaces(key.substr(0, open));
  if (open != std::string::npos) {
    for (const std::string_view parameter : split(std::string_view(key).substr(open + 1, key.size() - open - 2), ',')) {
      definition.parameters.push_back(without_spaces(parameter));
    }
  }
  const auto is_parameter = [&](const std::string& name) {
    return is_name(name) && std::ranges::count(definition.parameters, name) == 1;
  };
  constexpr size_t most_parameters = 32;
  if (definition.parameters.size() > most_parameters) {
    throw Error(member.key_position(), "this function is past the limit of " + count_of(most_parameters, "parameter"));
  }
  if (!is_name(definition.name) || !std::ranges::all_of(definition.parameters, is_parameter)) {
    throw Error(
        member.key_position(), in_quotes(key) + " cannot be defined",
        R"x(write a name of letters, digits and "_", or a function with distinct parameters such as "ring(r, width)")x");
  }
  if (definition.name.size() == 1 && std::string_view("xywh").find(definition.name) != std::string_view::npos) {
    throw Error(member.key_position(), fmt::format("{} is the texture's own", definition.name), "choose another name");
  }
  return definition;
}

}  // namespace

Definitions::Definitions(const Json* object, const Definitions* outer, Diagnostics& diagnostics) : outer_(outer) {
  std::span<const Json> members;
  if (object != nullptr) is_sound_ = diagnostics.attempt([&] { members = object->members(); });
  for (const Json& member : members) is_sound_ = diagnostics.attempt([&] { add(member); }) && is_sound_;
}

void Definitions::add(const Json& member) {
  Definition definition = read_heading(member);
  definition.body = parse(member);
  const std::string name = definition.name;
  if (!own_.emplace(name, std::move(definition)).second) {
    throw Error(member.key_position(), in_quotes(name) + " is defined twice", "rename one of them");
  }
}

}  // namespace spritebake::formula
