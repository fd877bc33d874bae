#include "preview/shown_atlas.hpp"

#include <algorithm>
#include <utility>

#include "atlas/diff.hpp"
#include "preview/path_hider.hpp"

namespace spritebake {
namespace {

/// The digest of the manifest that the bake left. Nothing if it failed.
std::optional<Digest> baked_manifest(const AtlasReport& report) {
  for (const Observation& output : report.outputs) {
    if (!report.failed && output.source.path == manifest_name) return output.digest;
  }
  return std::nullopt;
}

}  // namespace

AtlasFiles::AtlasFiles(const std::string& atlas)
    : prefix(fmt::format("data/{}.", to_hex(hash_bytes(atlas)).substr(0, 16))),
      sheet(atlas + ".png"),
      script(prefix + "js"),
      snapshot(prefix + "seen") {}

std::string ShownAtlas::part_file(const Digest& key, std::string_view ending) const {
  return fmt::format("{}{:016x}.{}", files_.prefix, hash_of(key, page_).low, ending);
}

std::optional<Snapshot> ShownAtlas::update(const AtlasReport& report, PreviewFolder& folder) {
  std::optional<Snapshot> shown = read_snapshot(folder.read(files_.snapshot));
  if (report.origins != origins_) {
    sources_key_ = report.origins ? hash_of(report.origins->kind, hash_bytes(sources_script(report))) : Digest{};
    origins_ = report.origins;
  }
  const auto is_current = [&](const Digest& manifest) {
    const Digest output = hash_of(manifest, page_);
    if (!shown || shown->output != output || !is_whole(*shown, folder)) return false;
    return report.failed || (shown->version == version_of(output) && folder.has(files_.sheet));
  };
  if (const std::optional<Digest> baked = baked_manifest(report); baked && is_current(*baked)) return shown;

  const auto follow_output = [&] {
    const ShippedAtlas shipped(project_.disk, project_.out_of(report.name));
    if (!shipped.has(manifest_name)) return;
    const auto lock = ShippedAtlas::lock(project_.disk, shipped.folder());
    const std::string text = shipped.bytes(manifest_name);
    if (!is_current(hash_bytes(text))) shown = write(report, shown, text, shipped, folder);
  };
  if (report.failed) {
    Diagnostics().attempt(follow_output);  // its output may be broken too, and the bake has said why
  } else {
    follow_output();
  }
  return shown;
}

bool ShownAtlas::is_whole(const Snapshot& snapshot, const PreviewFolder& folder) const {
  return folder.has(files_.script) && folder.has(snapshot.roster_file) &&
         std::ranges::all_of(snapshot.parts, [&](const std::string& part) { return folder.has(part); });
}

Snapshot ShownAtlas::write(const AtlasReport& report, const std::optional<Snapshot>& earlier,
                           const std::string& manifest_text, const ShippedAtlas& shipped, PreviewFolder& folder) {
  const SplitManifest split(manifest_text);
  read(split, manifest_text, shipped.path_of(manifest_name));
  const Digest digest = hash_bytes(manifest_text);
  Snapshot now{.output = hash_of(digest, page_), .sheet = earlier ? earlier->sheet : Digest{}};
  now.version = version_of(now.output);
  now.roster_file = part_file(split.lists_key, "names");
  // The report does not describe the output if the bake failed, or if another process has baked since.
  const auto decode = [&](const std::string& file) { return shipped.image(file); };
  const bool is_described = baked_manifest(report) == digest;
  now.tilesets = tileset_digests(manifest_);
  now.fingerprints = is_described && report.fingerprints.size() == manifest_.sprites.size()
                         ? report.fingerprints
                         : fingerprints_of({.manifest = manifest_, .image = decode});
  write_parts(report, split, shipped,
              is_described && report.reduced_pages ? *report.reduced_pages : std::span<const ReducedPage>(), folder,
              now);

  // Only a successful bake proves that this folder is not a source folder, where the sheet would be read as art.
  if (!report.failed) {
    const Digest key = hash_of(sheet_.follow(manifest_, now.fingerprints), page_);
    if (std::exchange(now.sheet, key) != key || !folder.has(files_.sheet))
      folder.replace(files_.sheet, sheet_.png(manifest_, shipped));
  }
  // If only a part was missing, keep the script, and with it the marks on the changed sprites.
  if (!earlier || earlier->version != now.version || !folder.has(files_.script)) {
    JsonWriter json;
    json.object().member("name", report.name).member("version", to_hex(now.version));
    json.member("kind", origins_ ? origins_->kind : "").key("manifest").raw(split.head).key("parts").list(now.parts);
    if (earlier && earlier->roster_file != now.roster_file) {
      write_changes(json, with_recent(find_changes(*earlier, folder.read(earlier->roster_file), now, manifest_)));
    } else {
      write_changes(json, earlier ? with_recent(find_repaints(*earlier, now, manifest_)) : Changes{});
    }
    folder.replace(files_.script, script_call("atlas", json.take()));
  }
  folder.replace(files_.snapshot, write_snapshot(now));
  return now;
}

const Changes& ShownAtlas::with_recent(Changes changes) {
  constexpr auto longest_pause = std::chrono::seconds(2);
  const auto now = std::chrono::steady_clock::now();
  if (last_change_ && now - *last_change_ < longest_pause) {
    recent_.add_later(changes);
    std::erase_if(recent_.retimed, [&](const std::string& name) { return !manifest_.animations.contains(name); });
  } else {
    recent_ = std::move(changes);
  }
  last_change_ = now;
  return recent_;
}

void ShownAtlas::read(const SplitManifest& split, const std::string& text, const std::string& path) {
  const bool has_lists = lists_key_ == split.lists_key;
  Manifest manifest = read_manifest(JsonFile(path, has_lists ? split.head : text).root());
  lists_key_.reset();
  if (has_lists) {
    manifest.sprites = std::move(manifest_.sprites);
    manifest.animations = std::move(manifest_.animations);
    manifest.repeats = std::move(manifest_.repeats);
  } else {
    sheet_.arrange(manifest);
  }
  manifest_ = std::move(manifest);
  lists_key_ = split.lists_key;
}

void ShownAtlas::write_parts(const AtlasReport& report, const SplitManifest& split, const ShippedAtlas& shipped,
                             std::span<const ReducedPage> reduced, PreviewFolder& folder, Snapshot& now) const {
  const std::string lists = part_file(split.lists_key);
  const std::string sources = part_file(sources_key_);
  const std::map<Digest, std::vector<std::string>> images = image_parts(manifest_);
  now.parts = {lists, sources};
  for (const auto& [key, names] : images) now.parts.push_back(part_file(key));
  const auto file_of = [&](const ReducedPage& page) {
    // The part contains sprite names, which `page.key` does not cover.
    return part_file(hash_of(page.key, page.index, split.lists_key));
  };
  for (const ReducedPage& page : reduced) now.parts.push_back(file_of(page));
  folder.claim(now.parts);
  folder.claim({&now.roster_file, 1});
  folder.save_record();

  if (!folder.has(now.roster_file)) folder.replace(now.roster_file, write_roster(manifest_));
  if (!folder.has(lists)) folder.replace(lists, script_call("part", fmt::format(R"({{"lists": {}}})", split.lists())));
  if (!folder.has(sources)) folder.replace(sources, sources_script(report));
  for (const ReducedPage& page : reduced) {
    if (!folder.has(file_of(page))) folder.replace(file_of(page), reduced_page_part(page, manifest_));
  }
  for (const auto& [key, names] : images) {
    const std::string file = part_file(key);
    if (folder.has(file)) continue;
    StagedFile script(project_.disk, folder.path_of(file));
    write_image_part(script, names, shipped, manifest_);
    script.commit();
  }
}

std::string ShownAtlas::sources_script(const AtlasReport& report) const {
  JsonWriter json;
  const Origins none;
  const Origins& origins = report.origins ? *report.origins : none;
  const PathHider hider(project_, report.origins ? report.inputs() : std::span<const Observation>());
  json.object().key("origins").object();
  for (const auto& [key, table] :
       {std::pair("sources", &origins.sources), {"tileset_sources", &origins.tileset_sources}}) {
    json.key(key).object();
    for (const auto& [name, files] : *table) {
      json.key(name).array();
      for (const std::string& file : files) json.value(hider.in_path(file));
      json.end();
    }
    json.end();
  }
  json.key("variants").list(origins.variants).key("built_names").object();
  for (const auto& [name, built] : origins.built_names) json.member(name, built);
  return script_call("part", json.take());
}

}  // namespace spritebake
