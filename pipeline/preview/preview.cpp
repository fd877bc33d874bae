#include "preview/preview.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/diagnostic_json.hpp"
#include "base/files.hpp"
#include "base/json_text.hpp"
#include "base/limits.hpp"
#include "engine/shipped.hpp"
#include "image/png_writer.hpp"
#include "preview/changes.hpp"
#include "preview/contact_sheet.hpp"
#include "preview/origins.hpp"
#include "preview/page.hpp"

namespace spritebake {
namespace {

/// By a digest, since a name may hold what a URL cannot.
std::string data_file(const std::string& atlas, std::string_view ending) {
  return fmt::format("data/{}.{}", to_hex(hash_bytes(atlas)).substr(0, 16), ending);
}

std::string diagnostics_json(std::span<const Diagnostic> diagnostics) {
  std::vector<std::string> items(diagnostics.size());
  std::ranges::transform(diagnostics, items.begin(), [](const Diagnostic& one) { return to_json(one); });
  return json_array(items);
}

/// As data URLs, because a page opened from a file may not read back the pixels of another file.
std::string images_json(const ShippedAtlas& shipped, const Manifest& manifest, std::span<const std::string> loose) {
  std::vector<std::string> names(loose.begin(), loose.end());
  for (const Manifest::Page& page : manifest.pages) names.push_back(page.file);
  JsonMembers images;
  for (const std::string& name : names) {
    if (!manifest.files.contains(name)) continue;
    images.emplace_back(
        name, fmt::format(R"("data:image/{};base64,{}")", ending_of(name).substr(1), to_base64(shipped.bytes(name))));
  }
  return json_object_lines(std::move(images), 1);
}

/// In an object literal, a key "__proto__" would not be a key.
std::string script_call(std::string_view function, const std::string& json) {
  return fmt::format("spritebake.{}(JSON.parse({}));\n", function, json_string(json));
}

}  // namespace

bool Preview::has(const std::string& name) const { return project_.disk.stat(join_path(folder_, name)).exists(); }

std::string Preview::read(const std::string& name) const {
  return has(name) ? read_file(project_.disk, join_path(folder_, name), limits::written_file_bytes).bytes : "";
}

void Preview::write(const std::string& name, std::string_view bytes) const {
  if (read(name) != bytes) replace_file(project_.disk, join_path(folder_, name), bytes);
}

void Preview::refuse_source_folder(std::span<const AtlasReport> reports) const {
  std::string existing = folder_;
  while (!project_.disk.stat(existing).exists() && existing != parent_of(existing)) existing = parent_of(existing);
  const FileStat nearest = project_.disk.stat(existing);
  for (const AtlasReport& report : reports) {
    for (const Observation& input : report.inputs) {
      if (report.failed || input.type != Observation::Type::listing) continue;
      const FileStat listed = project_.disk.stat(join_path(project_.root, input.source.path));
      if (!listed.is_same_file(nearest) || file_name(folder_).starts_with('.')) continue;
      throw Error({folder_}, fmt::format("a preview here would be read as art of the atlas {}", in_quotes(report.name)),
                  "choose a folder outside the sources");
    }
  }
}

std::string Preview::update_atlas(const std::string& name, Progress& progress) const {
  const ShippedAtlas shipped(project_.disk, project_.out_of(name));
  if (!shipped.has(manifest_name)) return {};
  const auto lock = ShippedAtlas::lock(project_.disk, project_.out_of(name));
  const std::string manifest_text = shipped.bytes(manifest_name);
  const Digest version = hash_of(manifest_text, page_html());
  const Snapshot earlier = read_snapshot(read(data_file(name, "seen")));
  if (earlier.version == version && has(data_file(name, "js")) && has(name + ".png")) return to_hex(version);

  const Manifest manifest = shipped.manifest();
  Snapshot now{version};
  ContactSheet sheet(manifest);
  for_each_sprite(shipped, manifest, [&](size_t index, const Patch& pixels) {
    now.add(manifest, index, pixels);
    sheet.draw(index, pixels);
  });
  const Origins origins = find_origins(project_, name, progress);
  write(name + ".png", encode_png(sheet.image(), Compression::fast));
  write(data_file(name, "js"),
        script_call("atlas", json_object({{"name", json_string(name)},
                                          {"version", json_string(to_hex(version))},
                                          {"kind", json_string(origins.kind)},
                                          {"manifest", manifest_text},
                                          {"images", images_json(shipped, manifest, origins.loose_images)},
                                          {"sources", json_object(origins.sources)},
                                          {"changes", changes_json(earlier, now)}})));
  write(data_file(name, "seen"), write_snapshot(now));
  return to_hex(version);
}

void Preview::update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general, Progress& progress) {
  refuse_source_folder(reports);
  make_folders(project_.disk, join_path(folder_, "data"));
  write("index.html", page_html());
  std::vector<std::string> atlases;
  for (const AtlasReport& report : reports) {
    if (report.orphaned) continue;
    std::string version;
    if (!report.failed) {
      version = update_atlas(report.name, progress);
    } else if (const Snapshot shown = read_snapshot(read(data_file(report.name, "seen"))); shown.version) {
      version = to_hex(*shown.version);
    }
    atlases.push_back(json_object({{"name", json_string(report.name)},
                                   {"file", version.empty() ? "null" : json_string(data_file(report.name, "js"))},
                                   {"version", json_string(version)},
                                   {"failed", report.failed ? "true" : "false"},
                                   {"diagnostics", diagnostics_json(report.diagnostics)}}));
  }
  write("data/status.js", script_call("status", json_object({{"live", live_ ? "true" : "false"},
                                                             {"atlases", json_array(atlases)},
                                                             {"diagnostics", diagnostics_json(general)}})));
}

}  // namespace spritebake
