#include "kinds/sprites/maps.hpp"

#include <algorithm>
#include <unordered_map>

#include "kinds/sprites/sheet.hpp"
#include "sources/nine_patch.hpp"

namespace spritebake {
namespace {

MapPlan read_map_plan(const Json& entry, Diagnostics& diagnostics) {
  const std::string& name = entry.key();
  if (name.empty() || name.size() > 32 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") != std::string::npos) {
    throw Error(entry.key_position(), "a map's name is up to 32 lower-case letters and digits",
                R"(write, say, "normal")");
  }
  entry.check_keys({"suffix", "fill"}, diagnostics);
  const Json& suffix = entry.at("suffix");
  if (!suits_file_names(suffix.string())) suffix.fail("no file's name can end like this", R"(write, say, "_n")");
  const Json* fill = entry.find("fill");
  constexpr Rgba flat_normal{128, 128, 255, 255};
  return {{name, fill != nullptr    ? read_color(*fill)
                 : name == "normal" ? flat_normal
                                    : clear_pixel},
          composed(suffix.string())};
}

/// Returns the stem by which a file is paired with its maps. It drops ".9", so a nine-patch and its maps pair up with
/// or without that.
std::string stem_of(const ArtFile& file) {
  return composed(has_nine_patch_name(file.path) ? without_extension(file.stem()) : file.stem());
}

std::string ending_of(const std::string& path) { return has_nine_patch_name(path) ? ".9.png" : extension_of(path); }

/// Returns the plan with the longest suffix that `stem` ends in, or null if it ends in none.
const MapPlan* plan_for(std::span<const MapPlan> plans, std::string_view stem) {
  const MapPlan* best = nullptr;
  for (const MapPlan& plan : plans) {
    if (stem.ends_with(plan.suffix) && (best == nullptr || plan.suffix.size() > best->suffix.size())) best = &plan;
  }
  return best;
}

[[noreturn]] void refuse_map(const ArtFile& map, const ArtFile& owner, std::string_view fault, std::string remedy) {
  throw Error({map.source.path}, fmt::format("this is a map of {}, {}", owner.source.path, fault), std::move(remedy));
}

void check_map_size(const ArtFile& map, Size size, const ArtFile& owner, Size wanted) {
  if (size == wanted) return;
  refuse_map(map, owner, fmt::format("but it is {} and that is {}", to_string(size), to_string(wanted)),
             "give both one size");
}

}  // namespace

std::vector<MapPlan> read_map_plans(const Rule& rule, Diagnostics& diagnostics) {
  constexpr size_t most_maps = 8;
  std::vector<MapPlan> plans;
  const Json* object = rule.json.find("maps");
  if (object == nullptr) return plans;
  diagnostics.attempt([&] {
    if (object->members().size() > most_maps) object->fail(fmt::format("a rule has at most {} maps", most_maps));
    for (const Json& entry : object->members()) {
      diagnostics.attempt([&] {
        MapPlan plan = read_map_plan(entry, diagnostics);
        if (std::ranges::count(plans, plan.suffix, &MapPlan::suffix) > 0)
          entry.at("suffix").fail("two maps have this suffix");
        plans.push_back(std::move(plan));
      });
    }
  });
  if (rule.atlas.rotate && !plans.empty()) {
    diagnostics.error(rule.json.at("atlas").at("rotate").position(),
                      R"(sprites with "maps" cannot be rotated, since their normals would point the wrong way)",
                      R"(remove "rotate")");
  }
  std::ranges::sort(plans, {}, [](const MapPlan& plan) { return plan.kind.name; });
  return plans;
}

void attach_maps(std::span<const MapPlan> plans, std::vector<ArtFile>& files,
                 const std::function<bool(const ArtFile&)>& is_excluded, Diagnostics& diagnostics) {
  if (plans.empty()) return;
  std::unordered_multimap<std::string, ArtFile*> by_stem;
  for (ArtFile& file : files) {
    if (file.reader != nullptr) by_stem.emplace(stem_of(file), &file);
  }
  for (ArtFile& file : files) {
    const std::string stem = stem_of(file);
    const MapPlan* plan = file.reader != nullptr ? plan_for(plans, stem) : nullptr;
    if (plan == nullptr) continue;
    const auto [first, end] = by_stem.equal_range(stem.substr(0, stem.size() - plan->suffix.size()));
    file.is_map = first != end;
    // Where logo.png and logo.jpg are both sprites, logo_n.png is the map of the first alone.
    const auto ends_alike = [&](const auto& owner) { return ending_of(owner.second->path) == ending_of(file.path); };
    const bool goes_by_ending = file.keeps_ending && std::any_of(first, end, ends_alike);
    for (auto owner = first; owner != end && !is_excluded(file); ++owner) {
      if (goes_by_ending && !ends_alike(*owner)) continue;
      owner->second->maps.resize(plans.size());
      SourcePath& map = owner->second->maps[static_cast<size_t>(plan - plans.data())];
      if (!map.path.empty() && map.path != file.source.path) {
        diagnostics.error(
            {file.source.path},
            fmt::format("the {} map of {} also comes from {}", plan->kind.name, owner->second->source.path, map.path),
            "rename or exclude one of them");
      }
      map = file.source;
    }
  }
  std::erase_if(files, [](const ArtFile& file) { return file.is_map; });
}

void warn_of_stray_maps(std::span<const MapPlan> plans, std::span<const ArtFile> files, Diagnostics& diagnostics) {
  for (size_t i = 0; i < files.size() && !plans.empty(); ++i) {
    const std::string stem = stem_of(files[i]);
    const MapPlan* plan = plan_for(plans, stem);
    if (plan == nullptr) continue;
    diagnostics.warn({files[i].source.path},
                     fmt::format("this is named like a {} map, but there is no {}, so it is packed as a sprite",
                                 plan->kind.name, in_quotes(stem.substr(0, stem.size() - plan->suffix.size()))),
                     "rename or exclude it");
  }
}

void add_maps(const ArtFile& file, FileArt& art, const std::function<FileArt(const ArtFile&)>& read) {
  for (size_t index = 0; index < file.maps.size() && !art.sprites.empty(); ++index) {
    const SourcePath& source = file.maps[index];
    if (source.path.empty()) continue;
    // The map's parts must get the names of the sprites that they belong to.
    const ArtFile map{.source = source,
                      .path = file.keeps_ending ? file.path : std::string(file.stem()) + ending_of(source.path),
                      .reader = reader_for_name(source.path),
                      .sheet = file.sheet,
                      .layers = file.layers,
                      .hidden = HiddenColor::kept,
                      .is_map = true,
                      .may_be_nine_patch = file.may_be_nine_patch && has_nine_patch_name(source.path),
                      .keeps_ending = file.keeps_ending,
                      .typefaces = file.typefaces,
                      .source_places = file.source_places};
    if (file.sheet != nullptr && file.sheet->by == CutBy::islands)
      refuse_map(map, file, "which is cut into islands", "cut it by a grid");
    if (file.sheet != nullptr && file.sheet->by != CutBy::grid && !map.is_layered())
      refuse_map(map, file, "whose slices or layers it lacks", "save it with the same slices or layers");
    const FileArt parts = read(map);
    if (!rect_of(parts.sheet_size).empty() && !rect_of(art.sheet_size).empty())
      check_map_size(map, parts.sheet_size, file, art.sheet_size);

    const auto recipe_of = [](const NamedRecipe& part) { return part.drawing ? part.drawing : part.recipe; };
    std::unordered_map<std::string_view, Recipe> by_name;
    for (const NamedRecipe& part : parts.sprites) by_name.emplace(part.name, recipe_of(part));
    // If both files give a single sprite, they pair up even if their file types name that sprite differently.
    if (parts.sprites.size() == 1 && art.sprites.size() == 1)
      by_name.emplace(art.sprites[0].name, recipe_of(parts.sprites[0]));
    for (NamedRecipe& sprite : art.sprites) {
      const auto part = by_name.find(sprite.name);
      if (part == by_name.end())
        refuse_map(map, file, "but has nothing for the sprite " + in_quotes(sprite.name), "give both the same frames");
      check_map_size(map, part->second->size, file, sprite.recipe->size);
      sprite.maps.resize(file.maps.size());
      sprite.maps[index] = part->second;
    }
  }
}

}  // namespace spritebake
