#include "tools/init.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "bake/pipeline.hpp"
#include "base/limits.hpp"
#include "codecs/decoders.hpp"
#include "platform/files.hpp"
#include "switching/importers.hpp"
#include "tools/pack.hpp"

namespace spritebake {

// These files are embedded from art_src/ and schemas/. pipeline/CMakeLists.txt lists them.
std::span<const EmbeddedFile> embedded_starter_art();
std::span<const EmbeddedFile> embedded_schemas();

namespace {

/// Reading this many bytes of a file is enough to tell its type and its image size.
constexpr size_t header_bytes = 1 << 18;

void add_files_under(std::span<const EmbeddedFile> all, std::string_view prefix, std::vector<StarterFile>& files) {
  for (const auto& [name, bytes] : all) {
    if (name.starts_with(prefix)) files.push_back({std::string(name.substr(prefix.size())), std::string(bytes)});
  }
}

std::vector<StarterFile> schema_files() {
  std::vector<StarterFile> files;
  add_files_under(embedded_schemas(), "", files);
  return files;
}

bool names_file(const InitRequest& request, const Project& project) {
  return !request.folder.empty() && project.disk.stat(request.folder).kind == FileKind::file;
}

/// Returns the importer for the settings file that the request names, or null for a folder or for libGDX's settings.
const Importer* importer_for(const InitRequest& request, const Project& project) {
  if (request.folder.empty() || project.disk.stat(request.folder).kind == FileKind::folder) return nullptr;
  for (const Importer& importer : all_importers()) {
    if (request.from.empty() ? extension_of(request.folder) == importer.ending : request.from == importer.name)
      return &importer;
  }
  return nullptr;
}

/// Whether the request names a libGDX settings file, which applies to the folder that holds it.
bool names_libgdx_file(const InitRequest& request, const Project& project) {
  return names_file(request, project) && extension_of(request.folder) == ".json" &&
         (request.from == "libgdx" || file_name(request.folder) == "pack.json");
}

void check_import_usage(const InitRequest& request, const Project& project) {
  Words packers = {"libgdx"};
  for (const Importer& importer : all_importers()) packers.push_back(importer.name);
  if (!request.from.empty() && std::ranges::count(packers, request.from) == 0)
    throw UsageError("the settings of " + in_quotes(request.from) + " cannot be read", suggest(request.from, packers));
  const bool has_importer = importer_for(request, project) != nullptr;
  if (names_file(request, project) && !has_importer && !names_libgdx_file(request, project)) {
    refuse_lookalike(request.folder, read_start(project.disk, request.folder, header_bytes));
    throw UsageError(in_quotes(request.folder) + " is no folder, and no packer's settings that can be read",
                     "name a folder of art, or a .tps, .ftpp or .tpproj file; libGDX's settings need --from libgdx");
  }
  if (request.from.empty() && !has_importer) return;
  if (request.folder.empty() || (request.from != "libgdx" && !has_importer))
    throw UsageError("--from libgdx takes a folder, and any other packer its settings file, such as a .tps file");
  if (!request.kind.empty() && request.kind != project.kinds.front()->name)
    throw UsageError(fmt::format("another packer's settings give a rule of the kind {}", project.kinds.front()->name),
                     "leave --kind out");
  if (has_importer && !names_file(request, project)) throw UsageError("there is no file " + in_quotes(request.folder));
}

bool can_name_rule(const std::string& name) {
  return is_contained_name(name) && file_name(name) == name && !name.starts_with('.');
}

void check_init_usage(const InitRequest& request, const Project& project) {
  Words kinds;
  for (const Kind* kind : project.kinds) kinds.push_back(kind->name);
  if (!request.kind.empty() && std::ranges::count(kinds, request.kind) == 0) {
    throw UsageError("there is no kind " + in_quotes(request.kind), suggest(request.kind, kinds));
  }
  const std::string& name = request.name;
  if (!name.empty() && !can_name_rule(name)) {
    throw UsageError(in_quotes(name) + " cannot name a rule", "give a file name with no folder and no dot in front");
  }
  check_import_usage(request, project);
  const std::string& folder = request.folder;
  if (!folder.empty() && !names_file(request, project) && project.disk.stat(folder).kind != FileKind::folder) {
    throw UsageError("there is no folder " + in_quotes(folder),
                     std::ranges::count(kinds, folder) > 0
                         ? fmt::format("did you mean `spritebake init --kind {}`?", folder)
                         : "name a folder of art, or start a project in a new folder with `spritebake -C NEW init`");
  }
}

/// Converts `folder` from a path relative to the current folder into a path relative to the project, for use in a rule.
std::string path_from_project(const Project& project, const std::string& folder) {
  Disk& disk = project.disk;
  // Keep the path as it was typed if it stays inside the project, so that a symbolic link to the art is not resolved.
  const std::string spelled =
      relative_path(normal_path(disk.absolute(project.root)), normal_path(disk.absolute(folder)));
  return split(spelled, '/').front() != ".." ? spelled
                                             : relative_path(disk.real_path(project.root), disk.real_path(folder));
}

ArtSurvey survey(const Project& project, const std::string& source, Progress& progress) {
  ArtSurvey art{source};
  const auto walk = [&](Workspace& /*work*/, Reading& reading) {
    art.files = reading.sources.walk({source, "source"});
  };
  for (const Diagnostic& found : with_fresh_workspace(project, "", progress, walk)) {
    if (found.severity == Severity::error) throw Error(found.position, found.message, found.note);
  }
  Disk& disk = project.disk;
  const std::string folder = join_path(project.root, source);
  for (const std::string& file : art.files) {
    if (is_read_image(file) && disk.stat(join_path(folder, file)).kind == FileKind::file) art.images.push_back(file);
  }
  art.read = [&disk, folder](const std::string& file, size_t most_bytes) {
    const std::string path = join_path(folder, file);
    return read_start(disk, path, static_cast<size_t>(std::min<uint64_t>(most_bytes, disk.stat(path).size)));
  };
  return art;
}

/// The kind that was asked for, or else the one that suits the art, if there is any art.
const Kind& choose_kind(const InitRequest& request, Kinds kinds, const ArtSurvey* art) {
  for (const Kind* kind : kinds) {
    const bool suits = request.kind.empty() && art != nullptr && kind->holds_art != nullptr && kind->holds_art(*art);
    if (suits || kind->name == request.kind) return *kind;
  }
  return *kinds.front();
}

struct NewRule {
  std::string name;
  std::string_view kind;
  std::string source;
  std::string text;
  /// The starter art to write. It has no files if the art exists already.
  Starter starter;
};

JsonWriter start_rule(std::string_view kind) {
  JsonWriter json;
  json.object(JsonWriter::lines).keep_order().member("$schema", "./schemas/rule.schema.json").member("kind", kind);
  return json;
}

std::vector<NewRule> plan_imported_rules(const Importer& importer, const InitRequest& request, const Project& project,
                                         Progress& progress, Diagnostics& diagnostics) {
  Disk& disk = project.disk;
  const std::string folder = parent_of(request.folder);
  make_folders(disk, project.root);
  const auto source_for = [&](const std::string& path) { return path_from_project(project, join_path(folder, path)); };
  const auto kind_of = [&](const std::string& path) { return disk.stat(join_path(folder, path)).kind; };
  const SettingsFile file{
      request.folder,
      read_file(disk, request.folder, limits::json_bytes).bytes,
      [&](const std::string& path) {
        return kind_of(path) == FileKind::folder ? std::optional(survey(project, source_for(path), progress))
                                                 : std::nullopt;
      },
      source_for,
      [&](const std::string& path) {
        return kind_of(path) == FileKind::file ? read_start(disk, join_path(folder, path), header_bytes) : "";
      },
      [&](const std::string& path) {
        return std::string(file_name(normal_path(disk.absolute(join_path(folder, path)))));
      },
      [&](const std::string& path) { return kind_of(path) != FileKind::absent; }};
  std::vector<NewRule> rules;
  std::deque<JsonWriter> texts;
  const auto start = [&](const std::string& given) -> JsonWriter& {
    const std::string name =
        given.empty() ? name_of_folder(disk, std::string(without_extension(request.folder))) : given;
    if (!can_name_rule(name) || std::ranges::count(rules, name, &NewRule::name) > 0)
      throw Error({request.folder}, fmt::format("the atlas {} cannot have a rule of its name", in_quotes(name)),
                  "rename it there");
    return texts.emplace_back(
        start_rule(rules.emplace_back(NewRule{name, project.kinds.front()->name, source_for(".")}).kind));
  };
  importer.import(file, start, diagnostics);
  for (size_t i = 0; i < rules.size(); ++i) rules[i].text = texts[i].take_file();
  if (request.name.empty()) return rules;
  if (rules.size() == 1) rules.front().name = request.name;
  const auto chosen = std::ranges::find(rules, request.name, &NewRule::name);
  if (chosen == rules.end())
    throw UsageError("this file has several atlases, and none is named " + in_quotes(request.name),
                     "leave --name out, and each gets a rule");
  return {*chosen};
}

NewRule plan_rule(InitRequest request, const Project& project, Progress& progress, Diagnostics& diagnostics) {
  std::string top_file = "pack.json";
  if (names_libgdx_file(request, project)) {
    top_file = file_name(request.folder);
    request.folder = parent_of(request.folder);
    request.from = "libgdx";
  }
  NewRule rule{request.name};
  if (request.folder.empty()) {
    if (rule.name.empty()) rule.name = choose_kind(request, project.kinds, nullptr).name;
    rule.source = "art_src/" + rule.name;
  } else {
    if (rule.name.empty()) rule.name = name_of_folder(project.disk, request.folder);
    make_folders(project.disk, project.root);  // a path such as ROOT/../art needs ROOT to exist
    rule.source = path_from_project(project, request.folder);
  }
  std::optional<ArtSurvey> art;
  if (project.disk.stat(join_path(project.root, rule.source)).exists()) art = survey(project, rule.source, progress);
  const ArtSurvey* given = art && !request.folder.empty() ? &*art : nullptr;
  const bool is_libgdx =
      given != nullptr && (request.from == "libgdx" || (request.kind.empty() && has_libgdx_settings(*given)));
  const Kind& kind = choose_kind(request, project.kinds, is_libgdx ? nullptr : given);
  rule.kind = kind.name;

  JsonWriter json = start_rule(kind.name);
  if (is_libgdx) {
    import_libgdx(*given, request.folder, top_file, rule.name, json, diagnostics);
  } else if (art) {
    json.member("source", rule.source);
    if (kind.propose_keys != nullptr) kind.propose_keys(*art, json);
  } else if (kind.start != nullptr) {
    rule.starter = kind.start(rule.source, json);
    if (!rule.starter.sample_folder.empty())
      add_files_under(embedded_starter_art(), rule.starter.sample_folder, rule.starter.files);
  } else {
    throw Error({}, fmt::format("the kind {} has no art to start from", kind.name), "name a folder of your own");
  }
  rule.text = json.take_file();
  return rule;
}

enum class IfPresent : uint8_t { keep, replace };

void write_starter_files(Disk& disk, const std::string& folder, std::span<const StarterFile> files,
                         IfPresent if_present, const InitListener& listener) {
  std::vector<std::string> written;
  for (const StarterFile& file : files) {
    const std::string path = join_path(folder, file.name);
    if (if_present == IfPresent::keep && disk.stat_link(path).exists()) continue;
    make_folders(disk, parent_of(path));
    replace_file(disk, path, file.bytes);
    written.push_back(path);
  }
  if (written.size() == 1) listener.print("wrote " + written.front());
  if (written.size() > 1) listener.print(fmt::format("wrote {} in {}", count_of(written.size(), "file"), folder));
}

/// Throws an Error if an existing schema file is not ours. We recognise ours by their titles, which are the same in
/// every release.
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

/// Writes a .gitignore. An existing one belongs to the user, so it is left alone and its missing entries are reported.
void ignore_our_folders(const Project& project, std::string_view preview, const InitListener& listener) {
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
  for (const std::string_view folder : Words{project.own_out, default_cache_folder, preview}) {
    if (!listed.contains(folder) && is_contained_name(folder)) missing.push_back(fmt::format("/{}/", folder));
  }
  if (!exists) {
    const StarterFile file{".gitignore", join(missing, "\n") + "\n"};
    write_starter_files(project.disk, project.root, {&file, 1}, IfPresent::keep, listener);
  } else if (!missing.empty()) {
    listener.report({{path},
                     Severity::note,
                     "this file does not list " + join(missing, ", "),
                     "add a line for each, unless you mean to commit what spritebake writes there"});
  }
}

}  // namespace

void init(const InitRequest& request, const Project& project, const InitListener& listener) {
  check_init_usage(request, project);
  const std::string rules = join_path(project.root, rules_folder);
  const std::string schemas = join_path(rules, "schemas");
  const bool is_bare = request.folder.empty() && request.kind.empty() && request.name.empty();
  if (request.only_schemas) {
    if (!is_bare) throw UsageError("--schemas writes no rule, and takes no folder, kind or name");
    check_schemas_are_ours(project.disk, schemas);
    write_starter_files(project.disk, schemas, schema_files(), IfPresent::replace, listener);
    return;
  }
  if (is_bare && Diagnostics().attempt([&] { project.rule_names(); })) {
    throw Error({rules}, "this project has rules already",
                "run `spritebake bake`, or add a rule with `spritebake init FOLDER` or `spritebake init --kind KIND`");
  }
  Diagnostics carried_over;
  const Importer* importer = importer_for(request, project);
  const std::vector<NewRule> all =
      importer != nullptr ? plan_imported_rules(*importer, request, project, listener.progress, carried_over)
                          : std::vector{plan_rule(request, project, listener.progress, carried_over)};
  for (const NewRule& one : all) {
    if (project.has_rule(one.name))
      throw Error({join_path(project.root, rule_path(one.name).path)}, "this rule is there already",
                  "name the new one with --name");
  }
  const NewRule& rule = all.front();
  for (const Diagnostic& found : carried_over.sorted()) listener.report(found);
  write_starter_files(project.disk, join_path(project.root, rule.source), rule.starter.files, IfPresent::keep,
                      listener);
  write_starter_files(project.disk, schemas, schema_files(), IfPresent::keep, listener);
  // If the project is inside the art folder, the preview would be read as art. Give its folder a hidden name then.
  const auto is_way_up = [](std::string_view part) { return part == "." || part == ".."; };
  const std::string_view preview = std::ranges::all_of(split(rule.source, '/'), is_way_up) ? ".preview" : "preview";
  ignore_our_folders(project, preview, listener);
  for (const NewRule& one : all) {
    const StarterFile text{rule_path(one.name).path, one.text};
    write_starter_files(project.disk, project.root, {&text, 1}, IfPresent::keep, listener);
    listener.print(
        fmt::format("the atlas {} is of the kind {}, and its art is in {}", in_quotes(one.name), one.kind, one.source));
  }
  listener.print(
      fmt::format("next, in the project's folder: `spritebake bake`, or `spritebake watch --preview {}`", preview));
  if (!rule.starter.sprite.empty()) {
    listener.print(
        fmt::format("for one picture: `spritebake render {} {} -o look.png`", rule.name, rule.starter.sprite));
  }
}

}  // namespace spritebake
