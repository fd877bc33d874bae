#include "bake/explain.hpp"

#include <set>
#include <variant>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

using Paths = std::set<std::string>;

/// Returns the files that are new or have another value.
Paths explain_inputs(std::span<const Observation> before, std::span<const Observation> now,
                     std::vector<std::string>& lines) {
  Paths changed;
  for (const Observation& input : now) {
    if (input.type != Observation::Type::file) continue;
    const Observation* old = find_observation(before, input.source.path);
    if (old != nullptr && old->value == input.value) continue;
    changed.insert(input.source.path);
    lines.push_back(fmt::format("{} {}", input.source.path, old == nullptr ? "is new" : "changed"));
  }
  for (const Observation& old : before) {
    if (old.type != Observation::Type::file || find_observation(now, old.source.path) != nullptr) continue;
    lines.push_back(old.source.path + " is gone or no longer read");
  }
  return changed;
}

std::string why_remade(const Node& recipe, const Paths& changed, ImageLibrary& images) {
  Paths read;
  for (const node::Cell* cell : cells_of(recipe)) {
    if (changed.contains(images.path_of(*cell).path)) read.insert(images.path_of(*cell).path);
  }
  if (read.empty()) return "its recipe is not on record";
  return "it reads " + join(std::vector(read.begin(), read.end()), ", ");
}

const char* why_written(FileChange::Cause cause) {
  switch (cause) {
    case FileChange::Cause::added: return "write {}: it is new";
    case FileChange::Cause::missing: return "write {}: it is missing";
    case FileChange::Cause::altered: return "write {}: it was altered after the last bake";
    case FileChange::Cause::outdated: return "write {}: its content changes";
    case FileChange::Cause::unwanted: break;
  }
  return "remove {}: it is no longer part of the atlas";
}

/// A dressed character reads well over a hundred.
constexpr size_t most_files_listed = 12;

std::vector<std::string> sources_of(const NamedRecipe& sprite, ImageLibrary& images) {
  std::set<std::string> files;
  for (const node::Cell* cell : cells_of(*sprite.recipe)) files.insert(images.path_of(*cell).path);
  if (files.size() > most_files_listed) {
    for (const std::string& file : std::exchange(files, {})) files.insert(parent_of(file) + "/");
  }
  files.erase(sprite.origin);
  std::vector<std::string> paths = {sprite.origin};
  paths.insert(paths.end(), files.begin(), files.end());
  return paths;
}

}  // namespace

std::vector<std::string> explain(const std::optional<BakeRecord>& earlier, Workspace& work,
                                 std::span<const FileChange> changes) {
  std::vector<std::string> lines;
  if (earlier) {
    const Paths changed = explain_inputs(earlier->inputs, work.reader.observations(), lines);
    for (const NamedRecipe* sprite : work.remade_sprites) {
      const Node& recipe = *sprite->recipe;
      const std::string size =
          std::holds_alternative<node::Scale>(recipe.operation) ? " at " + to_string(recipe.size) : "";
      lines.push_back(fmt::format("render {}{}: {}", sprite->name, size, why_remade(recipe, changed, work.images)));
    }
  } else {
    lines.push_back(fmt::format("render {}: the cache has no record of a finished bake",
                                count_of(work.remade_sprites.size(), "sprite")));
  }
  for (const std::string& page : work.remade_pages) {
    lines.push_back(fmt::format("encode {}: no page with these sprites in these places is on record", page));
  }
  for (const FileChange& change : changes)
    lines.push_back(fmt::format(fmt::runtime(why_written(change.cause)), change.name));
  return lines;
}

Origins find_origins(const AtlasPlan& plan, ImageLibrary& images) {
  const std::vector<NamedRecipe>& sprites = plan.scales.front().description.sprites;
  Origins origins{std::string(plan.rule.kind.name)};
  origins.sources.resize(sprites.size());
  parallel_for(sprites.size(), [&](size_t i) {
    origins.sources[i] = {sprites[i].name, sources_of(sprites[i], images)};
  });
  return origins;
}

}  // namespace spritebake
