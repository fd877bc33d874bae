// The commands verify, pin and diff.
#include <algorithm>
#include <map>

#include "cli/reports.hpp"
#include "publish/patch_size.hpp"
#include "publish/shipped.hpp"
#include "tools/pin.hpp"
#include "tools/verify.hpp"

namespace spritebake {
namespace {

struct ReleaseArguments {
  std::vector<std::string> names;
  std::string before;
  std::string after;
  bool files_only = false;
  bool strict = false;
  bool repack = false;
};

/// Reports the diagnostics to the console, and returns whether any is an error.
bool report_all(std::span<const Diagnostic> diagnostics, Console& console) {
  for (const Diagnostic& diagnostic : diagnostics) console.report(diagnostic);
  return has_failure(diagnostics);
}

/// Prints a line for each name, and adds the list to the atlas's JSON.
void show_list(const char* key, const char* verb, std::span<const std::string> names, Console& console,
               JsonWriter& json) {
  for (const std::string& name : names) console.print(fmt::format("  {} {}", verb, name));
  json.key(key).list(names);
}

void show_findings(const char* key, const char* prefix, std::span<const Finding> findings, Console& console,
                   JsonWriter& json) {
  json.key(key).object();
  for (const auto& [name, what] : findings) {
    console.print(fmt::format("  {}{} {}", prefix, name, what));
    json.member(name, what);
  }
  json.end();
}

void show_sprites(const AtlasDiff& diff, Console& console, JsonWriter& json) {
  show_list("added", "added", diff.added, console, json);
  show_list("removed", "removed", diff.removed, console, json);
  show_list("repainted", "repainted", diff.repainted, console, json);
  show_list("moved", "moved", diff.moved, console, json);
  show_list("adjusted", "adjusted", diff.adjusted, console, json);
  show_list("animations", "changed the animation", diff.animations, console, json);
}

void show_verdict(const std::string& name, const Verdict& verdict, const ReleaseArguments& arguments,
                  Console& console) {
  const bool failed = report_all(verdict.diagnostics, console);
  const bool differs = !verdict.files.empty() || (arguments.strict && !verdict.unlisted.empty());
  if (differs) console.conclude(Result::differs);
  const char* reference = arguments.files_only ? "its manifest" : "a fresh bake";
  console.print(fmt::format("{}: {}", name,
                            failed ? "cannot be verified"
                            : differs
                                ? fmt::format("differs from {}", reference)
                                : fmt::format("ok; {} match {}", count_of(verdict.files_checked, "file"), reference)));
  JsonWriter& json = console.atlas_json(name).member("failed", failed).member("differs", differs);
  show_findings("files", "", verdict.files, console, json);
  show_list("unlisted", "unlisted file", verdict.unlisted, console, json);
  show_findings("inputs", "the input ", verdict.inputs, console, json);
  show_sprites(verdict.sprites, console, json);
  json.end();
}

void verify_shipped(const ReleaseArguments& arguments, const Project& project, Console& console) {
  std::map<std::string, std::string> folders;
  for (const std::string& name : arguments.names) folders[name] = project.out_of(name);
  if (folders.empty()) folders = atlas_folders(project.disk, project.out);
  if (folders.empty())
    throw Error({project.out}, "this folder holds no manifest", "name the shipped folder with --out");
  for (const auto& [name, folder] : folders) {
    show_verdict(name.empty() ? folder : name, verify_files(project.disk, folder), arguments, console);
  }
}

void verify_against_sources(const ReleaseArguments& arguments, const Project& project, Console& console) {
  const std::vector<std::string> rules = project.select(arguments.names);
  for (const std::string& name : rules)
    show_verdict(name, verify(project, name, console.progress()), arguments, console);
  if (!arguments.names.empty()) return;
  for (const std::string& name : project.output_names()) {
    const ShippedAtlas shipped(project.disk, project.out_of(name));
    if (std::binary_search(rules.begin(), rules.end(), name) || project.is_second_name(name, rules)) continue;
    if (!shipped.has(manifest_name) && !shipped.has(provenance_name)) continue;
    show_verdict(name, {.files = {{manifest_name, "belongs to no rule of this project"}}}, arguments, console);
  }
}

Exit run_verify(const ReleaseArguments& arguments, const Project& project, Console& console) {
  (arguments.files_only ? verify_shipped : verify_against_sources)(arguments, project, console);
  return exit_for(console);
}

std::string percent(uint64_t part, uint64_t whole) {
  return fmt::format("{:.1f}%", 100.0 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1)));
}

Exit run_pin(const ReleaseArguments& arguments, const Project& project, Console& console) {
  for (const std::string& name : project.select(arguments.names)) {
    const PinReport report = pin(project, name, arguments.repack, console.progress());
    const bool failed = report_all(report.diagnostics, console);
    JsonWriter& json = console.atlas_json(name).member("failed", failed).member("written", report.written);
    json.member("sprites", report.sprites).member("pages", report.pages).member("sprites_added", report.added);
    json.member("sprites_moved", report.moved).member("sprites_removed", report.removed);
    json.member("page_area", report.page_area).member("wasted_area", report.wasted_area);
    json.member("repacked_area", report.repacked_area);
    json.end();
    if (failed) continue;
    console.print(fmt::format("{}: {} {}; {} on {} ({} added, {} moved, {} removed)", name, pin_file_path(name).path,
                              report.written ? "written" : "unchanged", count_of(report.sprites, "sprite"),
                              count_of(report.pages, "page"), report.added, report.moved, report.removed));
    console.print(fmt::format("  wasted area, padding included: {} ({})", count_of(report.wasted_area, "pixel"),
                              percent(report.wasted_area, report.page_area)));
    if (report.repacked_area >= report.page_area) continue;
    console.print(fmt::format("  --repack would save {} of the page area, and move most sprites",
                              percent(report.page_area - report.repacked_area, report.page_area)));
  }
  return exit_for(console);
}

/// Compares two atlas folders, and returns their differences and the estimated size of a patch.
/// An empty path means that this side lacks the atlas, which then counts as empty.
std::pair<AtlasDiff, uint64_t> diff_folders(Disk& disk, const std::string& before, const std::string& after) {
  const auto load = [](const ShippedAtlas& atlas, bool exists) {
    BakedAtlas loaded = exists ? atlas.load() : BakedAtlas{};
    for (const auto& [name, facts] : loaded.manifest.files) {
      if (!loaded.files.contains(name))
        throw Error({atlas.path_of(name)}, "the manifest lists this file, which is missing");
    }
    return loaded;
  };
  const ShippedAtlas old_atlas(disk, before);
  const ShippedAtlas new_atlas(disk, after);
  const BakedAtlas then = load(old_atlas, !before.empty());
  const BakedAtlas now = load(new_atlas, !after.empty());
  const AtlasDiff diff = diff_atlases(then, now);
  return {diff, estimate_patch(old_atlas, then, new_atlas, now, diff.files_to_ship)};
}

Exit run_diff(const ReleaseArguments& arguments, const Project& project, Console& console) {
  std::map<std::string, std::pair<std::string, std::string>> pairs;
  for (const auto& [name, folder] : atlas_folders(project.disk, arguments.before)) pairs[name].first = folder;
  for (const auto& [name, folder] : atlas_folders(project.disk, arguments.after)) pairs[name].second = folder;
  if (pairs.empty()) throw Error({arguments.after}, "neither folder holds an atlas");
  uint64_t bytes = 0;
  uint64_t patches = 0;
  for (const auto& [key, folders] : pairs) {
    const std::string& name = key.empty() ? arguments.after : key;
    const auto [diff, patch] = diff_folders(project.disk, folders.first, folders.second);
    patches += patch;
    bytes += diff.bytes_to_ship;
    if (!diff.empty()) console.conclude(Result::differs);
    const std::string adjusted = diff.adjusted.empty() ? "" : fmt::format(", {} adjusted", diff.adjusted.size());
    console.print(
        diff.empty()
            ? name + ": the same"
            : fmt::format("{}: {} added, {} removed, {} repainted, {} moved{}; {} to re-ship, or about {} as a patch",
                          name, diff.added.size(), diff.removed.size(), diff.repainted.size(), diff.moved.size(),
                          adjusted, byte_size(diff.bytes_to_ship), byte_size(patch)));
    JsonWriter& json = console.atlas_json(name)
                           .member("differs", !diff.empty())
                           .member("bytes_to_ship", diff.bytes_to_ship)
                           .member("patch_bytes", patch);
    show_sprites(diff, console, json);
    show_list("files_to_ship", "re-ship", diff.files_to_ship, console, json);
    show_list("files_to_delete", "delete", diff.files_removed, console, json);
    json.end();
  }
  console.print(byte_size(bytes) + " to re-ship in all");
  console.json().member("bytes_to_ship", bytes).member("patch_bytes", patches);
  return exit_for(console);
}

}  // namespace

Command verify_command() {
  const auto arguments = std::make_shared<ReleaseArguments>();
  return {.name = "verify",
          .summary = "Bake afresh with no cache, and compare every byte with the output",
          .example = "verify --files --out shipped/atlases",
          .options = {atlas_names(arguments->names),
                      {"--files", &arguments->files_only, "",
                       "Only check the files against their manifests; needs no sources"},
                      {"--strict", &arguments->strict, "", "Fail on files that no manifest lists"}},
          .run = running(run_verify, arguments)};
}

Command pin_command() {
  const auto arguments = std::make_shared<ReleaseArguments>();
  return {.name = "pin",
          .summary = "Write the layout to rules/NAME.lock, so that later bakes keep sprites where they are",
          .example = "pin props",
          .options = {{"NAME", &arguments->names, "", "Atlases, by the name of their rule", true},
                      {"--repack", &arguments->repack, "", "Ignore the lock that there is, and pack afresh"}},
          .run = running(run_pin, arguments)};
}

Command diff_command() {
  const auto arguments = std::make_shared<ReleaseArguments>();
  return {.name = "diff",
          .summary = "List the sprites that differ between two outputs, and the bytes to re-ship",
          .example = "diff release-1.0/out out",
          .takes = Takes::json,
          .options = {{"OUT_A", &arguments->before, "", "The earlier output folder, or one atlas's folder", true},
                      {"OUT_B", &arguments->after, "", "The later one", true}},
          .run = running(run_diff, arguments)};
}

}  // namespace spritebake
