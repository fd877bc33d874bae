#include "kinds/pelts/cat_list.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <unordered_map>
#include <variant>

#include "sources/kind.hpp"

namespace spritebake::pelts {
namespace {

/// The limit on JSON values in a list of cats, in place of limits::json_values. A whole cat takes about 25 values, so a
/// list can hold 150,000 whole cats, or 400,000 torties.
constexpr size_t most_list_values = 4'000'000;
constexpr size_t most_equal_faults = 5;
constexpr std::string_view example_cat = R"({"id": "ash", "name": "Tabby", "colour": "GREY", "pose": "adult_short0"})";

const Json& required_field(const Cat& cat, std::string_view key) {
  const Json* value = cat.field(key);
  if (value == nullptr) cat.entry->fail("this cat has no " + in_quotes(key), fmt::format("write {}", example_cat));
  return *value;
}

const Pose& pose_named(const Json& name, const SheetLayout& layout) {
  const auto found = std::ranges::find(layout.poses, std::string_view(name.string()), &Pose::name);
  if (found != layout.poses.end()) return *found;
  Words known;
  for (const Pose& pose : layout.poses) known.push_back(pose.name);
  name.fail("unknown pose " + in_quotes(name.string()), suggest(name.string(), known));
}

/// An id may be a number, because the game's saves number their cats.
std::string id_text(const Json& id) {
  return id.is_number() ? std::to_string(id.integer(0, std::numeric_limits<int>::max())) : id.string();
}

}  // namespace

std::span<const Json> open_cat_list(const Json& cats, Sources& sources) {
  const Json& list = sources.json(sources.file(cats), DuplicateKeys::error, most_list_values);
  if (!list.is_array()) list.fail("this file must hold a list of cats", fmt::format("write [{}]", example_cat));
  check_sprite_count(list.items().size(), cats.position());
  return list.items();
}

std::optional<CatSprite> read_cat_sprite(const Json& entry, const GameFolder& folder, Diagnostics& diagnostics) {
  if (!entry.is_object()) {
    diagnostics.error(entry.position(), "a cat must be an object", fmt::format("write {}", example_cat));
    return std::nullopt;
  }
  CatSprite cat_sprite;
  cat_sprite.cat.entry = &entry;
  diagnostics.attempt([&] {
    const Json& name = required_field(cat_sprite.cat, "name");
    cat_sprite.pelt = folder.recipes.require(pelt_key(name.string()), name);
  });
  diagnostics.attempt([&] {
    const Json& color = required_field(cat_sprite.cat, "colour");
    cat_sprite.palette = &folder.palettes.require(color.string(), color);
    cat_sprite.cat.color = color.string();
  });
  diagnostics.attempt(
      [&] { cat_sprite.pose = &pose_named(required_field(cat_sprite.cat, "pose"), folder.sheets.layout()); });
  if (cat_sprite.pelt == nullptr || cat_sprite.palette == nullptr || cat_sprite.pose == nullptr) return std::nullopt;
  return cat_sprite;
}

std::vector<CatSprite> read_cat_sprites(std::span<const Json> entries, const GameFolder& folder,
                                        Diagnostics& diagnostics) {
  std::vector<CatSprite> cat_sprites;
  cat_sprites.reserve(entries.size());
  std::unordered_map<std::string, const Json*> ids(entries.size());
  for (const Json& entry : entries) {
    std::optional<CatSprite> cat_sprite = read_cat_sprite(entry, folder, diagnostics);
    if (!entry.is_object()) continue;
    diagnostics.attempt([&] {
      const Json& id = required_field({&entry}, "id");
      const auto [first, is_new] = ids.try_emplace(id_text(id), &id);
      if (!is_new) {
        id.fail(
            fmt::format("the id {} is also used at line {}", in_quotes(first->first), first->second->position().line),
            "an id names a sprite, so give each cat its own");
      }
      if (!cat_sprite) return;
      cat_sprite->id = first->first;
      cat_sprites.push_back(std::move(*cat_sprite));
    });
  }
  return cat_sprites;
}

void report_folded(const Diagnostics& found, std::string_view list_file, Diagnostics& diagnostics) {
  std::map<std::string, std::vector<Diagnostic>> by_message;
  for (Diagnostic& one : found.sorted()) {
    if (one.position.file == list_file) {
      std::vector<Diagnostic>& equal = by_message[one.message];
      equal.push_back(std::move(one));
    } else {
      diagnostics.add(std::move(one));
    }
  }
  for (auto& [message, equal] : by_message) {
    if (equal.size() > most_equal_faults) {
      equal.front().message += fmt::format(" (and the same in {})", count_of(equal.size() - 1, "later place"));
      equal.resize(1);
    }
    for (Diagnostic& one : equal) diagnostics.add(std::move(one));
  }
}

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
                                    "reverse",
                                    "afterlife",
                                    "opacity",
                                    "prevent_fading"};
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

void CatFields::warn_of_mistyped(const PeltDefinitions& recipes, Diagnostics& diagnostics) const {
  FieldNames read = game_fields();
  for (const std::string_view pelt : recipes.pelt_names()) {
    const PeltDefinition* recipe = recipes.find(pelt);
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
