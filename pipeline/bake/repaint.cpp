#include "bake/repaint.hpp"

#include <algorithm>
#include <set>

#include "publish/provenance.hpp"

namespace spritebake {
namespace {

/// Returns the numbers, as `measure` gives them, of the sprites and loose images whose recipes changed.
std::vector<size_t> replace_cells(Description& description, CellReplacer& replacer) {
  std::vector<size_t> changed;
  size_t number = 0;
  for (std::vector<NamedRecipe>* list : {&description.sprites, &description.loose_images}) {
    for (NamedRecipe& image : *list) {
      if (replacer.replace_in(image.recipe)) changed.push_back(number);
      ++number;
    }
  }
  for (const WatchedJob& watched : description.jobs) replacer.look_into(*watched.job);
  return changed;
}

/// Measures the changed images. Returns whether the layout still holds.
bool remeasure(ScalePlan& scale, std::span<const size_t> changed, Workspace& work) {
  const std::vector<PatchFacts> now = measure_facts(scale.description, changed, work);
  // Sprites that are equal share a place, so no other sprite may have these pixels, neither the old nor the new.
  std::set<Digest> pixels;
  size_t sprites = 0;
  for (size_t i = 0; i < changed.size(); ++i) {
    Sprite& image = scale.measured[changed[i]];
    const PatchFacts before = std::exchange(image.facts, now[i]);
    if (before.box != now[i].box) return false;
    if (before == now[i] || changed[i] >= scale.sprites().size()) continue;
    const auto pin = scale.pins.find(image.name);
    if (pin != scale.pins.end() && pin->second.shared) return false;
    pixels.insert({before.pixels, now[i].pixels});
    ++sprites;
  }
  const auto has_them = [&](const Sprite& sprite) { return pixels.contains(sprite.facts.pixels); };
  return pixels.size() == 2 * sprites &&
         static_cast<size_t>(std::ranges::count_if(scale.sprites(), has_them)) == sprites;
}

}  // namespace

bool repaint(AtlasPlan& plan, std::span<const Observation> inputs, std::span<const size_t> changed, Workspace& work) {
  // A map is cut to its sprite, and is part of what makes sprites equal.
  if (!plan.scales.front().maps.empty()) return false;
  std::set<std::string_view> paths;
  for (const size_t index : changed) {
    if (inputs[index].type != Observation::Type::file) return false;
    paths.insert(inputs[index].source.path);
    work.reader.forget(index);
  }
  std::optional<CellReplacer::Cells> cells = work.images.reload(paths);
  if (!cells) return false;
  CellReplacer replacer(std::move(*cells));
  for (ScalePlan& scale : plan.scales) {
    const std::vector<size_t> images = replace_cells(scale.description, replacer);
    if (replacer.met_job() || !remeasure(scale, images, work)) return false;
  }
  for (const size_t index : changed)
    revise_provenance(*work.provenance, inputs[index], work.reader.value_of(inputs[index].source.path));
  return true;
}

}  // namespace spritebake
