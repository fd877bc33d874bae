#include "project/project.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

/// The names in a folder that have the ending, without it. Hidden ones, such as editors' backups, are left out.
std::vector<std::string> names_in(Disk& disk, const std::string& folder, std::string_view ending, bool want_folders) {
  std::vector<std::string> names;
  if (disk.stat(folder).kind != FileKind::folder) return names;
  for (const FolderEntry& entry : disk.list(folder)) {
    if (entry.name.starts_with('.') || !entry.name.ends_with(ending)) continue;
    const FileKind kind = entry.kind == FileKind::link ? disk.stat(join_path(folder, entry.name)).kind : entry.kind;
    if ((kind == FileKind::folder) != want_folders) continue;
    names.push_back(entry.name.substr(0, entry.name.size() - ending.size()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

Project::Project(Disk& on_disk, Kinds known_kinds, std::string folder, const std::string& out_folder,
                 const std::string& cache_folder)
    : disk(on_disk),
      kinds(known_kinds),
      root(std::move(folder)),
      out(out_folder.empty() ? join_path(root, default_out_folder) : out_folder),
      cache(cache_folder.empty() ? join_path(root, default_cache_folder) : cache_folder),
      was_given_out(!out_folder.empty()) {}

void Project::read_settings() {
  const std::string path = join_path(root, project_file);
  std::string folder = default_out_folder;
  if (disk.stat(path).exists()) {
    const JsonFile file(path, read_file(disk, path, limits::json_bytes).bytes);
    Diagnostics mistakes;
    file.root().check_keys({"out"}, mistakes);
    for (const Diagnostic& twice : file.duplicate_keys()) mistakes.add(twice);
    for (const Diagnostic& mistake : mistakes.sorted()) throw Error(mistake.position, mistake.message, mistake.note);
    if (const Json* value = file.root().find("out")) {
      if (value->string().empty() || value->string().find('\0') != std::string::npos)
        value->fail("this must be the path of a folder", R"(write, say, "public/atlas")");
      folder = tidy_path(value->string());
    }
  }
  own_out = folder;
  if (!was_given_out) out = join_path(root, own_out);
}

std::vector<std::string> Project::rule_names_if_any() const {
  return names_in(disk, join_path(root, rules_folder), ".json", false);
}

std::vector<std::string> Project::rule_names() const {
  const std::string folder = join_path(root, rules_folder);
  std::vector<std::string> names = rule_names_if_any();
  if (!names.empty()) return names;
  throw Error({folder},
              disk.stat(folder).exists() ? "this folder holds no rule (NAME.json)" : "there is no such folder",
              "name the project's folder with -C, or start one with `spritebake init`");
}

std::vector<std::string> Project::select(std::span<const std::string> names) const {
  std::vector<std::string> all = rule_names();
  if (names.empty()) return all;
  for (const std::string& name : names) {
    if (std::binary_search(all.begin(), all.end(), name)) continue;
    throw Error({join_path(root, rules_folder)}, "there is no rule named " + in_quotes(name),
                suggest(without_extension(file_name(name)), {all.begin(), all.end()}));
  }
  std::erase_if(all,
                [&](const std::string& name) { return std::find(names.begin(), names.end(), name) == names.end(); });
  return all;
}

bool Project::has_rule(const std::string& atlas) const {
  return disk.stat_link(join_path(root, rule_path(atlas).path)).exists();
}

std::vector<Diagnostic> Project::locks_without_rules() const {
  std::vector<Diagnostic> warnings;
  for (const std::string& name : names_in(disk, join_path(root, rules_folder), ".lock", false)) {
    if (has_rule(name)) continue;
    warnings.push_back({{pin_file_path(name).path},
                        Severity::warning,
                        fmt::format("this lock pins nothing, because there is no {}", rule_path(name).path),
                        "if the rule was renamed, give the lock its new name; otherwise delete the lock"});
  }
  return warnings;
}

std::vector<std::string> Project::output_names() const { return names_in(disk, out, "", true); }

std::vector<std::string> Project::baked_names() const {
  const std::vector<std::string> outputs = output_names();
  const std::vector<std::string> caches = names_in(disk, cache, ".cache", true);
  std::vector<std::string> both;
  std::set_union(outputs.begin(), outputs.end(), caches.begin(), caches.end(), std::back_inserter(both));
  return both;
}

bool Project::is_second_name(const std::string& name, std::span<const std::string> rules) const {
  const FileStat folder = disk.stat(out_of(name));
  return std::ranges::any_of(rules,
                             [&](const std::string& rule) { return folder.is_same_file(disk.stat(out_of(rule))); });
}

SourcePath rule_path(const std::string& atlas) { return {join_path(rules_folder, atlas + ".json"), "rule"}; }

SourcePath pin_file_path(const std::string& atlas) { return {join_path(rules_folder, atlas + ".lock"), "lock"}; }

}  // namespace spritebake
