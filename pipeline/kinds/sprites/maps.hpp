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

/// Reads the rule's `maps`, sorted by name. An entry that has a mistake is reported and left out.
std::vector<MapPlan> read_map_plans(const Rule& rule, Diagnostics& diagnostics);

/// Removes the maps from `files`, and attaches each to the file that it belongs to. A map that belongs to no file stays
/// in the list, and a map for which `is_excluded` is true is dropped. It is an error if two files give the same map of
/// one file.
void attach_maps(std::span<const MapPlan> plans, std::vector<ArtFile>& files,
                 const std::function<bool(const ArtFile&)>& is_excluded, Diagnostics& diagnostics);

/// Warns of each of the files that is named like a map.
void warn_of_stray_maps(std::span<const MapPlan> plans, std::span<const ArtFile> files, Diagnostics& diagnostics);

/// Gives the sprites of `art` their maps. `read` must read a map's file in the same way as it read `file`. Throws an
/// Error if a map differs from `file` in size or lacks one of its parts.
void add_maps(const ArtFile& file, FileArt& art, const std::function<FileArt(const ArtFile&)>& read);

}  // namespace spritebake
