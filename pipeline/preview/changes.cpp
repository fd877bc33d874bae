#include "preview/changes.hpp"

#include <span>

#include "base/bytes.hpp"
#include "base/stored.hpp"

namespace spritebake {
namespace {

constexpr std::string_view snapshot_start = "parts and fingerprints";

/// Of its pivot, borders, content box, boxes and points.
uint64_t settings_digest(const Manifest::Entry& sprite) {
  if (!sprite.settings) return 0;
  const SpriteSettings& settings = *sprite.settings;
  const Pivot pivot = settings.pivot.value_or(Pivot{});
  ByteWriter out;
  out.put(settings.pivot.has_value(), pivot.x, pivot.y, settings.borders.value_or(Borders{}),
          settings.content.value_or(Borders{}));
  put_marks(out, settings.marks);
  return hash_bytes(out.bytes()).low;
}

uint64_t frames_digest(std::span<const Frame> frames, int repeat) {
  ByteWriter all;
  for (const Frame& frame : frames) all.put(frame.sprite, frame.ms, frame.dx, frame.dy);
  return hash_bytes(all.put(repeat).bytes()).low;
}

}  // namespace

std::string write_snapshot(const Snapshot& snapshot) {
  ByteWriter out;
  out.put(snapshot_start, snapshot.version, snapshot.output, snapshot.sheet, snapshot.roster_file);
  put_all<uint64_t>(out, snapshot.fingerprints);
  for (const std::string& part : snapshot.parts) out.put(part);
  return out.take();
}

std::optional<Snapshot> read_snapshot(std::string_view bytes) {
  std::optional<Snapshot> whole;
  Diagnostics().attempt([&] {
    ByteReader in(bytes);
    if (in.text() != snapshot_start) return;
    Snapshot snapshot{in.get<Digest>(), in.get<Digest>(), in.get<Digest>(), std::string(in.text())};
    snapshot.fingerprints = get_all<uint64_t>(in);
    while (!in.done()) snapshot.parts.emplace_back(in.text());
    whole = std::move(snapshot);
  });
  return whole;
}

std::string write_roster(const Manifest& manifest) {
  ByteWriter out;
  out.put(manifest.sprites.size());
  for (const Manifest::Entry& sprite : manifest.sprites) out.put(sprite.name, settings_digest(sprite));
  for (const auto& [name, frames] : manifest.animations)
    out.put(name, frames_digest(frames, repeat_of(manifest.repeats, name)));
  return out.take();
}

Changes find_repaints(const Snapshot& earlier, const Snapshot& now, const Manifest& manifest) {
  Changes changes;
  if (earlier.fingerprints.size() != now.fingerprints.size()) return changes;
  for (size_t i = 0; i < now.fingerprints.size(); ++i) {
    if (earlier.fingerprints[i] != now.fingerprints[i])
      changes.sprites.emplace_back(manifest.sprites[i].name, "repainted");
  }
  return changes;
}

Changes find_changes(const Snapshot& earlier, std::string_view earlier_roster, const Snapshot& now,
                     const Manifest& manifest) {
  const std::vector<Manifest::Entry>& sprites = manifest.sprites;
  Changes changes;
  const bool is_whole = Diagnostics().attempt([&] {
    ByteReader in(earlier_roster);
    if (in.get<size_t>() != earlier.fingerprints.size()) return;
    size_t i = 0;
    for (const uint64_t fingerprint : earlier.fingerprints) {
      const std::string_view name = in.text();
      const auto settings = in.get<uint64_t>();
      for (; i < sprites.size() && sprites[i].name < name; ++i) changes.sprites.emplace_back(sprites[i].name, "added");
      if (i == sprites.size() || sprites[i].name != name) {
        changes.removed.push_back(name);
        continue;
      }
      if (now.fingerprints[i] != fingerprint) {
        changes.sprites.emplace_back(name, "repainted");
      } else if (settings_digest(sprites[i]) != settings) {
        changes.sprites.emplace_back(name, "adjusted");
      }
      ++i;
    }
    for (; i < sprites.size(); ++i) changes.sprites.emplace_back(sprites[i].name, "added");
    while (!in.done()) {
      const auto found = manifest.animations.find(std::string(in.text()));
      const auto frames = in.get<uint64_t>();
      if (found == manifest.animations.end()) continue;
      if (frames_digest(found->second, repeat_of(manifest.repeats, found->first)) != frames)
        changes.retimed.emplace_back(found->first);
    }
  });
  return is_whole ? changes : Changes{};
}

void write_changes(JsonWriter& json, const Changes& changes) {
  json.key("changes").object();
  for (const auto& [name, change] : changes.sprites) json.member(name, change);
  json.end().key("removed").list(changes.removed).key("retimed").list(changes.retimed);
}

}  // namespace spritebake
