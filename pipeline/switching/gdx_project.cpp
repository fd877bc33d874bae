// Converts gdx-texture-packer-gui's .tpproj file into equivalent rules.
//
// The file has a KEY=VALUE on each line. A line "---" separates two atlases, and a line "-PROJ-" starts the settings
// that they share.
#include <algorithm>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "sources/patterns.hpp"
#include "switching/libgdx_settings.hpp"
#include "switching/pack_json.hpp"
#include "switching/rule_parts.hpp"

namespace spritebake {
namespace {

struct GdxProject {
  std::vector<OldSettings> atlases;
  OldSettings shared;
};

GdxProject read_gdx_project(const SettingsFile& file, Diagnostics& diagnostics) {
  GdxProject project{{}, OldSettings(diagnostics)};
  const std::string text = plain_text(file.bytes, file.path);
  OldSettings* current = nullptr;
  Position where{file.path, 0, 1};
  for (std::string_view line : split(text, '\n')) {
    ++where.line;
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line == "---" || line == "-PROJ-") current = line == "---" ? nullptr : &project.shared;
    if (line.empty() || line == "---" || line == "-PROJ-") continue;
    const size_t sign = line.find('=');
    if (sign == std::string_view::npos)
      throw Error(where, "this is no KEY=VALUE, as a project of gdx-texture-packer-gui has");
    if (current == nullptr) current = &project.atlases.emplace_back(diagnostics);
    const std::string key(line.substr(0, sign));
    const std::string_view value = line.substr(sign + 1);
    const Words structured = {"scaleFactors", "inputFiles", "fileTypeData"};
    if (std::ranges::count(structured, key) > 0 && !value.empty()) {
      read_lenient_value(key, value, where, *current);
    } else {
      current->set(key == "mof" ? "multipleOfFour" : key, {std::string(value)}, where);
    }
  }
  return project;
}

/// Copies the atlas's scale settings to the keys that a pack.json uses for them.
void respell_scales(OldSettings& old, const Position& where) {
  std::map<std::string, std::vector<std::string>> lists;
  for (size_t i = 0; old.has(fmt::format("scaleFactors.{}.factor", i)); ++i) {
    const std::string key = fmt::format("scaleFactors.{}.", i);
    lists["scale"].push_back(old.text(key + "factor"));
    lists["scaleSuffix"].push_back(old.text(key + "suffix"));
    lists["scaleResampling"].push_back(old.text(key + "resampling"));
  }
  for (auto& [key, values] : lists) old.set(key, std::move(values), where);
}

/// Converts the input folders and files of one atlas into the rule's keys that choose and name art.
class GdxInputs {
 public:
  GdxInputs(const SettingsFile& file, OldSettings& old, Diagnostics& diagnostics)
      : file_(file), old_(old), diagnostics_(diagnostics) {
    keeps_endings_ = old.flag("keepInputFileExtensions");
    // Early versions of the GUI have a single input folder, which is packed with its subfolders.
    if (old.has("input")) add_input(file.find(old.text("input")), "input.", true);
    std::vector<std::string> ignored;
    for (size_t i = 0; old.has(fmt::format("inputFiles.{}.path", i)); ++i) {
      const std::string key = fmt::format("inputFiles.{}.", i);
      const std::string path = file.find(old.text(key + "path"));
      old.name_group(key, {&path, 1});
      old.text(key + "type") == "Ignore" ? ignored.push_back(path) : add_input(path, key, false);
    }
    for (const std::string& path : ignored) {
      if (const auto known = names_.find(file_.source_of_file(path)); known != names_.end())
        excluded_.insert(pattern_for(known->second));
    }
  }

  bool empty() const { return sources_.empty(); }

  void write(JsonWriter& rule) const {
    write_source(sources_, rule);
    write_include(files_, is_packed_by_libgdx, rule);
    if (!excluded_.empty()) rule.key("exclude").list(excluded_);
    if (keeps_endings_) rule.member("endings", true);
    if (!patches_.empty()) rule.key("settings").raw("[" + join(patches_, ", ") + "]");
    if (renames_.empty()) return;
    rule.key("rename").object(JsonWriter::lines).keep_order();
    for (const auto& [from, to] : renames_) rule.member(from, to);
    rule.end();
  }

 private:
  std::string optional_text(const std::string& key) {
    const std::string text = old_.text(key);
    return text == "null" ? "" : text;
  }

  void add_input(const std::string& path, const std::string& key, bool is_whole) {
    if (const std::optional<ArtSurvey> art = file_.survey(path)) return add_folder(*art, key, is_whole);
    if (!file_.exists(path) || !is_packed_by_libgdx(path)) return warn_of_lost_art(file_, path, diagnostics_);
    // A file that a listed folder already includes is listed again only for its settings. It is not a new source.
    const auto [known, is_new] = names_.emplace(file_.source_of_file(path), file_name(path));
    if (is_new) sources_[""].insert(known->first);
    files_.push_back(path);
    std::string_view name = keeps_endings_ ? known->second : without_extension(known->second);
    if (name.ends_with(".9")) name.remove_suffix(2);
    if (const std::string given = optional_text(key + "regionName"); !given.empty())
      renames_.emplace(renames_.begin(), with_doubled_braces(name), with_doubled_braces(given));
    if (!old_.has(key + "ninepatch.splits")) return;
    JsonWriter entry;
    entry.object().keep_order().member("match", pattern_for(known->second));
    for (const auto& [theirs, ours] : {std::pair("ninepatch.splits", "borders"), {"ninepatch.pads", "content"}}) {
      std::vector<double> sides;
      for (const std::string& side : old_.list(key + theirs))
        sides.push_back(std::max(parse_number<double>(side).value_or(0), 0.0));
      // libGDX orders the sides left, right, top, bottom. A rule orders them left, top, right, bottom.
      if (sides.size() == 4) entry.key(ours).list(std::array{sides[0], sides[2], sides[1], sides[3]});
    }
    patches_.push_back(entry.take());
  }

  void add_folder(const ArtSurvey& art, const std::string& key, bool is_whole) {
    const std::string wanted = optional_text(key + "dirFilePrefix");
    // A rule puts a slash after a prefix that ends in no separator.
    const std::string prefix =
        wanted.empty() || wanted.find_last_of("/_-.: ") == wanted.size() - 1 ? wanted : wanted + "/";
    const bool is_recursive = old_.flag(key + "recursive", is_whole);
    const bool is_flattened = old_.flag(key + "flattenPaths");
    sources_[prefix].insert(art.source);
    std::set<std::string> subfolders;
    bool has_own_files = false;
    for (const std::string& file : art.images) {
      names_[join_path(art.source, file)] = prefix + file;
      has_own_files = has_own_files || file_name(file) == file;
      if (file_name(file) != file)
        subfolders.insert(is_recursive ? parent_of(file) : std::string(split(file, '/').front()));
    }
    files_.insert(files_.end(), art.files.begin(), art.files.end());
    // The first matching entry of `rename` wins, so the deepest folders come first.
    for (const std::string& folder : std::vector(subfolders.rbegin(), subfolders.rend())) {
      if (!is_recursive) excluded_.insert(pattern_for(prefix + folder) + "/");
      if (is_recursive && is_flattened) rename_start(prefix + folder + "/", wanted);
    }
    if (prefix != wanted && (has_own_files || !is_flattened)) rename_start(prefix, wanted);
  }

  void rename_start(const std::string& from, const std::string& to) {
    std::pair entry(with_doubled_braces(from) + "{name}", with_doubled_braces(to) + "{name}");
    if (std::ranges::count(renames_, entry) == 0) renames_.push_back(std::move(entry));
  }

  const SettingsFile& file_;
  OldSettings& old_;
  Diagnostics& diagnostics_;
  bool keeps_endings_ = false;
  PrefixedSources sources_;
  std::vector<std::string> files_;
  /// Maps each image's source path to the prefixed path that the rule's patterns are matched against.
  std::map<std::string, std::string> names_;
  std::set<std::string> excluded_;
  std::vector<std::pair<std::string, std::string>> renames_;
  /// Entries of `settings`, as JSON text.
  std::vector<std::string> patches_;
};

bool is_harmless_in_gdx_project(const std::string& key, const std::string& value) {
  const Words own = {"output", "version", "previewBackgroundColor", "projectSettings", "inputFiles", "scaleFactors"};
  return std::ranges::count(own, key) > 0 || is_harmless_in_libgdx(key, value) || value.empty() || value == "null" ||
         value == "false";
}

}  // namespace

void import_gdx_project(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics) {
  GdxProject project = read_gdx_project(file, diagnostics);
  if (project.shared.text("fileTypeType", "png") != "png")
    project.shared.warn("fileTypeType", "the pages are PNG files");
  const std::string encoding = project.shared.text("fileTypeData.encoding");
  bool has_art = false;
  for (OldSettings& old : project.atlases) {
    const std::string name = old.text("name");
    const GdxInputs inputs(file, old, diagnostics);
    if (inputs.empty()) {
      diagnostics.warn({file.path},
                       fmt::format("the atlas {} lists no art that is there, so it gets no rule", in_quotes(name)));
      continue;
    }
    has_art = true;
    respell_scales(old, {file.path});
    if (!encoding.empty()) old.set("format", {encoding}, {file.path});
    const std::string given = old.text("filename");
    const std::string stem(given.empty() ? name : without_extension(given));
    old.set("atlasExtension", {given.size() > stem.size() ? given.substr(stem.size()) : ".atlas"}, {file.path});
    const FolderChoices choices = read_folder_choices(old);
    JsonWriter& rule = start(name);
    inputs.write(rule);
    write_libgdx_atlas(std::array{&old}, choices.trims, choices.trims,
                       rule.key("atlas").object(JsonWriter::lines).keep_order());
    write_libgdx_export(old, choices, stem, rule.end().key("export").array().object(JsonWriter::lines).keep_order());
    rule.end().end();
    old.report_unused(is_harmless_in_gdx_project);
  }
  if (!has_art) throw no_art_error(file);
  project.shared.report_unused(is_harmless_in_gdx_project);
}

}  // namespace spritebake
