#include "preview/origins.hpp"

#include <set>

#include "base/parallel.hpp"
#include "engine/rule.hpp"
#include "engine/workspace.hpp"

namespace spritebake {
namespace {

/// A dressed character reads well over a hundred.
constexpr size_t most_files_listed = 12;

std::string sources_json(const NamedRecipe& sprite, ImageLibrary& images) {
  std::set<std::string> files;
  for (const node::Cell* cell : cells_of(*sprite.recipe)) files.insert(images.path_of(*cell).path);
  if (files.size() > most_files_listed) {
    for (const std::string& file : std::exchange(files, {})) files.insert(parent_of(file) + "/");
  }
  files.erase(sprite.origin);
  std::vector<std::string> paths = {sprite.origin};
  paths.insert(paths.end(), files.begin(), files.end());
  return json_strings(paths);
}

}  // namespace

Origins find_origins(const Project& project, const std::string& name, Progress& progress) {
  Cache cache(project.disk, project.cache_of(name), Cache::Access::read, progress);
  const BakeRecord record = load_record(cache).value_or(BakeRecord());
  cache.load_facts();
  Workspace work(project, cache, record.inputs, progress, {name});
  Origins origins;
  const auto describe = [&] {
    const Rule rule = read_rule(name, project.kinds, work.sources);
    origins.kind = rule.kind.name;
    const Description description = rule.kind.describe(rule, work.sources);
    origins.sources.resize(description.sprites.size());
    parallel_for(description.sprites.size(), [&](size_t i) {
      origins.sources[i] = {description.sprites[i].name, sources_json(description.sprites[i], work.images)};
    });
    for (const NamedRecipe& image : description.loose_images) origins.loose_images.push_back(image.name);
  };
  try {
    work.diagnostics.attempt(describe);
  } catch (const SourceChanged&) {
    origins.sources.clear();
  }
  return origins;
}

}  // namespace spritebake
