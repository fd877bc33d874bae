#include "preview/changes.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/bytes.hpp"
#include "base/stored.hpp"

namespace spritebake {
namespace {

constexpr std::string_view snapshot_start = "parts, fingerprints and tilesets";

/// A digest of a sprite's pivot, borders, content box, boxes and points.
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

std::map<std::string, Change> changed_tilesets(const Snapshot& earlier, const Snapshot& now) {
  std::map<std::string, Change> changes;
  for (const auto& [name, digest] : earlier.tilesets) {
    if (!now.tilesets.contains(name)) changes[name] = Change::removed;
  }
  for (const auto& [name, digest] : now.tilesets) {
    const auto old = earlier.tilesets.find(name);
    if (old == earlier.tilesets.end()) changes[name] = Change::added;
    if (old != earlier.tilesets.end() && old->second != digest) changes[name] = Change::repainted;
  }
  return changes;
}

void merge_changes(std::map<std::string, Change>& changes, const std::map<std::string, Change>& later) {
  for (const auto& [name, change] : later) {
    const auto [first, is_new] = changes.emplace(name, change);
    if (is_new) continue;
    if (first->second == Change::added && change == Change::removed) {
      changes.erase(first);
    } else if (first->second == Change::removed) {
      first->second = Change::repainted;
    } else {
      // What was added stays added, and a repaint counts for more than an adjustment.
      first->second = change == Change::removed ? change : std::min(first->second, change);
    }
  }
}

const char* word_for(Change change) {
  constexpr std::array words = {"added", "repainted", "adjusted", "removed"};
  return words[static_cast<size_t>(change)];
}

}  // namespace

std::string write_snapshot(const Snapshot& snapshot) {
  ByteWriter out;
  out.put(snapshot_start, snapshot.version, snapshot.output, snapshot.sheet, snapshot.roster_file);
  put_all<uint64_t>(out, snapshot.fingerprints);
  out.put(snapshot.tilesets.size());
  for (const auto& [name, digest] : snapshot.tilesets) out.put(name, digest);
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
    for (auto count = in.get<size_t>(); count > 0; --count) {
      Digest& digest = snapshot.tilesets[std::string(in.text())];
      digest = in.get<Digest>();
    }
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

std::map<std::string, Digest> tileset_digests(const Manifest& manifest) {
  std::map<std::string, Digest> digests;
  for (const auto& [name, tileset] : manifest.tilesets) {
    Digest& digest = digests[name] = manifest.files.at(tileset.file).digest;
    for (const auto& [map, file] : tileset.maps) digest = hash_of(digest, manifest.files.at(file).digest);
  }
  return digests;
}

void Changes::add_later(const Changes& later) {
  merge_changes(sprites, later.sprites);
  merge_changes(tilesets, later.tilesets);
  retimed.insert(later.retimed.begin(), later.retimed.end());
  for (const auto& [from, to] : later.renamed) renamed[from] = to;
}

Changes find_repaints(const Snapshot& earlier, const Snapshot& now, const Manifest& manifest) {
  Changes changes{.tilesets = changed_tilesets(earlier, now)};
  if (earlier.fingerprints.size() != now.fingerprints.size()) return changes;
  for (size_t i = 0; i < now.fingerprints.size(); ++i) {
    if (earlier.fingerprints[i] != now.fingerprints[i]) changes.sprites[manifest.sprites[i].name] = Change::repainted;
  }
  return changes;
}

Changes find_changes(const Snapshot& earlier, std::string_view earlier_roster, const Snapshot& now,
                     const Manifest& manifest) {
  const std::vector<Manifest::Entry>& sprites = manifest.sprites;
  Changes changes{.tilesets = changed_tilesets(earlier, now)};
  // The added and removed sprites with their fingerprints, for detecting renames.
  std::multimap<uint64_t, std::string_view> added;
  std::vector<std::pair<uint64_t, std::string_view>> removed;
  const auto note_added = [&](size_t i) {
    changes.sprites[sprites[i].name] = Change::added;
    added.emplace(now.fingerprints[i], sprites[i].name);
  };
  const bool is_whole = Diagnostics().attempt([&] {
    ByteReader in(earlier_roster);
    if (in.get<size_t>() != earlier.fingerprints.size()) return;
    size_t i = 0;
    for (const uint64_t fingerprint : earlier.fingerprints) {
      const std::string_view name = in.text();
      const auto settings = in.get<uint64_t>();
      while (i < sprites.size() && sprites[i].name < name) note_added(i++);
      if (i == sprites.size() || sprites[i].name != name) {
        changes.sprites[std::string(name)] = Change::removed;
        removed.emplace_back(fingerprint, name);
        continue;
      }
      if (now.fingerprints[i] != fingerprint) {
        changes.sprites[sprites[i].name] = Change::repainted;
      } else if (settings_digest(sprites[i]) != settings) {
        changes.sprites[sprites[i].name] = Change::adjusted;
      }
      ++i;
    }
    while (i < sprites.size()) note_added(i++);
    while (!in.done()) {
      const auto found = manifest.animations.find(std::string(in.text()));
      const auto frames = in.get<uint64_t>();
      if (found == manifest.animations.end()) continue;
      if (frames_digest(found->second, repeat_of(manifest.repeats, found->first)) != frames)
        changes.retimed.insert(found->first);
    }
  });
  for (const auto& [fingerprint, name] : removed) {
    const auto heir = added.lower_bound(fingerprint);
    if (heir == added.end() || heir->first != fingerprint) continue;
    changes.renamed.emplace(name, heir->second);
    added.erase(heir);
  }
  return is_whole ? changes : Changes{};
}

void write_changes(JsonWriter& json, const Changes& changes) {
  Words removed;
  json.key("changes").object();
  for (const auto& [name, change] : changes.sprites) {
    if (change == Change::removed) removed.emplace_back(name);
    if (change != Change::removed) json.member(name, word_for(change));
  }
  json.end().key("removed").list(removed).key("retimed").list(changes.retimed).key("renamed").object();
  for (const auto& [from, to] : changes.renamed) json.member(from, to);
  json.end().key("changed_tilesets").object();
  for (const auto& [name, change] : changes.tilesets) json.member(name, word_for(change));
  json.end();
}

}  // namespace spritebake
