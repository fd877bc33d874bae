#include "preview/changes.hpp"

#include "base/json_writer.hpp"

namespace spritebake {

namespace {

constexpr std::string_view snapshot_start = "sprites and animations";

Digest digest_of(const SpriteSettings& settings) {
  const Pivot pivot = settings.pivot.value_or(Pivot{});
  return hash_of(settings.pivot.has_value(), pivot.x, pivot.y, settings.borders.value_or(Borders{}),
                 settings.content.value_or(Borders{}));
}

/// Empty if it is as it was.
std::string_view change_between(const Snapshot::Seen& before, const Snapshot::Seen& now) {
  if (before.look != now.look) return "repainted";
  return before.settings != now.settings ? "adjusted" : "";
}

}  // namespace

void Snapshot::add(const Manifest& manifest, size_t index, const Patch& pixels) {
  const Manifest::Entry& sprite = manifest.sprites[index];
  const uint64_t look = sprite.fingerprint != 0 ? sprite.fingerprint : fingerprint_of(facts_of(pixels));
  sprites[sprite.name] = {hash_of(look), digest_of(sprite.own_settings())};
}

void Snapshot::add_animations(const Manifest& manifest) {
  for (const auto& [name, frames] : manifest.animations) {
    ByteWriter all;
    for (const Frame& frame : frames) all.put(frame.sprite, frame.ms, frame.dx, frame.dy);
    animations[name] = hash_of(all.bytes(), repeat_of(manifest.repeats, name));
  }
}

std::string write_snapshot(const Snapshot& snapshot) {
  ByteWriter out;
  out.put(snapshot_start, snapshot.version.value_or(Digest{}), snapshot.output, snapshot.sprites.size());
  for (const auto& [name, seen] : snapshot.sprites) out.put(name, seen);
  for (const auto& [name, digest] : snapshot.animations) out.put(name, digest);
  return out.take();
}

Snapshot read_snapshot(std::string_view bytes) {
  Snapshot snapshot;
  const bool is_whole = Diagnostics().attempt([&] {
    ByteReader in(bytes);
    if (in.text() != snapshot_start) return;
    snapshot = {in.get<Digest>(), in.get<Digest>()};
    for (auto count = in.get<size_t>(); count > 0; --count) {
      Snapshot::Seen& seen = snapshot.sprites[std::string(in.text())];
      seen = in.get<Snapshot::Seen>();
    }
    while (!in.done()) {
      Digest& digest = snapshot.animations[std::string(in.text())];
      digest = in.get<Digest>();
    }
  });
  return is_whole ? snapshot : Snapshot{};
}

void write_changes(JsonWriter& json, const Snapshot& earlier, const Snapshot& now) {
  json.key("changes").object();
  for (const auto& [name, seen] : now.sprites) {
    const auto old = earlier.sprites.find(name);
    const std::string_view change = old == earlier.sprites.end() ? "added" : change_between(old->second, seen);
    if (earlier.version && !change.empty()) json.member(name, change);
  }
  json.end().key("removed").array();
  for (const auto& [name, seen] : earlier.sprites) {
    if (!now.sprites.contains(name)) json.value(name);
  }
  json.end().key("retimed").array();
  for (const auto& [name, digest] : now.animations) {
    const auto old = earlier.animations.find(name);
    if (old != earlier.animations.end() && old->second != digest) json.value(name);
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
