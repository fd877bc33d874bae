#pragma once

#include "bake/report.hpp"
#include "cache/recipe_pixels.hpp"
#include "cache/record.hpp"
#include "project/rule_file.hpp"
#include "sources/sources.hpp"

namespace spritebake {

class WorkspaceReader final : public SourceReader {
 public:
  WorkspaceReader(TrackedReader& reader, ImageLibrary& images) : reader_(reader), images_(images) {}
  void enter(const SourcePath& path) override { reader_.enter(path); }
  FileStat probe(const SourcePath& path) override { return reader_.probe(path); }
  std::vector<FolderEntry> list(const SourcePath& folder) override { return reader_.list(folder); }
  void read(const SourcePath& file, uint64_t limit, const std::function<Digest(std::string)>& parse) override {
    reader_.set_value(file, parse(reader_.read(file, limit).bytes));
  }
  LoadedImage load(const SourcePath& path, CellReader reader) override { return images_.load(path, std::move(reader)); }
  SharedPatch pixels(const Digest& key, const node::Cell& cell) override { return images_.pixels(key, cell); }

 private:
  TrackedReader& reader_;
  ImageLibrary& images_;
};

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
  WorkspaceReader source_reader{reader, images};
  Sources sources{source_reader, diagnostics, progress};

  /// The text of provenance.json and of each scale's manifest, by the scale's folder, once they have been written.
  std::optional<JsonDraft> provenance;
  std::map<std::string, JsonDraft> manifests;

  Counters counters;
  /// What was not on record, for the explanation: sprites with their recipes, and the file names of pages.
  std::vector<const NamedRecipe*> remade_sprites;
  std::vector<std::string> remade_pages;
};

}  // namespace spritebake
