#include "engine/measure.hpp"

#include <algorithm>

#include "base/first_indices.hpp"
#include "base/parallel.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

bool is_trimmed(const NamedRecipe& sprite, const AtlasSettings& settings) {
  const SpriteSettings* own = sprite.settings.get();
  return own == nullptr ? settings.trim : !own->borders && own->trim.value_or(settings.trim);
}

bool fits(Size size, const AtlasSettings& settings) { return std::max(size.w, size.h) <= settings.largest_side(); }

/// What a page would have to hold of a sprite whose untrimmed size is too large. Any size that fits means that it does.
Oversize stored_size(const NamedRecipe& sprite, const AtlasSettings& settings, Workspace& work) {
  const Node& recipe = *sprite.recipe;
  if (!is_trimmed(sprite, settings)) return {&sprite, recipe.size};
  std::optional<Size> known;
  if (const auto facts = work.cache.fact(recipe.key)) known = ByteReader(*facts).get<PatchFacts>().box.size();
  if (known && fits(*known, settings)) return {&sprite, *known};
  // This comes before the cache's answer, so that the message is the same warm and cold.
  const auto* scale = std::get_if<node::Scale>(&recipe.operation);
  if (scale != nullptr && recipe.size.w >= scale->input->size.w && recipe.size.h >= scale->input->size.h) {
    const Size least = least_visible_size(*work.supply.draw(*scale->input), recipe.size, scale->filter);
    const bool is_exact = scale->filter == ScaleFilter::nearest;
    if (is_exact || !fits(least, settings)) return {&sprite, least, !is_exact};
  }
  return {&sprite, known ? *known : work.supply.measure(recipe).box.size()};
}

}  // namespace

std::vector<Oversize> find_oversize(const Description& description, const AtlasSettings& settings, Workspace& work) {
  std::vector<Oversize> found;
  for (const NamedRecipe& sprite : description.sprites) {
    if (!fits(sprite.recipe->size, settings)) found.push_back({&sprite});
  }
  parallel_for(found.size(), [&](size_t i) { found[i] = stored_size(*found[i].sprite, settings, work); });
  std::erase_if(found, [&](const Oversize& one) { return fits(one.size, settings); });
  return found;
}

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
    const bool trim = is_trimmed(measured_recipe(description, i), settings);
    sprites[i].stored = trim ? sprites[i].facts.box : rect_of(sprites[i].facts.size);
  }
  return sprites;
}

}  // namespace spritebake
