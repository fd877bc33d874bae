#pragma once

#include "bake/report.hpp"
#include "cache/recipe_pixels.hpp"
#include "cache/record.hpp"
#include "sources/rule.hpp"
#include "sources/sources.hpp"

namespace spritebake {

/// What the stages share while they work on one description of one atlas.
struct Workspace {
  /// The cache's facts are loaded.
  Workspace(const Project& for_project, Cache& with_cache, Progress& with_progress, ReaderOptions reading = {})
      : project(for_project), cache(with_cache), progress(with_progress), reader(project, std::move(reading)) {}

  const Project& project;
  Cache& cache;
  Progress& progress;
  TrackedReader reader;
  PixelStore store{project.memory};
  StoredPixels stored{project.disk, &cache};
  Diagnostics diagnostics;
  PendingJobs pending{cache};
  ImageLibrary images{reader, cache, store, stored};
  RecipePixels pixels{images, cache, store, stored};
  Sources sources{reader, images, diagnostics, progress};

  /// The text of provenance.json and of each scale's manifest, by the scale's folder, once they have been written.
  std::optional<JsonDraft> provenance;
  std::map<std::string, JsonDraft> manifests;

  Counters counters;
  /// What was not on record, for the explanation: sprites with their recipes, and the file names of pages.
  std::vector<const NamedRecipe*> remade_sprites;
  std::vector<std::string> remade_pages;
};

}  // namespace spritebake
