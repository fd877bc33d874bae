// Converts a folder and its pack.json files into a rule that does what libGDX's packer does.
#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/decoders.hpp"
#include "sources/nine_patch.hpp"
#include "sources/patterns.hpp"
#include "switching/importers.hpp"
#include "switching/libgdx_settings.hpp"
#include "switching/pack_json.hpp"
#include "switching/rule_parts.hpp"

namespace spritebake {
namespace {

constexpr std::string_view pack_json = "pack.json";

/// "ui/" for "ui/ok.png", and "" for "ok.png".
std::string folder_of(std::string_view path) { return std::string(path.substr(0, path.rfind('/') + 1)); }
std::string folder_above(std::string_view folder) { return folder_of(folder.substr(0, folder.size() - 1)); }

bool is_libgdx_patch(std::string_view file) { return without_extension(file).ends_with(".9"); }

/// "walk_5" for "walk_005", since both are the region "walk" with the index 5.
std::string without_index_zeros(std::string name) {
  const size_t mark = name.find_last_not_of("0123456789");
  if (mark == std::string::npos || mark == 0 || name[mark] != '_' || mark + 1 == name.size()) return name;
  return name.erase(mark + 1, std::min(name.find_first_not_of('0', mark + 1), name.size() - 1) - mark - 1);
}

class LibgdxImporter {
 public:
  LibgdxImporter(const ArtSurvey& art, const std::string& shown_as, const std::string& top_file,
                 const std::string& name, Diagnostics& diagnostics)
      : art_(art), shown_as_(shown_as), top_file_(top_file), name_(name), diagnostics_(diagnostics) {
    for (const std::string& file : art.files) {
      if (file == settings_file(folder_of(file))) with_settings_.insert(folder_of(file));
      if (is_packed_by_libgdx(file)) with_art_.insert(folder_of(file));
    }
    // A folder sorts before its subfolders, so parents are read first.
    choices_[""] = read_folder_choices(settings_for(""));
    for (const std::string& folder : with_settings_) choices_[folder] = read_folder_choices(settings_for(folder));
  }

  void write(JsonWriter& rule) {
    rule.member("source", art_.source);
    write_selection(rule);
    write_trimming(rule);
    write_names(rule);
    write_atlas(rule.key("atlas").object(JsonWriter::lines).keep_order());
    write_export(rule.end().key("export").array().object(JsonWriter::lines).keep_order());
    rule.end().end();
    for (auto& [folder, old] : settings_) {
      if (!folder.empty()) warn_of_differences(old);
      old.report_unused(is_harmless_in_libgdx);
    }
  }

 private:
  std::string settings_file(const std::string& folder) const {
    return folder.empty() ? top_file_ : folder + std::string(pack_json);
  }

  /// Returns a folder's settings: those inherited from the folders above it, overridden by its own settings file.
  OldSettings& settings_for(const std::string& folder) {
    if (const auto found = settings_.find(folder); found != settings_.end()) return found->second;
    if (!folder.empty() && !with_settings_.contains(folder)) return settings_for(folder_above(folder));
    OldSettings old = folder.empty() ? OldSettings(diagnostics_) : settings_for(folder_above(folder));
    if (const std::string file = settings_file(folder); with_settings_.contains(folder))
      read_pack_json(join_path(shown_as_, file), art_.read(file, limits::json_bytes), old);
    return settings_.emplace(folder, std::move(old)).first->second;
  }

  const FolderChoices& choices_for(const std::string& folder) const {
    return choices_.contains(folder) ? choices_.at(folder) : choices_for(folder_above(folder));
  }

  /// Calls `write` for each folder in which a choice differs from that in the folder above.
  template <class Write>
  void for_each_change(bool FolderChoices::*choice, Write write) const {
    for (const auto& [folder, choices] : choices_) {
      if (!folder.empty() && choices.*choice != choices_for(folder_above(folder)).*choice)
        write(pattern_for(folder.substr(0, folder.size() - 1)) + "/", choices.*choice);
    }
  }

  std::string region_name(const std::string& file) const {
    const std::string_view stem = without_extension(choices_for(folder_of(file)).is_flattened ? file_name(file) : file);
    return std::string(is_libgdx_patch(file) ? without_extension(stem) : stem);
  }

  /// Whether a bake reads the file as a nine-patch. libGDX treats every NAME.9 as one, but a bake treats some of them
  /// as plain sprites or as animation frames.
  bool is_baked_as_patch(const std::string& file) const {
    const std::string_view name = without_extension(without_extension(file));
    if (!has_nine_patch_name(file) || std::ranges::binary_search(art_.files, fmt::format("{}.8.png", name)))
      return false;
    // Ignore read errors here. The bake will report them.
    bool has_marks = true;
    Diagnostics().attempt(
        [&] { has_marks = read_nine_patch(decode_image(art_.read(file, limits::image_file_bytes))).has_value(); });
    return has_marks;
  }

  /// libGDX's packer lets several files make regions with the same name and index, and a game finds only one of them.
  /// We keep the nine-patch, since it also works as a plain region, or else the first file.
  /// Returns the files that are left out, and warns about each.
  std::vector<std::string> files_of_taken_names() {
    std::vector<std::string> files;
    std::ranges::copy_if(art_.files, std::back_inserter(files), [&](const std::string& file) {
      return is_packed_by_libgdx(file) && !choices_for(folder_of(file)).is_ignored;
    });
    std::ranges::stable_sort(
        files, {}, [](const std::string& file) { return std::pair(!is_libgdx_patch(file), folder_of(file)); });
    const bool has_indexes = settings_for("").flag("useIndexes", true);
    std::map<std::string, std::string> owners;
    std::vector<std::string> others;
    for (const std::string& file : files) {
      const std::string name = region_name(file);
      const auto [owner, is_new] = owners.emplace(has_indexes ? without_index_zeros(name) : name, file);
      (is_new ? packed_ : others).push_back(file);
      if (is_new) continue;
      diagnostics_.warn(
          {join_path(shown_as_, file)},
          fmt::format("{} gives the region {} too, so this file is left out", owner->second, in_quotes(name)),
          R"(if the game needs both, rename one and take it out of the rule's "exclude")");
    }
    return others;
  }

  void write_selection(JsonWriter& rule) {
    write_include(art_.files, is_packed_by_libgdx, rule);
    std::vector<std::string> excluded(choices_.at("").is_ignored ? 1 : 0, "*");
    for_each_change(&FolderChoices::is_ignored, [&](const std::string& pattern, bool is_ignored) {
      excluded.push_back((is_ignored ? "" : "!") + pattern);
    });
    for (const std::string& file : files_of_taken_names()) excluded.push_back(pattern_for(file));
    if (!excluded.empty()) rule.key("exclude").list(excluded);
  }

  void write_trimming(JsonWriter& rule) const {
    bool is_open = false;
    for_each_change(&FolderChoices::trims, [&](const std::string& pattern, bool trims) {
      if (!std::exchange(is_open, true)) rule.key("settings").array(JsonWriter::lines);
      rule.object().keep_order().member("match", pattern).member("trim", trims).end();
    });
    if (is_open) rule.end();
  }

  /// Writes `rename`. Its first matching entry wins, so the deepest folders come first.
  void write_names(JsonWriter& rule) const {
    const auto is_flattened = [&](const std::string& folder) {
      return !folder.empty() && choices_for(folder).is_flattened;
    };
    std::vector<std::string> plain_patches;
    std::set<std::string> folders;
    for (const std::string& file : packed_) {
      if (is_libgdx_patch(file) && !is_baked_as_patch(file)) {
        plain_patches.push_back(file);
      } else if (!folder_of(file).empty()) {
        folders.insert(folder_of(file));
      }
    }
    if (std::ranges::none_of(folders, is_flattened)) folders.clear();
    if (folders.empty() && plain_patches.empty()) return;
    rule.key("rename").object(JsonWriter::lines).keep_order();
    for (const std::string& file : plain_patches) {
      rule.member(with_doubled_braces(without_extension(file)), with_doubled_braces(region_name(file)));
      diagnostics_.warn({join_path(shown_as_, file)},
                        "this is not read as a nine-patch, so its region keeps the outer ring of pixels",
                        "a nine-patch is a PNG file with only black marks in that ring, and no NAME.8.png beside it");
    }
    if (!folders.empty() && std::ranges::all_of(folders, is_flattened)) {
      rule.member("{folder}/{name}", "{name}");
    } else {
      for (const std::string& folder : std::vector(folders.rbegin(), folders.rend())) {
        const std::string whole = with_doubled_braces(folder) + "{name}";
        rule.member(whole, is_flattened(folder) ? "{name}" : whole);
      }
    }
    rule.end();
  }

  /// Writes `separate`. A folder gets pages of its own, unless it has no settings file and inherits
  /// "combineSubdirectories".
  void write_sections(JsonWriter& atlas) const {
    if (std::ranges::none_of(choices_, [](const auto& entry) { return entry.second.combines; })) {
      atlas.member("separate", true);
      return;
    }
    std::set<std::string> own = with_settings_;
    std::ranges::copy_if(with_art_, std::inserter(own, own.end()),
                         [&](const std::string& folder) { return !choices_for(folder).combines; });
    own.erase("");
    if (!own.empty()) atlas.key("separate").list(own);
  }

  void write_atlas(JsonWriter& atlas) {
    std::vector<OldSettings*> all;
    all.reserve(settings_.size());
    for (auto& [folder, old] : settings_) all.push_back(&old);
    const bool trims_any = std::ranges::any_of(choices_, [](const auto& entry) { return entry.second.trims; });
    write_libgdx_atlas(all, choices_.at("").trims, trims_any, atlas);
    write_sections(atlas);
  }

  void write_export(JsonWriter& options) {
    write_libgdx_export(settings_for(""), choices_.at(""), name_, options);
    bool is_open = false;
    for (const auto& [folder, choices] : choices_) {
      if (folder.empty() || choices.samples_like(choices_for(folder_above(folder)))) continue;
      if (!std::exchange(is_open, true)) options.key("folders").object(JsonWriter::lines);
      write_sampling(choices, options.key(folder).object());
      options.end();
    }
    if (is_open) options.end();
  }

  void warn_of_differences(OldSettings& old) {
    const std::pair<const char*, const char*> whole_atlas[] = {{"duplicatePadding", "false"},
                                                               {"edgePadding", "true"},
                                                               {"alphaThreshold", "0"},
                                                               {"rotation", "false"},
                                                               {"pot", "true"},
                                                               {"multipleOfFour", "false"},
                                                               {"square", "false"},
                                                               {"forceSquareOutput", "false"},
                                                               {"bleed", "true"},
                                                               {"premultiplyAlpha", "false"},
                                                               {"outputFormat", "png"},
                                                               {"scale", "1"},
                                                               {"scaleResampling", "bicubic"},
                                                               {"scaleSuffix", ""},
                                                               {"useIndexes", "true"},
                                                               {"legacyOutput", "true"},
                                                               {"atlasExtension", ".atlas"}};
    for (const auto& [key, usual] : whole_atlas) {
      if (old.has(key) && old.list(key) != settings_for("").list(key, {usual}))
        old.warn(key, "the whole atlas has the top folder's value; give this folder a rule of its own if that matters");
    }
  }

  const ArtSurvey& art_;
  const std::string& shown_as_;
  const std::string& top_file_;
  const std::string& name_;
  Diagnostics& diagnostics_;
  /// The folders that have a settings file, and those that have art. Each path ends with a slash; the top folder is "".
  std::set<std::string> with_settings_;
  std::set<std::string> with_art_;
  /// The files that the rule packs. `write_selection` fills this in.
  std::vector<std::string> packed_;
  std::map<std::string, OldSettings> settings_;
  std::map<std::string, FolderChoices> choices_;
};

}  // namespace

bool has_libgdx_settings(const ArtSurvey& art) {
  return std::ranges::any_of(art.files, [](const std::string& file) { return file_name(file) == pack_json; });
}

void import_libgdx(const ArtSurvey& art, const std::string& folder, const std::string& top_file,
                   const std::string& name, JsonWriter& rule, Diagnostics& diagnostics) {
  LibgdxImporter(art, folder, top_file, name, diagnostics).write(rule);
}

}  // namespace spritebake
