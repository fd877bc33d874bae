// The objects through which the stages of one bake access files, pixels and the cache.
// The stages' results are not kept here; each stage returns its own.
#pragma once

#include "cache/recipe_pixels.hpp"
#include "cache/record.hpp"

namespace spritebake {

struct Workspace {
  /// The cache's facts must already be loaded. The first three arguments must outlive this object.
  Workspace(const AtlasSite& at_site, Cache& with_cache, Progress& with_progress, BeforeOutput before_output = {})
      : site(at_site), cache(with_cache), progress(with_progress), reader(site, std::move(before_output)) {}

  const AtlasSite& site;
  Cache& cache;
  Progress& progress;
  TrackedReader reader;
  PixelStore store{site.memory};
  StoredPixels stored{site.disk, &cache};
  PendingWork pending{cache};
  ImageLibrary images{reader, cache, store, stored};
  RecipePixels pixels{images, cache, store, stored};
};

/// Gives one part of a bake access to the sources, and collects that part's inputs and diagnostics.
class Reading final : public SourceReader {
 public:
  explicit Reading(Workspace& work) : sources(*this, diagnostics, work.progress), work_(work) {}

  void enter(const SourcePath& path) override { work_.reader.enter(path); }
  FileStat probe(const SourcePath& path) override { return work_.reader.probe(path, inputs); }
  std::vector<FolderEntry> list(const SourcePath& folder) override { return work_.reader.list(folder, inputs); }
  void read(const SourcePath& file, uint64_t limit, const std::function<Digest(std::string)>& parse) override {
    TrackedReader::Content content = work_.reader.read(file, limit, inputs);
    work_.reader.set_value(content.number, parse(std::move(content.bytes)));
  }
  LoadedImage load(const SourcePath& path, CellReader reader) override {
    return work_.images.load(path, std::move(reader), inputs);
  }
  SharedPatch pixels(const Digest& key, const node::Cell& cell) override { return work_.images.pixels(key, cell); }

  Program program(const std::string& name) override { return work_.reader.program(name, inputs); }
  std::string path_on_disk(const SourcePath& file) override { return work_.reader.on_disk(file); }

  InputList inputs;
  Diagnostics diagnostics;
  Sources sources;

 private:
  Workspace& work_;
};

}  // namespace spritebake
