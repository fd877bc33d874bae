// Gets the pixels of any recipe: from memory, from the cache, or by making them. Safe from any thread.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "cache/image_library.hpp"
#include "recipe/render.hpp"

namespace spritebake {

class RecipePixels final : public PixelSource {
 public:
  RecipePixels(ImageLibrary& images, Cache& cache, PixelStore& store, StoredPixels& stored)
      : images_(images), cache_(cache), store_(store), stored_(stored) {}

  /// Renders a recipe, and trims it unless it is `exact`.
  SharedPatch draw(const Node& recipe);
  /// Renders and trims a recipe, and keeps its pixels for the page if there is room.
  PatchFacts measure(const Node& recipe);
  /// Returns the trimmed pixels of a recipe that was measured in this bake or an earlier one.
  /// The patch may come from another sprite with equal pixels, so its offset may be that sprite's.
  SharedPatch trimmed(const Node& recipe, const PatchFacts& facts);
  /// Returns the job's notes. The job is run only if its notes are not in the cache.
  std::vector<JobNote> notes(const Job& job);

  size_t job_count() const { return jobs_run_; }

  SharedPatch cell(const Digest& key, const node::Cell& cell) override { return images_.pixels(key, cell); }
  SharedPatch job_image(const node::JobImage& image) override;
  /// Vector art is drawn once for each size, and then kept in the cache.
  SharedPatch drawing(const Node& recipe, const node::Drawn& leaf) override;
  SharedPatch kept(const Digest& key) override { return store_.find(key); }
  void keep(const Digest& key, SharedPatch pixels) override { store_.put(key, std::move(pixels)); }

 private:
  struct JobState {
    std::mutex running;
    std::optional<std::vector<JobNote>> notes;
  };

  JobState& state_of(const Digest& key);
  std::vector<SharedPatch> run(const Job& job, JobState& state);
  void keep_images(const Job& job, std::span<const SharedPatch> images);

  ImageLibrary& images_;
  Cache& cache_;
  PixelStore& store_;
  StoredPixels& stored_;
  std::mutex mutex_;
  std::map<Digest, JobState> jobs_;
  std::atomic<size_t> jobs_run_ = 0;
};

}  // namespace spritebake
