// Converts free-tex-packer's .ftpp file into an equivalent rule.
#include <algorithm>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "exports/exporter.hpp"
#include "switching/old_settings.hpp"
#include "switching/rule_parts.hpp"

namespace spritebake {
namespace {

struct FtppFormat {
  /// The exporter's names in the application and in the library, in lower case.
  Words theirs;
  std::string_view ours;
  std::string_view ending;
  bool has_pivots = false;
};

const FtppFormat& find_ftpp_format(OldSettings& old) {
  static const std::vector<FtppFormat> formats = {
      {{"json (hash)", "jsonhash", "phaser (hash)", "phaserhash"}, "json-hash", ".json", true},
      {{"json (array)", "jsonarray", "phaser (array)", "phaserarray"}, "json-array", ".json", true},
      {{"pixi.js", "pixi"}, "pixi", ".json"},
      {{"phaser 3", "phaser3"}, "phaser", ".json"},
      {{"godot (atlas)", "godotatlas"}, "tpsheet", ".tpsheet"},
      {{"godot (tileset)", "godottileset"}, "tpsheet", ".tpset"},
      {{"unity3d"}, "tpsheet", ".tpsheet"},
      {{"spine"}, "libgdx", ".atlas"},
      {{"cocos2d"}, "cocos2d", ".plist"},
      {{"unrealengine", "unreal"}, "json-hash", ".paper2dsprites", true},
      {{"starling"}, "starling", ".xml"}};
  const std::string name = to_lower(old.text("exporter", "JSON (hash)"));
  for (const FtppFormat& format : formats) {
    if (std::ranges::count(format.theirs, name) > 0) return format;
  }
  old.warn("exporter", "the rule exports json-hash, so the game's loading changes; a template can write any format");
  return formats.front();
}

bool is_packed_by_ftpp(const std::string& file) {
  const Words endings = {".png", ".jpg", ".jpeg", ".gif"};
  return std::ranges::count(endings, extension_of(file)) > 0;
}

OldSettings read_ftpp_options(const Json& options, Diagnostics& diagnostics) {
  OldSettings old(diagnostics);
  for (const Json& value : options.members()) {
    const std::string text = value.is_string()    ? value.string()
                             : value.is_boolean() ? fmt::format("{}", value.boolean())
                             : value.is_number()  ? fmt::format("{}", value.number())
                             : value.is_null()    ? ""
                                                  : "custom";
    // Skip the API key. It is a secret, and must not appear in any message.
    if (value.key() != "tinifyKey") old.set(value.key(), {text}, value.key_position());
  }
  return old;
}

/// Writes the keys that choose the art. With `keeps_folders`, a listed folder's name prefixes the names of its images.
void write_ftpp_sources(const SettingsFile& file, const Json& root, bool keeps_folders, JsonWriter& rule,
                        Diagnostics& diagnostics) {
  const auto items = [&](const char* key) {
    return root.find(key) != nullptr ? root.at(key).items() : std::span<const Json>();
  };
  PrefixedSources sources;
  std::vector<std::string> files;
  for (const Json& folder : items("folders")) {
    const std::string path = file.find(folder.string());
    const std::optional<ArtSurvey> art = file.survey(path);
    if (!art) warn_of_lost_art(file, path, diagnostics);
    if (!art) continue;
    sources[keeps_folders ? file.folder_name(path) + "/" : ""].insert(art->source);
    files.insert(files.end(), art->files.begin(), art->files.end());
  }
  const bool has_subfolders =
      std::ranges::any_of(files, [](const std::string& path) { return file_name(path) != path; });
  for (const Json& image : items("images")) {
    const std::string path = file.find(image.at("path").string());
    if (!file.exists(path) || !is_packed_by_ftpp(path)) {
      warn_of_lost_art(file, path, diagnostics);
      continue;
    }
    const std::string name = keeps_folders && image.find("name") != nullptr ? image.at("name").string() : "";
    sources[name.substr(0, name.rfind('/') + 1)].insert(file.source_of_file(path));
    files.push_back(path);
  }
  if (sources.empty()) throw no_art_error(file);
  write_source(sources, rule);
  write_include(files, is_packed_by_ftpp, rule);
  if (!keeps_folders && has_subfolders) rule.key("rename").object().member("{folder}/{name}", "{name}").end();
}

void write_ftpp_atlas(OldSettings& old, const Exporter& exporter, JsonWriter& atlas) {
  // free-tex-packer scales the finished page, so every length is multiplied by the scale.
  const double scale = old.number("scale", 1, 0.01, 16);
  const auto length = [&](const char* key, int usual, int least, int most) {
    return std::clamp(scaled_length(old.integer(key, usual, 0, limits::image_side), scale), least, most);
  };
  const std::vector size{length("width", 2048, 1, limits::image_side), length("height", 2048, 1, limits::image_side)};
  atlas.key("max_size").list(size);
  const bool is_fixed = old.flag("fixedSize");
  if (is_fixed) atlas.key("min_size").list(size);
  if (old.flag("powerOfTwo") && !is_fixed) atlas.member("power_of_two", true);
  // free-tex-packer pads every side of each sprite, so the gap between two sprites is twice its padding.
  const int padding = length("padding", 0, 0, 512);
  atlas.member("padding", 2 * padding);
  if (padding > 0) atlas.member("border", padding);
  if (const int extrude = length("extrude", 0, 0, 64); extrude > 0) atlas.member("extrude", extrude);
  const bool crops = old.word("trimMode", {"trim", "crop"}) == "crop";
  if (!old.flag("allowTrim", true)) {
    atlas.member("trim", false);
  } else if (crops) {
    atlas.member("trim", "crop_flush");
  }
  if (const int threshold = old.integer("alphaThreshold", 0, 0, 254); threshold > 0)
    atlas.member("trim_threshold", threshold);
  if (old.flag("allowRotation")) {
    if ((exporter.abilities & can::turn_clockwise) != 0) atlas.member("rotate", true);
    if ((exporter.abilities & can::turn_clockwise) == 0)
      old.warn("allowRotation", "no sprite is turned, which the game need not know");
  }
  write_scales(std::array{AtlasScale{scale}}, false, atlas);
  // With "tinify", free-tex-packer has a web service reduce the colours. The rule uses our own quantiser instead.
  if (old.flag("tinify")) atlas.key("image").object().keep_order().member("format", "png").member("colors", 256).end();
  if (old.text("textureFormat", "png") != "png") old.warn("textureFormat", "the pages are PNG files");
}

bool is_harmless_in_ftpp(const std::string& key, const std::string& value) {
  const Words tuning = {"packer", "packerMethod", "detectIdentical", "fileName", "savePath", "scaleMethod"};
  return std::ranges::count(tuning, key) > 0 || value.empty() || value == "false" || value == "none";
}

}  // namespace

void import_free_tex_packer(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics) {
  const JsonFile json(file.path, file.bytes);
  OldSettings old = read_ftpp_options(json.root().at("packOptions"), diagnostics);
  const FtppFormat& format = find_ftpp_format(old);
  JsonWriter& rule = start("");
  write_ftpp_sources(file, json.root(), old.flag("prependFolderName", true), rule, diagnostics);
  if (!old.flag("removeFileExtension")) rule.member("endings", true);
  rule.member("nine_patches", false);
  if (format.has_pivots)
    rule.key("settings").array().object().member("match", "*").key("pivot").list(std::array{0.5, 0.5}).end().end();

  // free-tex-packer numbers its sheets only if there are several. Look for a second sheet from its last run.
  const std::string name = old.text("textureName", "texture");
  const auto holds_second = [&](const std::string& folder) { return file.exists(join_path(folder, name + "-1.png")); };
  const std::string sheet =
      holds_second(".") || holds_second(file.find(old.text("savePath"))) ? name + "-{page}" : name;
  write_ftpp_atlas(old, *find_exporter(format.ours), rule.key("atlas").object(JsonWriter::lines).keep_order());
  rule.member("page_name", sheet).end();

  const bool is_for_unity = format.theirs.front() == "unity3d";
  const bool is_one_file =
      format.ours == "phaser" || format.ours == "libgdx" || (format.ours == "tpsheet" && !is_for_unity);
  if (is_one_file && sheet != name) old.warn("exporter", "one file lists all pages, where there was one for each");
  rule.key("export").array().object().keep_order().member("format", format.ours);
  rule.member("file", (is_one_file ? name : sheet) + std::string(format.ending));
  if (is_for_unity) rule.member("engine", "unity");
  if (format.ours == "libgdx") rule.member("indexes", "none").member("legacy", true);
  rule.end().end();
  old.report_unused(is_harmless_in_ftpp);
}

}  // namespace spritebake
