#include <algorithm>
#include <array>
#include <set>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "cli/command.hpp"
#include "engine/ownership.hpp"
#include "start/pack.hpp"
#include "start/starters.hpp"
#include "start/survey.hpp"

namespace spritebake {
namespace {

struct InitArguments {
  std::string folder;
  std::string kind;
  std::string name;
  bool only_schemas = false;
};

struct NewRule {
  std::string name;
  std::string kind;
  std::string source;
  /// With no files if the art is there already.
  Starter starter;
};

void check_init_usage(const InitArguments& arguments, const Project& project) {
  Words kinds;
  for (const Kind* kind : project.kinds) kinds.push_back(kind->name);
  if (!arguments.kind.empty() && std::ranges::count(kinds, arguments.kind) == 0) {
    throw UsageError("there is no kind " + in_quotes(arguments.kind), suggest(arguments.kind, kinds));
  }
  const std::string& name = arguments.name;
  if (!name.empty() && (!is_contained_name(name) || file_name(name) != name || name.starts_with('.'))) {
    throw UsageError(in_quotes(name) + " cannot name a rule", "give a file name with no folder and no dot in front");
  }
  const std::string& folder = arguments.folder;
  if (!folder.empty() && project.disk.stat(folder).kind != FileKind::folder) {
    throw UsageError("there is no folder " + in_quotes(folder),
                     std::ranges::count(kinds, folder) > 0
                         ? fmt::format("did you mean `spritebake init --kind {}`?", folder)
                         : "name a folder of art, or start a project in a new folder with `spritebake -C NEW init`");
  }
}

NewRule plan_rule(const InitArguments& arguments, const Project& project, Progress& progress) {
  NewRule rule{.name = arguments.name, .kind = arguments.kind};
  if (arguments.folder.empty()) {
    if (rule.kind.empty()) rule.kind = "sprites";
    if (rule.name.empty()) rule.name = rule.kind;
    rule.source = "art_src/" + rule.name;
    if (!project.disk.stat(join_path(project.root, rule.source)).exists()) {
      rule.starter = starter_of(rule.kind, rule.source);
      return rule;
    }
  } else {
    if (rule.name.empty()) rule.name = name_of_folder(arguments.folder);
    make_folders(project.disk, project.root);  // a path that leads out of it must pass through it
    rule.source = path_from_project(project, arguments.folder);
  }
  const Survey survey(project, rule.source, progress);
  if (rule.kind.empty()) rule.kind = survey.likely_kind();
  rule.starter.keys = survey.keys_for(rule.kind);
  return rule;
}

std::string text_of_rule(const NewRule& rule) {
  std::string text = "{\n  \"$schema\": \"./schemas/rule.schema.json\",\n  \"kind\": " + json_string(rule.kind);
  for (const auto& [key, value] : rule.starter.keys) text += fmt::format(",\n  {}: {}", json_string(key), value);
  return text + "\n}\n";
}

enum class IfPresent : uint8_t { keep, replace };

void write_starter_files(Disk& disk, const std::string& folder, std::span<const StarterFile> files,
                         IfPresent if_present, Console& console) {
  std::vector<std::string> written;
  for (const StarterFile& file : files) {
    const std::string path = join_path(folder, file.name);
    if (if_present == IfPresent::keep && disk.stat_link(path).exists()) continue;
    make_folders(disk, parent_of(path));
    replace_file(disk, path, file.bytes);
    written.push_back(path);
  }
  if (written.size() == 1) console.print("wrote " + written.front());
  if (written.size() > 1) console.print(fmt::format("wrote {} in {}", count_of(written.size(), "file"), folder));
}

/// Each schema's title is the same in every release, and so marks a file as ours.
void check_schemas_are_ours(Disk& disk, const std::string& folder) {
  const auto title_of = [](const std::string& text) {
    std::string title;
    Diagnostics().attempt([&] { title = JsonFile("", text).root().at("title").string(); });
    return title;
  };
  for (const StarterFile& file : schema_files()) {
    const std::string path = join_path(folder, file.name);
    if (!disk.stat_link(path).exists()) continue;
    if (title_of(read_file(disk, path, limits::json_bytes).bytes) != title_of(file.bytes)) throw foreign_file(path);
  }
}

constexpr std::array<std::string_view, 3> ignored_folders = {default_out_folder, default_cache_folder, "preview"};

/// Writes a .gitignore. One that is there is the user's, so what it lacks is only reported.
void ignore_our_folders(const Project& project, Console& console) {
  const std::string path = join_path(project.root, ".gitignore");
  const bool exists = project.disk.stat(path).kind == FileKind::file;
  const std::string text = exists ? read_file(project.disk, path, limits::json_bytes).bytes : "";
  std::set<std::string_view> listed;
  for (std::string_view line : split(without_byte_order_mark(text), '\n')) {
    if (line.starts_with("**/")) line.remove_prefix(3);
    if (line.starts_with('/')) line.remove_prefix(1);
    listed.insert(line.substr(0, line.find_last_not_of("/* \t\r") + 1));
  }
  std::vector<std::string> missing;
  for (const std::string_view folder : ignored_folders) {
    if (!listed.contains(folder)) missing.push_back(fmt::format("/{}/", folder));
  }
  if (!exists) {
    const StarterFile file{".gitignore", join(missing, "\n") + "\n"};
    write_starter_files(project.disk, project.root, {&file, 1}, IfPresent::keep, console);
  } else if (!missing.empty()) {
    console.report({{path},
                    Severity::note,
                    "this file does not list " + join(missing, ", "),
                    "add a line for each, unless you mean to commit what spritebake writes there"});
  }
}

Exit init(const InitArguments& arguments, const Project& project, Console& console) {
  check_init_usage(arguments, project);
  const std::string rules = join_path(project.root, rules_folder);
  const std::string schemas = join_path(rules, "schemas");
  const bool is_bare = arguments.folder.empty() && arguments.kind.empty() && arguments.name.empty();
  if (arguments.only_schemas) {
    if (!is_bare) throw UsageError("--schemas writes no rule, and takes no folder, kind or name");
    check_schemas_are_ours(project.disk, schemas);
    write_starter_files(project.disk, schemas, schema_files(), IfPresent::replace, console);
    return Exit::success;
  }
  if (is_bare && Diagnostics().attempt([&] { project.rule_names(); })) {
    throw Error({rules}, "this project has rules already",
                "run `spritebake bake`, or add a rule with `spritebake init FOLDER` or `spritebake init --kind KIND`");
  }
  const NewRule rule = plan_rule(arguments, project, console.progress());
  const std::string rule_file = rule_path(rule.name).path;
  if (project.disk.stat_link(join_path(project.root, rule_file)).exists()) {
    throw Error({join_path(project.root, rule_file)}, "this rule is there already", "name the new one with --name");
  }

  write_starter_files(project.disk, join_path(project.root, rule.source), rule.starter.files, IfPresent::keep, console);
  write_starter_files(project.disk, schemas, schema_files(), IfPresent::keep, console);
  ignore_our_folders(project, console);
  const StarterFile rule_text{rule_file, text_of_rule(rule)};
  write_starter_files(project.disk, project.root, {&rule_text, 1}, IfPresent::keep, console);
  console.print(fmt::format("the atlas {} is of the kind {}, and its art is in {}", in_quotes(rule.name), rule.kind,
                            rule.source));
  console.print("next, in the project's folder: `spritebake bake`, or `spritebake watch --preview preview`");
  if (!rule.starter.sprite.empty()) {
    console.print(
        fmt::format("for one picture: `spritebake render {} {} -o look.png`", rule.name, rule.starter.sprite));
  }
  return Exit::success;
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<InitArguments>();
  return {
      .name = "init",
      .summary = "Start a project, or write a rule for a folder of art",
      .example = "-C my-game init --kind hats",
      .takes = Takes::project,
      .options = {{"FOLDER", &arguments->folder, "", "Art that is there already (default: write some to start from)"},
                  {"--kind", &arguments->kind, "KIND",
                   "sprites, layers, pelts, hats, textures or characters (default: what FOLDER holds, or sprites)"},
                  {"--name", &arguments->name, "NAME", "The atlas's name (default: FOLDER's, or the kind's)"},
                  {"--schemas", &arguments->only_schemas, "", "Only write rules/schemas afresh, after an upgrade"}},
      .run = running(init, arguments)};
}

}  // namespace spritebake
