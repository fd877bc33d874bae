#include "atlas/diff.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

using Entries = std::vector<const Manifest::Entry*>;

/// Returns a fingerprint of each sprite's pixels and companion maps. It does not depend on how the sprite is stored.
std::vector<uint64_t> appearances_of(const BakedAtlas& atlas, const Entries& sprites) {
  const Manifest& manifest = atlas.manifest;
  std::vector<uint64_t> fingerprints(sprites.size());
  std::vector<std::vector<size_t>> on_page(manifest.pages.size());
  for (size_t i = 0; i < sprites.size(); ++i) {
    const Manifest::Entry& sprite = *sprites[i];
    fingerprints[i] = sprite.fingerprint != 0 ? sprite.fingerprint : fingerprint_of(facts_of({sprite.size}));
    if (sprite.fingerprint == 0 && !sprite.is_blank()) on_page[static_cast<size_t>(sprite.place.page)].push_back(i);
  }
  parallel_for(on_page.size(), [&](size_t page) {
    if (on_page[page].empty()) return;
    Image pixels = atlas.image(manifest.pages[page].file);
    for (const size_t i : on_page[page])
      fingerprints[i] = fingerprint_of(facts_of(trim(manifest.cut_out(pixels, *sprites[i]))));
    for (const auto& [map, file] : manifest.pages[page].maps) {
      pixels = atlas.image(file);
      for (const size_t i : on_page[page])
        fingerprints[i] = fingerprint_of(fingerprints[i], map, facts_of(manifest.cut_out(pixels, *sprites[i])));
    }
  });
  return fingerprints;
}

/// Whether the sprite's page and that page's companion maps have the same file names and bytes in both atlases.
bool is_same_page(const BakedAtlas& before, const Manifest::Entry& then, const BakedAtlas& after,
                  const Manifest::Entry& now, std::span<const std::string> changed_files) {
  if (then.is_blank() || now.is_blank()) return then.is_blank() && now.is_blank();
  const Manifest::Page& old = before.manifest.pages[static_cast<size_t>(then.place.page)];
  const Manifest::Page& page = after.manifest.pages[static_cast<size_t>(now.place.page)];
  const auto has_changed = [&](const std::string& file) { return std::ranges::binary_search(changed_files, file); };
  return old.file == page.file && old.maps == page.maps && !has_changed(page.file) &&
         std::ranges::none_of(page.maps, [&](const auto& map) { return has_changed(map.second); });
}

/// Returns the keys of `one` that `other` lacks. With `or_differing`, it also returns those whose values differ.
template <class Map>
std::vector<std::string> keys_not_in(const Map& one, const Map& other, bool or_differing) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : one) {
    const auto found = other.find(key);
    if (found == other.end() || (or_differing && found->second != value)) keys.push_back(key);
  }
  return keys;
}

std::map<std::string, const Manifest::Entry*> by_name(const Manifest& manifest) {
  std::map<std::string, const Manifest::Entry*> sprites;
  for (const Manifest::Entry& sprite : manifest.sprites) sprites.emplace_hint(sprites.end(), sprite.name, &sprite);
  return sprites;
}

std::map<std::string_view, std::vector<Frame>> frames_by_sprite(const std::vector<Frame>& frames) {
  std::map<std::string_view, std::vector<Frame>> by_sprite;
  for (const Frame& frame : frames) by_sprite[frame.sprite].push_back(frame);
  return by_sprite;
}

/// The sprites that an animation shows both before and after, but not with the same durations and shifts.
std::set<std::string_view> retimed_sprites(const Animations& before, const Animations& after) {
  std::set<std::string_view> retimed;
  for (const auto& [name, frames] : after) {
    const auto old = before.find(name);
    if (old == before.end() || old->second == frames) continue;
    const auto old_frames = frames_by_sprite(old->second);
    for (const auto& [sprite, now] : frames_by_sprite(frames)) {
      const auto then = old_frames.find(sprite);
      if (then != old_frames.end() && then->second != now) retimed.insert(sprite);
    }
  }
  return retimed;
}

}  // namespace

std::vector<uint64_t> fingerprints_of(const BakedAtlas& atlas) {
  Entries all;
  for (const Manifest::Entry& sprite : atlas.manifest.sprites) all.push_back(&sprite);
  return appearances_of(atlas, all);
}

AtlasDiff diff_atlases(const BakedAtlas& before, const BakedAtlas& after) {
  const auto old_sprites = by_name(before.manifest);
  const auto new_sprites = by_name(after.manifest);
  AtlasDiff diff{.added = keys_not_in(new_sprites, old_sprites, false),
                 .removed = keys_not_in(old_sprites, new_sprites, false),
                 .animations = keys_not_in(after.manifest.animations, before.manifest.animations, true),
                 .files_to_ship = keys_not_in(after.files, before.files, true),
                 .files_removed = keys_not_in(before.files, after.files, false)};
  for (const std::string& file : diff.files_to_ship) diff.bytes_to_ship += after.files.at(file).bytes;
  for (std::string& gone : keys_not_in(before.manifest.animations, after.manifest.animations, false)) {
    diff.animations.push_back(std::move(gone));
  }
  for (const auto& [name, frames] : after.manifest.animations) {
    if (repeat_of(before.manifest.repeats, name) != repeat_of(after.manifest.repeats, name))
      diff.animations.push_back(name);
  }
  std::ranges::sort(diff.animations);
  diff.animations.erase(std::unique(diff.animations.begin(), diff.animations.end()), diff.animations.end());

  const std::set<std::string_view> retimed = retimed_sprites(before.manifest.animations, after.manifest.animations);
  std::vector<std::string> remeshed;
  Entries old_doubtful;
  Entries new_doubtful;
  for (const auto& [name, now] : new_sprites) {
    const auto old = old_sprites.find(name);
    if (old == old_sprites.end()) continue;
    const Manifest::Entry& then = *old->second;
    const bool has_same_mesh = then.mesh && now->mesh ? *then.mesh == *now->mesh : then.mesh == now->mesh;
    if (retimed.contains(name) || then.own_settings() != now->own_settings()) {
      diff.adjusted.push_back(name);
    } else if (!has_same_mesh) {
      remeshed.push_back(name);
    }
    const bool stayed = after.manifest.page_id(*now) == before.manifest.page_id(then) &&
                        now->place.at == then.place.at && now->place.rotated == then.place.rotated;
    if (!stayed && now->place.page >= 0 && then.place.page >= 0) diff.moved.push_back(name);
    const bool same_page = is_same_page(before, then, after, *now, diff.files_to_ship);
    if (stayed && same_page && now->box == then.box && now->size == then.size && now->fingerprint == then.fingerprint)
      continue;
    old_doubtful.push_back(&then);
    new_doubtful.push_back(now);
  }
  const std::vector<uint64_t> old_appearances = appearances_of(before, old_doubtful);
  const std::vector<uint64_t> new_appearances = appearances_of(after, new_doubtful);
  for (size_t i = 0; i < new_appearances.size(); ++i) {
    if (old_appearances[i] != new_appearances[i]) diff.repainted.push_back(new_doubtful[i]->name);
  }
  // A sprite with a new mesh counts as adjusted only if it was not repainted, since a repaint explains the new mesh.
  std::ranges::set_difference(remeshed, diff.repainted, std::back_inserter(diff.adjusted));
  std::ranges::sort(diff.adjusted);
  return diff;
}

}  // namespace spritebake
