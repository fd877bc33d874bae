// The rule's `maps`: files such as gem_n.png, which hold data for the sprites of gem.png.
#pragma once

#include <functional>

#include "kinds/sprites/art_file.hpp"
#include "sources/rule.hpp"

namespace spritebake {

struct MapPlan {
  MapKind kind;
  std::string suffix;
};

/// Sorted by name. Reports each mistake, and leaves that entry out.
std::vector<MapPlan> read_map_plans(const Rule& rule, Diagnostics& diagnostics);

/// Takes the maps out of `files`, and gives each to the file that it belongs to. One that belongs to none stays,
/// and one that `is_excluded` is dropped. Two files for one map are an error.
void attach_maps(std::span<const MapPlan> plans, std::vector<ArtFile>& files,
                 const std::function<bool(const ArtFile&)>& is_excluded, Diagnostics& diagnostics);

/// Warns of each of the files that is named like a map.
void warn_of_stray_maps(std::span<const MapPlan> plans, std::span<const ArtFile> files, Diagnostics& diagnostics);

/// Gives the sprites of `art` their maps. `read` reads a map's file as it did their own. Throws an Error if they differ
/// in size or in their parts.
void add_maps(const ArtFile& file, FileArt& art, const std::function<FileArt(const ArtFile&)>& read);

}  // namespace spritebake
