#include "preview/changes.hpp"

#include "base/json_writer.hpp"

namespace spritebake {

void Snapshot::add(const Manifest& manifest, size_t index, const Patch& pixels) {
  const Manifest::Entry& sprite = manifest.sprites[index];
  const Place& place = sprite.place;
  const uint64_t look = sprite.look != 0 ? sprite.look : look_of(facts_of(pixels));
  sprites[sprite.name] = {hash_of(look), hash_of(manifest.page_id(sprite), place.at, place.rotated)};
}

std::string write_snapshot(const Snapshot& snapshot) {
  ByteWriter out;
  out.put(snapshot.version.value_or(Digest{}));
  for (const auto& [name, seen] : snapshot.sprites) out.put(name, seen);
  return out.take();
}

Snapshot read_snapshot(std::string_view bytes) {
  Snapshot snapshot;
  const bool is_whole = Diagnostics().attempt([&] {
    ByteReader in(bytes);
    snapshot.version = in.get<Digest>();
    while (!in.done()) {
      Snapshot::Seen& seen = snapshot.sprites[std::string(in.text())];
      seen = in.get<Snapshot::Seen>();
    }
  });
  return is_whole ? snapshot : Snapshot{};
}

void write_changes(JsonWriter& json, const Snapshot& earlier, const Snapshot& now) {
  json.object();
  for (const auto& [name, seen] : now.sprites) {
    if (!earlier.version) break;
    const auto old = earlier.sprites.find(name);
    if (old == earlier.sprites.end()) {
      json.member(name, "added");
    } else if (old->second.look != seen.look) {
      json.member(name, "repainted");
    } else if (old->second.place != seen.place) {
      json.member(name, "moved");
    }
  }
  json.end();
}

void for_each_sprite(const ShippedAtlas& shipped, const Manifest& manifest,
                     const std::function<void(size_t, const Patch&)>& visit) {
  std::map<int, std::vector<size_t>> by_page;
  for (size_t i = 0; i < manifest.sprites.size(); ++i) by_page[manifest.sprites[i].place.page].push_back(i);
  for (const auto& [page, indices] : by_page) {
    const Image pixels = page < 0 ? Image() : shipped.image(manifest.pages[static_cast<size_t>(page)].file);
    for (const size_t i : indices) {
      Patch stored = page < 0 ? Patch{manifest.sprites[i].size} : manifest.cut_out(pixels, manifest.sprites[i]);
      Patch visible = trim(std::move(stored.pixels));
      visible.size = stored.size;
      if (!visible.box().empty()) visible.offset = visible.box().moved(stored.offset).corner();
      visit(i, visible);
    }
  }
}

}  // namespace spritebake
