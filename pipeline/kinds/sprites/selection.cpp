#include "kinds/sprites/selection.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <optional>
#include <unordered_set>

#include "base/parallel.hpp"
#include "codecs/decoders.hpp"
#include "fonts/typeface.hpp"
#include "sources/nine_patch.hpp"

namespace spritebake {
namespace {

std::string name_prefix(const std::string& key) {
  return key.empty() || std::string_view("/_-.: ").find(key.back()) != std::string_view::npos ? key : key + "/";
}

void list_folder(const SourcePath& folder, const std::string& prefix, Sources& sources, std::vector<ArtFile>& files) {
  const std::vector<std::string> paths = sources.walk(folder);
  const size_t first = files.size();
  files.resize(first + paths.size());
  parallel_for(paths.size(), [&](size_t i) {
    files[first + i] = {folder / paths[i], prefix + paths[i], reader_for_name(paths[i])};
  });
}

/// Adds the files of a folder, or the one file of art, that an entry of `source` names.
void list_entry(const Json& value, const std::string& label, const std::string& prefix, Sources& sources,
                std::vector<ArtFile>& files) {
  const std::string path = tidy_path(value.string());
  const bool has_art_ending = reader_for_name(path) != nullptr || decoder_for_name(path) != nullptr ||
                              has_typeface_name(path) || extension_of(path) == ".fnt";
  if (!has_art_ending || path.find('\0') != std::string::npos || sources.kind_of({path, label}) == FileKind::folder) {
    list_folder(sources.folder(value, label), prefix, sources, files);
    return;
  }
  const std::string name(file_name(path));
  files.push_back({sources.file(value, join_path(label, name)), prefix + name, reader_for_name(name)});
}

/// Returns the index of the last pattern list that selects the file. The path is tried as it is, with its ending in
/// lower case, and without its ending.
std::optional<size_t> last_selecting(PatternTable& table, const ArtFile& file) {
  const std::string lower = std::string(file.stem()) + extension_of(file.path);
  Aliases aliases{split(file.path, '/'), split(file.stem(), '/')};
  if (lower != file.path) aliases.push_back(split(lower, '/'));
  const std::vector<size_t> lists = table.selecting(aliases);
  return lists.empty() ? std::nullopt : std::optional(lists.back());
}

void filter_files(const Rule& rule, Patterns* exclude, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  std::optional<Patterns> include;
  if (const Json* value = rule.json.find("include")) diagnostics.attempt([&] { include.emplace(*value); });
  const std::string example = files.empty() ? "" : files.front().path;
  if (!include && exclude == nullptr) return;
  // `exclude` comes last, so it wins.
  PatternTable table(std::array{include ? &*include : nullptr, exclude});
  std::erase_if(files, [&](const ArtFile& file) {
    const std::optional<size_t> last = last_selecting(table, file);
    return last ? *last == 1 : include.has_value();
  });
  if (include) include->warn_of_unmatched("file", example, diagnostics);
}

/// Returns the stems of the working files that these files may have been exported from.
std::unordered_set<std::string> exported_names(std::span<const ArtFile> files) {
  std::unordered_set<std::string> names;
  for (const ArtFile& file : files) {
    names.insert(composed(file.stem()));
    if (file.may_be_nine_patch) names.insert(composed(without_extension(file.stem())));
  }
  return names;
}

/// A working file beside an image with the same stem is taken as that image's source, unless the rule leaves the image
/// out. This clears the working file's reader, so that it is dropped like any file that is not art.
void yield_to_exports(const Rule& rule, std::vector<ArtFile>& files) {
  const auto is_working = [](const ArtFile& file) { return file.reader != nullptr && file.reader->is_working_file; };
  if (std::ranges::none_of(files, is_working)) return;
  std::vector<ArtFile> images;
  std::ranges::copy_if(files, std::back_inserter(images),
                       [&](const ArtFile& file) { return file.reader != nullptr && !is_working(file); });
  std::optional<Patterns> exclude = rule.exclude;
  Diagnostics reported_later;
  filter_files(rule, exclude ? &*exclude : nullptr, images, reported_later);
  const std::unordered_set<std::string> names = exported_names(images);
  for (ArtFile& file : files) {
    if (is_working(file) && names.contains(composed(file.stem()))) file.reader = nullptr;
  }
}

/// Drops palette files and files that are not art. Warns of art in a format that we cannot read, unless a readable file
/// has the same stem.
void keep_art(const Rule& rule, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  std::vector<ArtFile> unread;
  std::erase_if(files, [&](const ArtFile& file) {
    if (rule.palette_files.contains(file.source.path)) return true;
    if (file.reader != nullptr) return false;
    if (decoder_for_name(file.path) != nullptr && reader_for_name(file.path) == nullptr) unread.push_back(file);
    return true;
  });
  if (unread.empty()) return;
  const std::unordered_set<std::string> names = exported_names(files);
  std::unordered_set<std::string> maps;
  for (const ArtFile& file : files) {
    for (const SourcePath& map : file.maps) maps.insert(composed(without_extension(map.path)));
  }
  std::vector<std::string> lost;
  for (const ArtFile& file : unread) {
    if (!names.contains(composed(file.stem())) && !maps.contains(composed(without_extension(file.source.path))))
      lost.push_back(file.source.path);
  }
  warn_of_unread_art(lost, diagnostics);
}

/// Marks the files that may be nine-patches. If there is a button.8.png, then button.9.png is an animation frame
/// instead.
void mark_nine_patches(const Json& rule, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  bool is_wanted = true;
  if (const Json* value = rule.find("nine_patches")) diagnostics.attempt([&] { is_wanted = value->boolean(); });
  std::unordered_set<std::string_view> frame_stems;
  for (const ArtFile& file : files) {
    if (file.stem().ends_with(".8") && file.reader != nullptr) frame_stems.insert(without_extension(file.stem()));
  }
  for (ArtFile& file : files) {
    file.may_be_nine_patch =
        is_wanted && has_nine_patch_name(file.path) && !frame_stems.contains(without_extension(file.stem()));
  }
}

/// Gives each sheet the colour key of the last entry of `settings` that matches its file. The key colour must be made
/// clear before empty cells and islands are found.
void assign_color_keys(const Rule& rule, std::vector<ArtFile>& files) {
  std::deque<Patterns> patterns;
  std::vector<Patterns*> lists;
  std::vector<Rgba> keys;
  for (const Override& entry : rule.settings) {
    if (!entry.color_key) continue;
    const Rgba key = entry.color_key->swaps.front().from;
    lists.push_back(&patterns.emplace_back(entry.match));
    keys.push_back({key.r, key.g, key.b, 255});
  }
  PatternTable table(lists);
  for (ArtFile& file : files) {
    if (const std::optional<size_t> last = file.sheet != nullptr ? last_selecting(table, file) : std::nullopt)
      file.color_key = keys[*last];
  }
}

void assign_sheet_plans(std::span<SheetPlan> plans, std::vector<ArtFile>& files, Diagnostics& diagnostics) {
  if (plans.empty()) return;
  const auto assign = [&](bool is_layered, auto is_plan) {
    std::vector<Patterns*> lists;
    for (SheetPlan& plan : plans) lists.push_back(is_plan(plan) ? &plan.match : nullptr);
    PatternTable table(lists);
    for (ArtFile& file : files) {
      if (file.is_layered() != is_layered) continue;
      if (const std::optional<size_t> last = last_selecting(table, file)) file.sheet = &plans[*last];
    }
  };
  assign(false, [](const SheetPlan& plan) { return plan.by == CutBy::grid || plan.by == CutBy::islands; });
  assign(true, [](const SheetPlan&) { return true; });
  for (const SheetPlan& plan : plans) {
    const bool needs_layers = plan.by == CutBy::slices || plan.by == CutBy::layers;
    plan.match.warn_of_unmatched(needs_layers ? "layered file of this rule" : "image file of this rule",
                                 files.empty() ? "" : files.front().path, diagnostics);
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
    if (!file.is_layered()) continue;
    const std::optional<size_t> last = std::max(last_selecting(table, file), last_for_all);
    if (last) file.layers = &plans[*last];
  }
  for (const LayerPlan& plan : plans) {
    if (!plan.match) continue;
    plan.match->warn_of_unmatched("layered file of this rule", files.empty() ? "" : files.front().path, diagnostics);
  }
}

}  // namespace

// If there are several folders, each is labelled by its index in the rule, because prefixes and folder names need not
// be unique.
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
      sources.diagnostics().attempt([&] { list_entry(value, label, name_prefix(entry.key()), sources, files); });
    }
  }
  // Folders may overlap. A file keeps its first label, whichever thread reads it first.
  std::map<std::string_view, const std::string*> labels;
  for (ArtFile& file : files) file.source.label = *labels.emplace(file.source.path, &file.source.label).first->second;
  return files;
}

std::vector<ArtFile> select_files(const Rule& rule, std::vector<ArtFile> files, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, std::span<const MapPlan> maps, bool keeps_endings,
                                  Patterns* exclude, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Json& source = rule.json.at("source");
  for (ArtFile& file : files) file.keeps_ending = keeps_endings;
  mark_nine_patches(rule.json, files, diagnostics);
  yield_to_exports(rule, files);
  if (!maps.empty()) {
    PatternTable excluded(std::array{exclude});
    attach_maps(
        maps, files, [&](const ArtFile& file) { return last_selecting(excluded, file).has_value(); }, diagnostics);
  }
  const size_t listed = files.size();
  filter_files(rule, exclude, files, diagnostics);
  const bool filtered = files.size() < listed;

  keep_art(rule, files, diagnostics);
  warn_of_stray_maps(maps, files, diagnostics);

  const bool is_empty = files.empty() && rule.json.find("fonts") == nullptr;
  if (is_empty && filtered) {
    diagnostics.warn(source.position(), "the patterns leave no sprite", R"(look at "include" and "exclude")");
  } else if (is_empty && (source.is_string() || !diagnostics.has_errors())) {
    diagnostics.warn(source.position(), "this folder holds no sprite", "put image files in it");
  }

  assign_sheet_plans(sheets, files, diagnostics);
  assign_layer_plans(layers, files, diagnostics);
  assign_color_keys(rule, files);
  return files;
}

}  // namespace spritebake
