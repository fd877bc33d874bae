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
    if (!changed.insert(input.source.path).second) continue;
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

/// A sprite with more source files than this lists their folders instead.
/// A dressed character reads well over a hundred files.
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

std::vector<std::string> explain(const std::optional<std::vector<Observation>>& earlier, const AtlasPlan& plan,
                                 const WrittenAtlas& written, std::span<const FileChange> changes, Workspace& work) {
  std::vector<std::string> lines;
  const Paths changed = earlier ? explain_inputs(*earlier, work.reader.inputs(), lines) : Paths();
  size_t count = 0;
  for (const Rendered& scale : plan.rendered) {
    count += scale.sprites.size();
    if (!earlier) continue;
    for (const auto& [row, recipe] : scale.sprites) {
      const std::string size =
          std::holds_alternative<node::Scale>(recipe->operation) ? " at " + to_string(recipe->size) : "";
      lines.push_back(fmt::format("render {}{}: {}", plan.table.assembly.sprites[row].name, size,
                                  why_remade(*recipe, changed, work.images)));
    }
  }
  if (!earlier)
    lines.push_back(fmt::format("render {}: the cache has no record of a finished bake", count_of(count, "sprite")));
  for (const std::string& page : written.new_pages) {
    lines.push_back(fmt::format("encode {}: no page with these sprites in these places is on record", page));
  }
  for (const FileChange& change : changes)
    lines.push_back(fmt::format(fmt::runtime(why_written(change.cause)), change.name));
  return lines;
}

Origins find_origins(AtlasPlan& plan, Workspace& work) {
  const auto files_of = [&](const RowSource& source) {
    if (plan.units.is_whole()) return sources_of(plan.units.items(source.unit)[source.item], work.images);
    std::vector<std::string> files;
    for (const uint32_t number : plan.table.units.units[source.unit].inputs) {
      const Observation& input = work.reader.at(number);
      if (input.type == Observation::Type::file && std::ranges::count(files, input.source.path) == 0)
        files.push_back(input.source.path);
    }
    return files;
  };
  const std::vector<Row>& rows = plan.table.assembly.sprites;
  Origins origins{std::string(plan.rule.kind.name)};
  origins.sources.resize(rows.size());
  parallel_for(rows.size(), [&](size_t i) {
    if (!rows[i].is_glyph()) origins.sources[i] = {rows[i].name, files_of(rows[i].source)};
  });
  std::erase_if(origins.sources, [](const auto& sprite) { return sprite.first.empty(); });
  for (const Row& tileset : plan.table.assembly.tilesets)
    origins.tileset_sources.emplace_back(tileset.name, files_of(tileset.source));
  for (const Variant& variant : plan.rule.variants) origins.variants.push_back(variant.name);
  if (!plan.units.is_whole()) return origins;
  for (const Row& row : rows) {
    std::string built = composed(plan.units.items(row.source.unit)[row.source.item].name);
    if (row.source.variant > 0) built += "@" + origins.variants[row.source.variant - 1];
    if (built != row.name) origins.built_names.emplace_back(row.name, std::move(built));
  }
  return origins;
}

}  // namespace spritebake
