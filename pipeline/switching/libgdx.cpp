// The rule that does what libGDX's packer does with a folder and its pack.json files.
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
#include "switching/pack_json.hpp"

namespace spritebake {
namespace {

constexpr std::string_view pack_json = "pack.json";

/// What libGDX and spritebake can both set for each folder.
struct FolderChoices {
  bool trims = false;
  bool is_ignored = false;
  bool is_flattened = false;
  bool combines = false;
  std::vector<std::string> filter;
  std::string wrap;
  std::string pixel_format;

  bool samples_like(const FolderChoices& other) const {
    return filter == other.filter && wrap == other.wrap && pixel_format == other.pixel_format;
  }
};

FolderChoices read_folder_choices(OldSettings& old) {
  const Words filters = {
      "Nearest",           "Linear", "MipMap", "MipMapNearestNearest", "MipMapLinearNearest", "MipMapNearestLinear",
      "MipMapLinearLinear"};
  const bool trims_x = old.flag("stripWhitespaceX");
  const bool trims_y = old.flag("stripWhitespaceY");
  if (trims_x != trims_y)
    old.warn(trims_x ? "stripWhitespaceX" : "stripWhitespaceY", "both axes are trimmed or neither, so neither is");
  std::string wrap;
  for (const auto& [key, axis] : {std::pair("wrapX", "x"), {"wrapY", "y"}}) {
    // The atlas's format has no word for mirroring, so libGDX's own packer loses that too.
    if (old.word(key, {"ClampToEdge", "Repeat", "MirroredRepeat"}) == "Repeat") wrap += axis;
  }
  return {trims_x && trims_y,
          old.flag("ignore"),
          old.flag("flattenPaths"),
          old.flag("combineSubdirectories"),
          {old.word("filterMin", filters), old.word("filterMag", filters)},
          wrap.empty() ? "none" : wrap,
          old.word("format", {"RGBA8888", "RGBA4444", "RGB888", "RGB565", "Alpha", "Intensity", "LuminanceAlpha"})};
}

/// "ui/" for "ui/ok.png", and "" for "ok.png".
std::string folder_of(std::string_view path) { return std::string(path.substr(0, path.rfind('/') + 1)); }
std::string folder_above(std::string_view folder) { return folder_of(folder.substr(0, folder.size() - 1)); }

bool is_packed_by_libgdx(const std::string& file) {
  const std::string ending = extension_of(file);
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg";
}

bool is_libgdx_patch(std::string_view file) { return without_extension(file).ends_with(".9"); }

/// "walk_5" for "walk_005", since both are the region "walk" with the index 5.
std::string without_index_zeros(std::string name) {
  const size_t mark = name.find_last_not_of("0123456789");
  if (mark == std::string::npos || mark == 0 || name[mark] != '_' || mark + 1 == name.size()) return name;
  return name.erase(mark + 1, std::min(name.find_first_not_of('0', mark + 1), name.size() - 1) - mark - 1);
}

/// Text that stands for itself in a rule's `rename`.
std::string with_doubled_braces(std::string_view text) {
  std::string plain;
  for (const char c : text) plain.append(c == '{' || c == '}' ? 2 : 1, c);
  return plain;
}

class LibgdxImporter {
 public:
  LibgdxImporter(const ArtSurvey& art, const std::string& shown_as, const std::string& name, Diagnostics& diagnostics)
      : art_(art), shown_as_(shown_as), name_(name), diagnostics_(diagnostics) {
    for (const std::string& file : art.files) {
      if (file_name(file) == pack_json) with_settings_.insert(folder_of(file));
      if (is_packed_by_libgdx(file)) with_art_.insert(folder_of(file));
    }
    // A folder sorts before those in it.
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
      old.report_unused(is_harmless);
    }
  }

 private:
  static bool is_harmless(const std::string& key, const std::string& value) {
    const Words tuning = {"fast",        "silent",      "limitMemory",       "bleedIterations",
                          "jpegQuality", "prettyPrint", "ignoreBlankImages", "alias"};
    const Words switches = {"debug", "grid"};
    const Words least_sizes = {"minWidth", "minHeight"};
    return std::ranges::count(tuning, key) > 0 || (std::ranges::count(switches, key) > 0 && value == "false") ||
           (std::ranges::count(least_sizes, key) > 0 && parse_number<double>(value).value_or(0) <= 16);
  }

  /// Those of the nearest folder above that has a file, with its own file over them.
  OldSettings& settings_for(const std::string& folder) {
    if (const auto found = settings_.find(folder); found != settings_.end()) return found->second;
    if (!folder.empty() && !with_settings_.contains(folder)) return settings_for(folder_above(folder));
    OldSettings old = folder.empty() ? OldSettings(diagnostics_) : settings_for(folder_above(folder));
    if (const std::string file = folder + std::string(pack_json); with_settings_.contains(folder))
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

  /// libGDX takes every NAME.9 for a nine-patch, but a bake takes some for plain sprites or for frames.
  bool is_baked_as_patch(const std::string& file) const {
    const std::string_view name = without_extension(without_extension(file));
    if (!has_nine_patch_name(file) || std::ranges::binary_search(art_.files, fmt::format("{}.8.png", name)))
      return false;
    // A file that cannot be read is the bake's to report.
    bool has_marks = true;
    Diagnostics().attempt(
        [&] { has_marks = read_nine_patch(decode_image(art_.read(file, limits::image_file_bytes))).has_value(); });
    return has_marks;
  }

  /// libGDX's packer lets several files give regions of one name and index, of which a game finds only one. We keep a
  /// nine-patch, since that serves as a plain region too, or else the first. Returns the other files, and warns of
  /// each.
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
    const auto is_other_art = [](const std::string& file) {
      return !is_packed_by_libgdx(file) && (is_read_image(file) || extension_of(file).starts_with(".ase"));
    };
    if (std::ranges::any_of(art_.files, is_other_art)) {
      std::set<std::string> patterns;
      for (const std::string& file : art_.files) {
        if (is_packed_by_libgdx(file)) patterns.insert("*" + extension_of(file));
      }
      rule.key("include").list(patterns);
    }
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

  /// The first entry that matches renames a sprite, so the deepest folders come first.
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

  /// A folder has pages of its own unless it has no file of settings and those that it inherits combine it.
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

  /// All pages have one set of these, so sizes and gaps are the largest that any folder asks for.
  void write_atlas(JsonWriter& atlas) {
    OldSettings& old = settings_for("");
    const auto largest = [&](const char* key, int usual, int least, int most) {
      int value = least;
      for (auto& [folder, some] : settings_) value = std::max(value, some.integer(key, usual, least, most));
      return value;
    };
    atlas.key("max_size")
        .list({largest("maxWidth", 1024, 1, limits::image_side), largest("maxHeight", 1024, 1, limits::image_side)});
    const int gap = std::max(largest("paddingX", 2, 0, 128), largest("paddingY", 2, 0, 128));
    const int extrude = old.flag("duplicatePadding") ? gap / 2 : 0;
    atlas.member("padding", gap - 2 * extrude);
    if (extrude > 0) atlas.member("extrude", extrude);
    if (old.flag("edgePadding", true) && extrude == 0 && gap > 0) atlas.member("border", gap);
    atlas.member("trim", choices_.at("").trims);
    const bool trims_any = std::ranges::any_of(choices_, [](const auto& entry) { return entry.second.trims; });
    if (trims_any && old.flag("duplicatePadding")) atlas.member("trim_margin", 1);
    if (const int threshold = old.integer("alphaThreshold", 0, 0, 254); threshold > 0)
      atlas.member("trim_threshold", threshold);
    if (old.flag("rotation")) atlas.member("rotate", "anticlockwise");
    if (old.flag("pot", true)) atlas.member("power_of_two", true);
    if (old.flag("multipleOfFour")) atlas.member("multiple_of", 4);
    if (const bool was_forced = old.flag("forceSquareOutput"); old.flag("square") || was_forced)
      atlas.member("square", true);
    const bool bleeds = old.flag("bleed", true);
    if (old.flag("premultiplyAlpha")) {
      atlas.member("premultiply", true);
    } else {
      atlas.member("bleed", bleeds);
    }
    if (to_lower(old.text("outputFormat", "png")) != "png")
      old.warn("outputFormat", "the pages are PNG files, which the atlas names");
    write_scales(old, atlas);
    write_sections(atlas);
    atlas.member("page_name", "{atlas}-{page}");
  }

  static void write_scales(OldSettings& old, JsonWriter& atlas) {
    std::vector<double> scales;
    for (const std::string& text : old.list("scale", {"1"})) scales.push_back(parse_number<double>(text).value_or(0));
    const bool is_nearest = old.list("scaleResampling") == std::vector<std::string>(scales.size(), "nearest");
    if (!join(old.list("scaleSuffix"), "").empty())
      old.warn("scaleSuffix", "each scale after the first is in a folder such as 0.5x/");
    if (scales.empty() || std::ranges::min(scales) < 0.01 || std::ranges::max(scales) > 16)
      return old.warn("scale", "a scale is from 0.01 to 16");
    if (scales != std::vector<double>{1})
      atlas.key("scales").list(scales).member("filter", is_nearest ? "nearest" : "smooth");
  }

  static void write_sampling(const FolderChoices& choices, JsonWriter& options) {
    options.key("filter")
        .list(choices.filter)
        .member("wrap", choices.wrap)
        .member("pixel_format", choices.pixel_format);
  }

  void write_export(JsonWriter& options) {
    OldSettings& old = settings_for("");
    options.member("format", "libgdx").member("indexes", old.flag("useIndexes", true) ? "names" : "none");
    options.member("legacy", old.flag("legacyOutput", true));
    if (const std::string ending = old.text("atlasExtension", ".atlas"); ending != ".atlas")
      options.member("file", name_ + ending);
    write_sampling(choices_.at(""), options);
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
  const std::string& name_;
  Diagnostics& diagnostics_;
  /// Folders end with a slash, and the top one is "".
  std::set<std::string> with_settings_;
  std::set<std::string> with_art_;
  /// The files that the rule takes, once its selection is written.
  std::vector<std::string> packed_;
  std::map<std::string, OldSettings> settings_;
  std::map<std::string, FolderChoices> choices_;
};

}  // namespace

bool has_libgdx_settings(const ArtSurvey& art) {
  return std::ranges::any_of(art.files, [](const std::string& file) { return file_name(file) == pack_json; });
}

void import_libgdx(const ArtSurvey& art, const std::string& folder, const std::string& name, JsonWriter& rule,
                   Diagnostics& diagnostics) {
  LibgdxImporter(art, folder, name, diagnostics).write(rule);
}

}  // namespace spritebake
