#include "preview/preview.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <set>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "preview/atlas_script.hpp"
#include "preview/changes.hpp"
#include "preview/contact_sheet.hpp"
#include "preview/path_hider.hpp"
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
constexpr const char* pulse_file = "data/pulse.js";

/// The contact sheet, the data, and the snapshot, which is written last.
std::array<std::string, 3> files_of(const std::string& atlas) {
  return {atlas + ".png", data_file(atlas, "js"), data_file(atlas, "seen")};
}

Digest digest_of(const Origins& origins) {
  ByteWriter all;
  all.put(origins.kind);
  for (const auto& [sprite, files] : origins.sources) {
    for (const std::string& file : files) all.put(file);
  }
  return hash_bytes(all.bytes());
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
  std::vector<std::string> wanted = {"index.html", status_file, record_file, pulse_file};
  for (const std::string& atlas : atlases) {
    const std::array files = files_of(atlas);
    wanted.insert(wanted.end(), files.begin(), files.end());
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
                  "choose a folder outside the sources, or one whose name starts with a dot");
    }
  }
}

std::string Preview::update_atlas(const AtlasReport& report) const {
  const std::string& name = report.name;
  const auto [sheet_name, script_name, snapshot_name] = files_of(name);
  const ShippedAtlas shipped(project_.disk, project_.out_of(name));
  if (!shipped.has(manifest_name)) return {};
  const auto lock = ShippedAtlas::lock(project_.disk, project_.out_of(name));
  const std::string manifest_text = shipped.bytes(manifest_name);
  const Origins origins = report.origins ? PathHider(project_, report.inputs).hide(*report.origins) : Origins();
  const Digest output = hash_of(hash_bytes(manifest_text), page_html());
  const Digest version = hash_of(output, digest_of(origins));
  const Snapshot earlier = read_snapshot(read(snapshot_name));
  const bool is_current = report.failed ? earlier.output == output : earlier.version == version && has(sheet_name);
  if (earlier.version && is_current && has(script_name)) return to_hex(*earlier.version);

  const Manifest manifest = shipped.manifest();
  Snapshot now{version, output};
  now.add_animations(manifest);
  ContactSheet sheet(manifest, project_.disk);
  for_each_sprite(shipped, manifest, [&](size_t index, const Patch& pixels) {
    now.add(manifest, index, pixels);
    sheet.add(index, pixels);
  });
  // Only a bake that succeeds shows that this folder is not among its sources, where a picture would become art.
  if (!report.failed) write(sheet_name, sheet.png());
  StagedFile script(project_.disk, join_path(folder_, script_name));
  JsonWriter json;
  json.object().member("name", name).member("version", to_hex(version)).member("kind", origins.kind);
  write_changes(json.key("manifest").raw(manifest_text), earlier, now);
  json.key("sources").object();
  for (const auto& [sprite, files] : origins.sources) json.key(sprite).list(files);
  write_atlas_script(script, std::move(json.end()), shipped, manifest);
  script.commit();
  write(snapshot_name, write_snapshot(now));
  return to_hex(version);
}

std::string Preview::last_good_version(const AtlasReport& report) const {
  std::string version;
  // Its output may be broken too, and the bake has said why.
  Diagnostics().attempt([&] { version = update_atlas(report); });
  if (!version.empty()) return version;
  const Snapshot shown = read_snapshot(read(data_file(report.name, "seen")));
  return shown.version ? to_hex(*shown.version) : "";
}

void Preview::remove_files_of_gone_rules(std::set<std::string>& files) const {
  std::set<std::string> kept = {"index.html", status_file, record_file, pulse_file};
  for (const std::string& atlas : project_.rule_names_if_any()) {
    for (const std::string& name : files_of(atlas)) kept.insert(fold_case(name));
  }
  std::erase_if(files, [&](const std::string& name) {
    if (kept.contains(fold_case(name)) || passes_through_link(project_.disk, folder_, name)) return false;
    project_.disk.remove(join_path(folder_, name));
    return true;
  });
}

void Preview::update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general) {
  refuse_source_folder(reports);
  std::vector<std::string> names;
  for (const AtlasReport& report : reports) {
    if (!report.orphaned) names.push_back(report.name);
  }
  std::set<std::string> files = claim(names);
  make_folders(project_.disk, join_path(folder_, "data"));
  remove_files_of_gone_rules(files);
  const std::string record = join_path(folder_, record_file);
  if (read_file_list(project_.disk, record).value_or(FileList()).names != files) {
    write_file_list(project_.disk, record, owner(), files);
  }
  write("index.html", page_html());
  if (!has(pulse_file)) write(pulse_file, script_call("pulse", "0"));
  JsonWriter status;
  status.object().key("diagnostics").list(PathHider(project_).hide(general)).key("atlases").array();
  for (const AtlasReport& report : reports) {
    if (report.orphaned) continue;
    const std::string version = report.failed ? last_good_version(report) : update_atlas(report);
    status.object().member("name", report.name).member("version", version).member("failed", report.failed).key("file");
    (version.empty() ? status.null() : status.value(data_file(report.name, "js")))
        .key("diagnostics")
        .list(PathHider(project_, report.inputs).hide(report.diagnostics))
        .end();
  }
  write(status_file, script_call("status", status.take()));
}

Pulse::Pulse(Disk& disk, const std::string& folder)
    : disk_(disk), path_(join_path(folder, pulse_file)), thread_([this] { keep_beating(); }) {}

Pulse::~Pulse() {
  stop_.set_value();
  thread_.join();
}

void Pulse::keep_beating() {
  do {
    write(std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
  } while (stopped_.wait_for(std::chrono::seconds(1)) == std::future_status::timeout);
  write(0);
}

void Pulse::write(int64_t time) const {
  // It is not worth a sync, and a beat that fails is made up for by the next.
  const std::string staged = staging_path(path_);
  Diagnostics().attempt([&] {
    disk_.remove(staged);
    disk_.open(staged, OpenMode::create)->write(0, script_call("pulse", std::to_string(time)));
    disk_.rename(staged, path_);
  });
}

}  // namespace spritebake
