#include "engine/measure.hpp"

#include "base/first_indices.hpp"
#include "base/parallel.hpp"

namespace spritebake {

void run_jobs(std::span<const WatchedJob> jobs, Workspace& work) {
  work.progress.begin_stage("analysing", jobs.size());
  parallel_for(jobs.size(), [&](size_t i) {
    for (const JobNote& note : work.supply.notes(*jobs[i].job)) {
      if (jobs[i].report) work.diagnostics.add(jobs[i].report(note));
    }
    work.progress.advance();
  });
}

const NamedRecipe& measured_recipe(const Description& description, size_t index) {
  const size_t sprites = description.sprites.size();
  return index < sprites ? description.sprites[index] : description.loose_images[index - sprites];
}

std::vector<Sprite> measure(const Description& description, const AtlasSettings& settings, Workspace& work) {
  std::vector<Sprite> sprites(description.sprites.size() + description.loose_images.size());
  std::vector<std::optional<Digest>> unknown(sprites.size());
  parallel_for(sprites.size(), [&](size_t i) {
    const NamedRecipe& named = measured_recipe(description, i);
    sprites[i].name = named.name;
    if (const std::optional<std::string_view> facts = work.cache.fact(named.recipe->key)) {
      sprites[i].facts = ByteReader(*facts).get<PatchFacts>();
    } else {
      unknown[i] = named.recipe->key;
    }
  });
  // Of the sprites that share a recipe with no result, the first is rendered and the others copy its facts.
  FirstIndices first_with_key(sprites.size());
  std::vector<Digest> keys;
  std::vector<size_t> to_render;
  std::vector<std::pair<size_t, size_t>> copies;
  for (size_t i = 0; i < sprites.size(); ++i) {
    if (!unknown[i]) continue;
    if (i < description.sprites.size()) work.remade_sprites.push_back(&description.sprites[i]);
    const size_t first = first_with_key.add(*unknown[i], i);
    if (first == i) {
      keys.push_back(*unknown[i]);
      to_render.push_back(i);
    } else {
      copies.emplace_back(i, first);
    }
  }
  work.counters.invalidated = work.remade_sprites.size();
  work.counters.resumed += work.ledger.begin(keys);

  work.progress.begin_stage("rendering", to_render.size());
  parallel_for(to_render.size(), [&](size_t job) {
    const size_t i = to_render[job];
    sprites[i].facts = work.supply.measure(*measured_recipe(description, i).recipe);
    work.cache.put_fact(keys[job], bytes_of(std::span(&sprites[i].facts, 1)));
    work.progress.advance();
  });
  work.cache.commit_facts();

  for (const auto& [copy, original] : copies) sprites[copy].facts = sprites[original].facts;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const SpriteSettings* own = measured_recipe(description, i).settings.get();
    const bool trim = own == nullptr ? settings.trim : !own->borders && own->trim.value_or(settings.trim);
    sprites[i].stored = trim ? sprites[i].facts.box : rect_of(sprites[i].facts.size);
  }
  return sprites;
}

}  // namespace spritebake
