#include "kinds/sprites/selection.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "codecs/decoders.hpp"

namespace spritebake {
namespace {

std::string name_prefix(const std::string& key) {
  return key.empty() || std::string_view("/_-.: ").find(key.back()) != std::string_view::npos ? key : key + "/";
}

void list_folder(const SourcePath& folder, const std::string& prefix, Sources& sources, std::vector<ArtFile>& files) {
  for (const std::string& path : sources.walk(folder)) files.push_back({folder / path, prefix + path});
}

/// Several folders are labelled by their place in the rule, since prefixes and folder names may be alike.
std::vector<ArtFile> list_source(const Json& source, Sources& sources) {
  std::vector<ArtFile> files;
  if (!source.is_array() && !source.is_object()) {
    list_folder(sources.folder(source), "", sources, files);
    return files;
  }
  const std::span<const Json> folders = source.is_array() ? source.items() : source.members();
  if (folders.empty()) source.fail("this names no folder", "list at least one");
  size_t number = 0;
  for (const Json& entry : folders) {
    for (const Json& value : entry.one_or_many()) {
      const std::string label = fmt::format("source/{}", number++);
      sources.diagnostics().attempt(
          [&] { list_folder(sources.folder(value, label), name_prefix(entry.key()), sources, files); });
    }
  }
  // Folders may overlap. A file keeps its first label, whichever thread reads it first.
  std::map<std::string_view, const std::string*> labels;
  for (ArtFile& file : files) file.source.label = *labels.emplace(file.source.path, &file.source.label).first->second;
  return files;
}

/// The last list that selects the file by its path: with its ending, with that in lower case, or with none.
std::optional<size_t> last_selecting(PatternTable& table, const ArtFile& file) {
  const std::string lower = std::string(file.name()) + extension_of(file.path);
  Aliases aliases{split(file.path, '/'), split(file.name(), '/')};
  if (lower != file.path) aliases.push_back(split(lower, '/'));
  const std::vector<size_t> lists = table.selecting(aliases);
  return lists.empty() ? std::nullopt : std::optional(lists.back());
}

void filter_files(const Json& rule, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  std::optional<Patterns> include;
  std::optional<Patterns> exclude;
  if (const Json* value = rule.find("include")) diagnostics.attempt([&] { include.emplace(*value); });
  if (const Json* value = rule.find("exclude")) diagnostics.attempt([&] { exclude.emplace(*value); });
  const std::string example = files.empty() ? "" : files.front().path;
  if (!include && !exclude) return;
  // `exclude` comes last, so it wins.
  PatternTable table(std::array{include ? &*include : nullptr, exclude ? &*exclude : nullptr});
  std::erase_if(files, [&](const ArtFile& file) {
    const std::optional<size_t> last = last_selecting(table, file);
    return last ? *last == 1 : include.has_value();
  });
  if (include) include->warn_of_unmatched("file", example, diagnostics);
  if (exclude) exclude->warn_of_unmatched("file", example, diagnostics);
}

void assign_sheet_plans(std::span<SheetPlan> plans, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  if (plans.empty()) return;
  std::vector<Patterns*> lists;
  for (SheetPlan& plan : plans) lists.push_back(&plan.match);
  PatternTable table(lists);
  for (ArtFile& file : files) {
    if (is_aseprite_file(file.path)) continue;
    if (const std::optional<size_t> last = last_selecting(table, file)) file.sheet = &plans[*last];
  }
  for (const SheetPlan& plan : plans) {
    plan.match.warn_of_unmatched("PNG file of this rule", files.empty() ? "" : files.front().path, diagnostics);
  }
}

void assign_layer_plans(LayerPlans& plans, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  if (plans.empty()) return;
  std::vector<Patterns*> lists;
  std::optional<size_t> last_for_all;
  for (LayerPlan& plan : plans) {
    if (!plan.match) last_for_all = lists.size();
    lists.push_back(plan.match ? &*plan.match : nullptr);
  }
  PatternTable table(lists);
  for (ArtFile& file : files) {
    if (!is_aseprite_file(file.path)) continue;
    const std::optional<size_t> last = std::max(last_selecting(table, file), last_for_all);
    if (last) file.layers = &plans[*last];
  }
  for (const LayerPlan& plan : plans) {
    if (!plan.match) continue;
    plan.match->warn_of_unmatched("Aseprite file of this rule", files.empty() ? "" : files.front().path, diagnostics);
  }
}

}  // namespace

std::vector<ArtFile> select_files(const Json& rule, const std::set<std::string>& left_out, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Json& source = rule.at("source");
  std::vector<ArtFile> files = list_source(source, sources);
  const size_t listed = files.size();
  filter_files(rule, files, diagnostics);
  const bool filtered = files.size() < listed;

  std::erase_if(files, [&](const ArtFile& file) {
    if (left_out.contains(file.source.path)) return true;
    if (is_read_image(file.path) || is_aseprite_file(file.path)) return false;
    if (is_unread_image(file.path)) {
      diagnostics.warn({file.source.path}, fmt::format("skipped, since {} files are not read", extension_of(file.path)),
                       "export it as PNG, or move it out of the source folder");
    }
    return true;
  });
  if (files.empty() && filtered) {
    diagnostics.warn(source.position(), "the patterns leave no sprite", R"(look at "include" and "exclude")");
  } else if (files.empty() && (source.is_string() || !diagnostics.has_errors())) {
    diagnostics.warn(source.position(), "this folder holds no sprite", "put PNG or Aseprite files in it");
  }

  assign_sheet_plans(sheets, files, diagnostics);
  assign_layer_plans(layers, files, diagnostics);
  return files;
}

}  // namespace spritebake
