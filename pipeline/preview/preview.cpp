#include "preview/preview.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "preview/changes.hpp"
#include "preview/contact_sheet.hpp"
#include "publish/shipped.hpp"

namespace spritebake {

/// Sorted by name.
std::span<const EmbeddedFile> preview_page_files();

namespace {

/// page/index.html, with the style sheets and scripts beside it put in.
const std::string& page_html() {
  static const std::string html = [] {
    std::string page;
    std::string styles;
    std::string scripts;
    std::string_view last_script;
    for (const auto& [name, bytes] : preview_page_files()) {
      if (name == "index.html") page = bytes;
      if (name == "main.js") last_script = bytes;
      if (name.ends_with(".css")) styles += bytes;
      if (name.ends_with(".js") && name != "main.js") scripts += bytes;
    }
    const auto put = [&](std::string_view mark, const std::string& text) {
      page.replace(page.find(mark), mark.size(), text);
    };
    put("<!-- scripts -->", fmt::format("<script>\n{}{}</script>", scripts, last_script));
    put("<!-- styles -->", fmt::format("<style>\n{}</style>", styles));
    return page;
  }();
  return html;
}

/// By a digest, since a name may hold what a URL cannot.
std::string data_file(const std::string& atlas, std::string_view ending) {
  return fmt::format("data/{}.{}", to_hex(hash_bytes(atlas)).substr(0, 16), ending);
}

/// Lists the files of the folder that are ours. It lies in data/, so that it goes when the folder is emptied.
constexpr const char* record_file = "data/written.json";
constexpr const char* status_file = "data/status.js";

/// In an object literal, a key "__proto__" would not be a key.
std::string script_call(std::string_view function, const std::string& json) {
  return fmt::format("spritebake.{}(JSON.parse({}));\n", function, json_string(json));
}

/// Writes `script_call("atlas", ...)` of the open object `atlas` and of "images", one image at a time. The images are
/// data URLs, because a page opened from a file may not read back the pixels of another file.
void write_atlas_script(StagedFile& script, JsonWriter atlas, const ShippedAtlas& shipped,
                        std::span<const std::string> images) {
  const auto append_json = [&](std::string_view json) {
    const std::string quoted = json_string(json);
    script.append(std::string_view(quoted).substr(1, quoted.size() - 2));
  };
  script.append("spritebake.atlas(JSON.parse(\"");
  std::string start = atlas.take();
  start.pop_back();
  append_json(start + R"(, "images": {)");
  for (const std::string& name : images) {
    // A browser shows no compressed blocks, so it gets the pixels that a graphics card would make of them.
    const PageEncoder& encoder = page_encoder_for(name);
    append_json(fmt::format(R"({}{}: "data:image/{};base64,)", &name == images.data() ? "" : ", ", json_string(name),
                            encoder.block > 0 ? "png" : encoder.name));
    const std::string bytes = encoder.block > 0 ? encode_png(shipped.image(name)) : shipped.bytes(name);
    constexpr size_t piece = 3 << 18;  // a multiple of three, so that only the last piece is padded
    for (size_t at = 0; at < bytes.size(); at += piece)
      script.append(to_base64(std::string_view(bytes).substr(at, piece)));
    append_json("\"");
  }
  script.append("}}\"));\n");
}

}  // namespace

bool Preview::has(const std::string& name) const { return project_.disk.stat(join_path(folder_, name)).exists(); }

std::string Preview::read(const std::string& name) const {
  return has(name) ? read_file(project_.disk, join_path(folder_, name), limits::written_file_bytes).bytes : "";
}

void Preview::write(const std::string& name, std::string_view bytes) const {
  if (read(name) != bytes) replace_file(project_.disk, join_path(folder_, name), bytes);
}

Owner Preview::owner() const {
  // By the way from here to the project, so that the two can be moved together.
  Disk& disk = project_.disk;
  return {Owner::Type::preview,
          to_hex(hash_bytes(relative_path(disk.real_path(folder_), disk.real_path(project_.root))))};
}

std::set<std::string> Preview::claim(std::span<const std::string> atlases) const {
  Disk& disk = project_.disk;
  const auto exists = [&](const std::string& name) { return disk.stat_link(join_path(folder_, name)).exists(); };
  FileList record = read_file_list(disk, join_path(folder_, record_file)).value_or(FileList());
  const std::optional<Owner> other = record.owner == owner() ? std::nullopt : record.owner;
  // Release 0.1 kept no list, so there its data files are the record.
  const std::string status = join_path(folder_, status_file);
  const std::string_view status_start = "spritebake.status(";
  const bool is_unlisted = !exists(record_file) && disk.stat(status).kind == FileKind::file &&
                           read_start(disk, status, status_start.size()) == status_start;
  std::vector<std::string> wanted = {"index.html", status_file, record_file};
  if (is_unlisted) record.names.insert(wanted.begin(), wanted.end());
  for (const std::string& atlas : atlases) {
    const std::array files = {atlas + ".png", data_file(atlas, "js"), data_file(atlas, "seen")};
    wanted.insert(wanted.end(), files.begin(), files.end());
    // An atlas's snapshot is written last, so it also vouches for files from before there was a list.
    if (exists(files.back()) && (is_unlisted || record.names.contains(status_file))) {
      record.names.insert(files.begin(), files.end());
    }
  }
  if (other) record.names.clear();
  std::erase_if(record.names, [&](const std::string& name) { return !exists(name); });
  for (const std::string& name : wanted) {
    if (record.names.insert(name).second && exists(name)) throw foreign_file(join_path(folder_, name), other);
  }
  return record.names;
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
  ContactSheet sheet(manifest, project_.disk);
  for_each_sprite(shipped, manifest, [&](size_t index, const Patch& pixels) {
    now.add(manifest, index, pixels);
    sheet.add(index, pixels);
  });
  const Origins origins;
  write(name + ".png", sheet.png());
  std::vector<std::string> images;
  std::ranges::move(manifest.image_files(), std::back_inserter(images));
  std::erase_if(images, [&](const std::string& image) { return !manifest.files.contains(image); });
  std::ranges::sort(images);
  images.erase(std::unique(images.begin(), images.end()), images.end());
  StagedFile script(project_.disk, join_path(folder_, data_file(name, "js")));
  JsonWriter json;
  json.object().member("name", name).member("version", to_hex(version)).member("kind", origins.kind);
  write_changes(json.key("manifest").raw(manifest_text).key("changes"), earlier, now);
  json.key("sources").object();
  for (const auto& [sprite, files] : origins.sources) json.key(sprite).list(files);
  write_atlas_script(script, std::move(json), shipped, images);
  script.commit();
  write(data_file(name, "seen"), write_snapshot(now));
  return to_hex(version);
}

void Preview::update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general, Progress& progress) {
  refuse_source_folder(reports);
  std::vector<std::string> names;
  for (const AtlasReport& report : reports) {
    if (!report.failed && !report.orphaned) names.push_back(report.name);
  }
  const std::set<std::string> files = claim(names);
  make_folders(project_.disk, join_path(folder_, "data"));
  const std::string record = join_path(folder_, record_file);
  if (read_file_list(project_.disk, record).value_or(FileList()).names != files) {
    write_file_list(project_.disk, record, owner(), files);
  }
  write("index.html", page_html());
  JsonWriter status;
  status.object().member("live", live_).key("diagnostics").list(general).key("atlases").array();
  for (const AtlasReport& report : reports) {
    if (report.orphaned) continue;
    std::string version;
    if (!report.failed) {
      version = update_atlas(report.name, progress);
    } else if (const Snapshot shown = read_snapshot(read(data_file(report.name, "seen"))); shown.version) {
      version = to_hex(*shown.version);
    }
    status.object().member("name", report.name).member("version", version).member("failed", report.failed).key("file");
    (version.empty() ? status.null() : status.value(data_file(report.name, "js")))
        .key("diagnostics")
        .list(report.diagnostics)
        .end();
  }
  write(status_file, script_call("status", status.take()));
}

}  // namespace spritebake
