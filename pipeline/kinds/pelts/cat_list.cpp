#include "kinds/pelts/cat_list.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>

#include "engine/kind.hpp"

namespace spritebake::pelts {
namespace {

/// In place of limits::json_values. A whole cat takes about 25 values, so this holds 150,000 of them, or 400,000
/// torties.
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

/// The game's saves number their cats.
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

std::optional<Sitter> read_sitter(const Json& entry, const GameFolder& folder, Diagnostics& diagnostics) {
  if (!entry.is_object()) {
    diagnostics.error(entry.position(), "a cat must be an object", fmt::format("write {}", example_cat));
    return std::nullopt;
  }
  Sitter sitter;
  sitter.cat.entry = &entry;
  diagnostics.attempt([&] {
    const Json& name = required_field(sitter.cat, "name");
    sitter.pelt = folder.recipes.require(pelt_key(name.string()), name);
  });
  diagnostics.attempt([&] {
    const Json& color = required_field(sitter.cat, "colour");
    sitter.palette = &folder.palettes.require(color.string(), color);
    sitter.cat.color = color.string();
  });
  diagnostics.attempt([&] { sitter.pose = &pose_named(required_field(sitter.cat, "pose"), folder.sheets.layout()); });
  if (sitter.pelt == nullptr || sitter.palette == nullptr || sitter.pose == nullptr) return std::nullopt;
  return sitter;
}

std::vector<Sitter> read_sitters(std::span<const Json> entries, const GameFolder& folder, Diagnostics& diagnostics) {
  std::vector<Sitter> sitters;
  sitters.reserve(entries.size());
  std::unordered_map<std::string, const Json*> ids(entries.size());
  for (const Json& entry : entries) {
    std::optional<Sitter> sitter = read_sitter(entry, folder, diagnostics);
    if (!entry.is_object()) continue;
    diagnostics.attempt([&] {
      const Json& id = required_field({&entry}, "id");
      const auto [first, is_new] = ids.try_emplace(id_text(id), &id);
      if (!is_new) {
        id.fail(
            fmt::format("the id {} is also used at line {}", in_quotes(first->first), first->second->position().line),
            "an id names a sprite, so give each cat its own");
      }
      if (!sitter) return;
      sitter->id = first->first;
      sitters.push_back(std::move(*sitter));
    });
  }
  return sitters;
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

}  // namespace spritebake::pelts
