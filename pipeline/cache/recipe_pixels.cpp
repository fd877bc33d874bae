#include "cache/recipe_pixels.hpp"

#include <algorithm>
#include <cassert>
#include <variant>

namespace spritebake {
namespace {

const node::Cell* as_trimmed_cell(const Node& recipe) {
  const auto* cell = std::get_if<node::Cell>(&recipe.operation);
  return cell != nullptr && cell->trimmed ? cell : nullptr;
}

/// Estimates the memory needed to render and trim a recipe: one input, the result and the result's trimmed copy.
uint64_t memory_to_render(const Node& recipe) {
  const auto* scale = std::get_if<node::Scale>(&recipe.operation);
  return 3 * sizeof(Rgba) * std::max(recipe.size.area(), scale != nullptr ? scale->input->size.area() : 0);
}

Digest image_key(const Job& job, size_t index) { return hash_of("job image", job.key, index); }

}  // namespace

SharedPatch RecipePixels::draw(const Node& recipe) {
  const PixelStore::Reservation room(store_, memory_to_render(recipe));
  SharedPatch pixels = render(recipe, *this);
  return std::holds_alternative<node::Exact>(recipe.operation) ? pixels : share(trim(*pixels));
}

PatchFacts RecipePixels::measure(const Node& recipe) {
  if (const node::Cell* cell = as_trimmed_cell(recipe)) return cell->facts;
  SharedPatch pixels = draw(recipe);
  const PatchFacts facts = facts_of(*pixels);
  store_.put(facts.pixels, std::move(pixels));
  return facts;
}

SharedPatch RecipePixels::trimmed(const Node& recipe, const PatchFacts& facts) {
  if (const node::Cell* source = as_trimmed_cell(recipe)) return cell(recipe.key, *source);
  if (SharedPatch pixels = store_.find(facts.pixels)) return pixels;
  return draw(recipe);
}

RecipePixels::JobState& RecipePixels::state_of(const Digest& key) {
  const std::scoped_lock lock(mutex_);
  return jobs_[key];
}

void RecipePixels::keep_images(const Job& job, std::span<const SharedPatch> images) {
  for (size_t i = 0; i < images.size(); ++i) store_.put(image_key(job, i), images[i]);
}

std::vector<SharedPatch> RecipePixels::run(const Job& job, JobState& state) {
  std::vector<Image> inputs;
  inputs.reserve(job.inputs.size());
  for (const Recipe& input : job.inputs) inputs.push_back(expand(*render(*input, *this)));
  JobResult result = job.run(inputs);
  ++jobs_run_;
  assert(result.images.size() == job.outputs.size());

  std::vector<SharedPatch> images;
  images.reserve(result.images.size());
  for (const Image& image : result.images) images.push_back(share(trim(image, rect_of(image.size()))));
  keep_images(job, images);
  if (!images.empty()) stored_.put(job.key, images);
  ByteWriter notes;
  for (const JobNote& note : result.notes) notes.put(note.input, note.message, note.remedy);
  cache_.put_fact(job.key, notes.bytes());
  if (!images.empty()) cache_.commit_facts();
  state.notes = std::move(result.notes);
  return images;
}

std::vector<JobNote> RecipePixels::notes(const Job& job) {
  if (const std::optional<std::string_view> stored = cache_.fact(job.key)) {
    std::vector<JobNote> notes;
    for (ByteReader in(*stored); !in.done();) {
      notes.push_back({in.get<int>(), std::string(in.text()), std::string(in.text())});
    }
    return notes;
  }
  uint64_t input_bytes = 0;
  for (const Recipe& input : job.inputs) input_bytes += input->size.area() * sizeof(Rgba);
  const PixelStore::Reservation room(store_, 2 * input_bytes);
  JobState& state = state_of(job.key);
  const std::scoped_lock lock(state.running);
  if (!state.notes) run(job, state);
  return *state.notes;
}

SharedPatch RecipePixels::drawing(const Node& recipe, const node::Drawn& leaf) {
  const std::scoped_lock lock(state_of(recipe.key).running);
  if (SharedPatch pixels = store_.find(recipe.key)) return pixels;
  const std::optional<std::vector<SharedPatch>> stored = stored_.find(recipe.key);
  SharedPatch pixels = stored ? stored->front() : PixelSource::drawing(recipe, leaf);
  if (!stored) stored_.put(recipe.key, {&pixels, 1});
  store_.put(recipe.key, pixels);
  return pixels;
}

SharedPatch RecipePixels::job_image(const node::JobImage& image) {
  const Job& job = *image.job;
  const Digest key = image_key(job, image.index);
  if (SharedPatch pixels = store_.find(key)) return pixels;
  // Jobs form no cycle, so locking one while its inputs run cannot deadlock.
  JobState& state = state_of(job.key);
  const std::scoped_lock lock(state.running);
  if (SharedPatch pixels = store_.find(key)) return pixels;
  const std::optional<std::vector<SharedPatch>> stored = stored_.find(job.key);
  if (!stored) return run(job, state)[image.index];
  keep_images(job, *stored);
  return (*stored)[image.index];
}

}  // namespace spritebake
