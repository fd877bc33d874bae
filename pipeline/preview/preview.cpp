#include "preview/preview.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "exports/run_time.hpp"
#include "platform/files.hpp"
#include "preview/atlas_script.hpp"
#include "preview/path_hider.hpp"
#include "preview/preview_folder.hpp"

namespace spritebake {

/// The embedded files of page/, sorted by name.
std::span<const EmbeddedFile> preview_page_files();

namespace {

/// page/index.html, with the style sheets and scripts beside it put in.
const std::string& page_html() {
  static const std::string html = [] {
    std::string page;
    std::string styles;
    // A page that is opened from a file cannot import a module, so the package's composer is wrapped in a function.
    std::string scripts = fmt::format(
        "\"use strict\";\nconst runtime = (() => {{\n{}\nreturn {{BASE_GARMENTS, compose, directionsOf, "
        "recolor}};\n}})();\n",
        with_all_replaced(std::string(runtime_file("spritebake_look.js")), "\nexport ", "\n"));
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

constexpr const char* page_file = "index.html";
constexpr const char* status_file = "data/status.js";
constexpr const char* pulse_file = "data/pulse.js";

/// The files whose names are known before anything is baked.
std::vector<std::string> fixed_files(std::span<const std::string> atlases) {
  std::vector<std::string> names = {page_file, status_file, pulse_file};
  for (const std::string& atlas : atlases) {
    const AtlasFiles files(atlas);
    names.insert(names.end(), {files.sheet, files.script, files.snapshot});
  }
  return names;
}

/// Locks data/, so that two processes do not overwrite each other's record of written files. Returns null if data/ does
/// not exist yet. Also returns null if data/ is the output folder of one of the atlases, which is locked later.
std::unique_ptr<FolderLock> lock_data(const Project& project, const std::string& folder,
                                      std::span<const std::string> atlases) {
  const std::string data = join_path(folder, parent_of(status_file));
  const FileStat stat = project.disk.stat(data);
  const auto is_output = [&](const std::string& name) {
    return stat.is_same_file(project.disk.stat(project.out_of(name)));
  };
  if (stat.kind != FileKind::folder || std::ranges::any_of(atlases, is_output)) return nullptr;
  return project.disk.lock_folder(data, true);
}

std::vector<Diagnostic> without_paths(std::span<const Diagnostic> diagnostics, const Project& project,
                                      std::span<const Observation> inputs = {}) {
  return diagnostics.empty() ? std::vector<Diagnostic>() : PathHider(project, inputs).hide(diagnostics);
}

}  // namespace

void Preview::check_folder(std::span<const std::string> atlases) const {
  PreviewFolder(project_, folder_).claim(fixed_files(atlases));
}

void Preview::refuse_source_folder(std::span<const AtlasReport> reports) {
  if (file_name(folder_).starts_with('.')) return;
  std::string existing = folder_;
  while (!project_.disk.stat(existing).exists() && existing != parent_of(existing)) existing = parent_of(existing);
  const FileStat nearest = project_.disk.stat(existing);
  std::vector<std::pair<const AtlasReport*, const std::string*>> listed;
  ByteWriter all;
  all.put(nearest.id);
  for (const AtlasReport& report : reports) {
    for (const Observation& input : report.inputs()) {
      if (report.failed || input.type != Observation::Type::listing) continue;
      listed.emplace_back(&report, &input.source.path);
      all.put(input.source.path, input.digest);
    }
  }
  const Digest key = hash_bytes(all.bytes());
  if (key == passed_) return;
  for (const auto& [report, path] : listed) {
    if (!project_.disk.stat(join_path(project_.root, *path)).is_same_file(nearest)) continue;
    throw Error({folder_}, fmt::format("a preview here would be read as art of the atlas {}", in_quotes(report->name)),
                "choose a folder outside the sources, or one whose name starts with a dot");
  }
  passed_ = key;
}

void Preview::remove_stale_files(PreviewFolder& folder,
                                 const std::map<std::string, std::set<std::string>>& shown) const {
  const std::vector<std::string> rules = project_.rule_names_if_any();
  std::set<std::string> fixed;
  for (const std::string& name : fixed_files(rules)) fixed.insert(fold_case(name));
  std::set<std::string> prefixes;
  for (const std::string& rule : rules) prefixes.insert(AtlasFiles(rule).prefix);
  folder.keep_only([&](const std::string& name) {
    const std::string prefix = name.substr(0, name.find('.') + 1);
    if (!prefixes.contains(prefix)) return fixed.contains(fold_case(name));
    const auto parts = shown.find(prefix);
    return parts == shown.end() || parts->second.contains(name) || fixed.contains(name);
  });
}

void Preview::update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general) {
  static const Digest page = hash_bytes(page_html());
  refuse_source_folder(reports);
  std::vector<std::string> names;
  for (const AtlasReport& report : reports) {
    if (!report.orphaned) names.push_back(report.name);
  }
  std::erase_if(atlases_, [&](const auto& atlas) { return std::ranges::count(names, atlas.first) == 0; });
  const std::unique_ptr<FolderLock> lock = lock_data(project_, folder_, names);
  PreviewFolder folder(project_, folder_);
  folder.claim(fixed_files(names));
  folder.save_record();
  folder.replace_if_other(page_file, page_html());
  if (!folder.has(pulse_file)) folder.replace(pulse_file, script_call("pulse", "0"));

  std::map<std::string, std::set<std::string>> parts;
  JsonWriter status;
  status.object().key("diagnostics").list(without_paths(general, project_)).key("atlases").array();
  for (const AtlasReport& report : reports) {
    if (report.orphaned) continue;
    ShownAtlas& atlas = atlases_.try_emplace(report.name, project_, report.name, page).first->second;
    const std::optional<Snapshot> shown = atlas.update(report, folder);
    if (!is_kept_) atlases_.clear();
    const AtlasFiles files(report.name);
    std::set<std::string>& own = parts[files.prefix];
    status.object().member("name", report.name).member("failed", report.failed);
    status.key("diagnostics").list(without_paths(report.diagnostics, project_, report.inputs()));
    if (shown) {
      own.insert(shown->parts.begin(), shown->parts.end());
      own.insert(shown->roster_file);
      status.member("version", to_hex(shown->version)).member("file", files.script).end();
    } else {
      status.member("version", "").key("file").null().end();
    }
  }
  folder.replace_if_other(status_file, script_call("status", status.take()));
  remove_stale_files(folder, parts);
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
  // The pulse is not synced and errors are ignored, since the next beat replaces it.
  const std::string staged = staging_path(path_);
  Diagnostics().attempt([&] {
    disk_.remove(staged);
    disk_.open(staged, OpenMode::create)->write(0, script_call("pulse", std::to_string(time)));
    disk_.rename(staged, path_);
  });
}

}  // namespace spritebake
