// Converts TexturePacker's .tps file into an equivalent rule.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/decoders.hpp"
#include "exports/exporter.hpp"
#include "sources/patterns.hpp"
#include "switching/importers.hpp"
#include "switching/old_settings.hpp"
#include "switching/tps_file.hpp"
#include "switching/tps_sources.hpp"

namespace spritebake {
namespace {

/// Whether a setting can be dropped without a warning. That is so if it only tunes a feature that we do not have, or if
/// its value has no effect.
bool is_harmless_in_tps(const std::string& key, const std::string& value) {
  const Words tuning = {"fileFormatVersion",
                        "texturePackerVersion",
                        "fileName",
                        "variation",
                        "verbose",
                        "quiet",
                        "dpi",
                        "flipPVR",
                        "pvr",
                        "atf",
                        "mipMap",
                        "etc",
                        "dxt",
                        "jxr",
                        "astc",
                        "basis",
                        "ditherType",
                        "jpgQuality",
                        "pngOptimizationLevel",
                        "webpQualityLevel",
                        "libGdx.",
                        "andEngine.",
                        "algorithmSettings.",
                        "ignoredWarnings",
                        "autodetectNormalMaps",
                        "autoAliasEnabled",
                        "globalSpriteSettings.tracerTolerance",
                        "globalSpriteSettings.defaultPivotPoint",
                        "cleanTransparentPixels",
                        "normalMapS"};
  if (std::ranges::any_of(tuning, [&](std::string_view start) { return key.starts_with(start); })) return true;
  if (key == "globalSpriteSettings.pivotPoint") return value == "Center";
  if (key.starts_with("commonDivisor")) return value == "1";
  return value.empty() || value == "false" || value == "0" || value == "-1";
}

std::string_view export_for(std::string_view data_format) {
  const std::pair<std::string_view, Words> table[] = {
      {"json-hash", {"json", "phaser-json-hash", "unreal-paper2d", "unity", "melonjs-hash"}},
      {"json-array", {"json-array", "phaser-json-array", "melonjs"}},
      {"phaser", {"phaser"}},
      {"pixi", {"pixijs", "pixijs4"}},
      {"starling", {"sparrow"}},
      {"cocos2d", {"cocos2d", "cocos2d-x", "cocos2d-v2"}},
      {"defold", {"defold", "defold-atlas"}},
      {"tpsheet",
       {"unity-texture2d", "godot", "godot3-spritesheet", "godot3-tileset", "godot-spritesheet", "godot-tileset"}},
      {"libgdx", {"libgdx", "spine"}}};
  for (const auto& [ours, theirs] : table) {
    if (std::ranges::count(theirs, data_format) > 0) return ours;
  }
  return {};
}

class TpsImporter {
 public:
  TpsImporter(const SettingsFile& file, Diagnostics& diagnostics)
      : file_(file), old_(diagnostics), tps_(read_tps(file, old_)), sources_(file, old_, tps_.file_lists, diagnostics) {
    data_format_ = old_.text("dataFormat", "json");
    std::string_view format = export_for(data_format_);
    if (format.empty()) {
      format = data_format_.starts_with("unity")   ? "unity"
               : data_format_.starts_with("godot") ? "godot4"
               : data_format_.starts_with("css")   ? "css"
                                                   : "json-hash";
      old_.warn(
          "dataFormat",
          fmt::format("the rule exports {}, so the game's loading changes; a template can write any format", format));
    }
    exporter_ = find_exporter(format);
  }

  void write(JsonWriter& rule) {
    leave_out_old_sheets();
    sources_.write(rule);
    warn_of_manual_sheets();
    write_names(rule);
    write_settings(rule);
    has_normals_ = old_.flag("packNormalMaps");
    if (has_normals_) {
      const std::string suffix = old_.text("normalMapSuffix");
      rule.key("maps").object().key("normal").object().member("suffix", suffix.empty() ? "_n" : suffix).end().end();
      old_.warn("packNormalMaps", "the maps are packed, but each page's twin is named PAGE.normal.png");
    }
    write_atlas(rule.key("atlas").object(JsonWriter::lines).keep_order());
    write_export(rule.end().key("export").array().object().keep_order());
    rule.end().end();
    old_.report_unused(is_harmless_in_tps);
  }

 private:
  bool is_able(unsigned abilities) const { return (exporter_->abilities & abilities) != 0; }

  /// Excludes the sheets that TexturePacker wrote for each scale and page, in case they lie among the art.
  void leave_out_old_sheets() {
    std::string sheet = old_.text("textureFileName");
    if (sheet.empty() && !data_file_key().empty()) {
      const std::string format = old_.text("textureFormat", "png");
      sheet = fmt::format("{}.{}", without_extension(old_.text(data_file_key())), format == "png8" ? "png" : format);
    }
    if (sheet.empty()) return;
    std::vector<std::string> variants{""};
    for (size_t i = 0; old_.has(fmt::format("autoSDSettings.{}.extension", i)); ++i)
      variants.push_back(old_.text(fmt::format("autoSDSettings.{}.extension", i)));
    for (const std::string& variant : variants) {
      std::string name = with_all_replaced(sheet, "{v}", variant);
      sources_.leave_out_sheet(name);
      if (with_page(name, "") == name) {
        if (!is_multipack()) continue;
        name.insert(without_extension(name).size(), "-{n}");
      }
      for (const std::string& page : sheet_names()) sources_.leave_out_sheet(with_page(name, page));
      // Pages are numbered from 0 or from 1.
      int page = 0;
      while (sources_.leave_out_sheet(with_page(name, std::to_string(page))) || page == 0) ++page;
    }
  }

  bool is_multipack() {
    const bool was_set = old_.flag("multiPack");
    return old_.text("multiPackMode", "MultiPackOff") != "MultiPackOff" || was_set;
  }

  /// Returns the names that the user gave to the sheets of a manual multipack.
  std::vector<std::string> sheet_names() const {
    std::vector<std::string> names;
    for (const std::string& list : tps_.file_lists) {
      if (list != "fileList") names.emplace_back(without_extension(std::string_view(list).substr(list.find('.') + 1)));
    }
    return names;
  }

  void warn_of_manual_sheets() {
    const bool is_manual = old_.text("multiPackMode") == "MultiPackManual";
    if (!is_manual && tps_.file_lists.size() < 2) return;
    old_.warn(is_manual ? "multiPackMode" : tps_.file_lists.back(),
              fmt::format("the sheets {} are packed together, on pages that are numbered from 0; "
                          "give each a rule of its own to keep its name",
                          join(sheet_names(), ", ")));
  }

  void write_names(JsonWriter& rule) {
    if (!old_.flag("autodetectAnimations", true)) rule.member("animations", false);
    // Except for libGDX, TexturePacker's exporters pack the marks of NAME.9.png as art, and the game uses that name.
    if (exporter_->name != "libgdx") rule.member("nine_patches", false);
    // TexturePacker's libGDX and Starling exporters drop the file extension, whatever the setting says.
    if (!old_.flag("trimSpriteNames") && exporter_->name != "libgdx" && exporter_->name != "starling")
      rule.member("endings", true);
  }

  std::vector<double> numbers(const std::string& key, size_t count, std::string usual) {
    std::vector<double> values;
    const std::string text = old_.text(key, std::move(usual));
    for (const std::string_view part : split(text, ',')) {
      if (const std::optional<double> value = parse_number<double>(part);
          value && std::abs(*value) <= limits::image_side)
        values.push_back(*value);
    }
    if (values.size() != count) throw Error({file_.path}, fmt::format("{} must be {} numbers", in_quotes(key), count));
    return values;
  }

  /// The .tps file gives the centre rectangle of a nine-slice. A rule needs the margins around it.
  void write_margins(JsonWriter& entry, const char* name, const std::string& key, const std::string& path) {
    const Size size = declared_image_size(file_.read_start(path), decoder_for_name(path));
    const std::vector<double> middle = numbers(key, 4, "0,0,0,0");
    const auto whole = [](double length) { return std::max(static_cast<int>(length), 0); };
    entry.key(name).list({whole(middle[0]), whole(middle[1]), whole(size.w - middle[0] - middle[2]),
                          whole(size.h - middle[1] - middle[3])});
  }

  /// Older files have one pivot for all sprites, in words such as "BottomLeft". Only some exporters wrote it.
  std::optional<std::vector<double>> older_pivot() {
    const std::string key = "globalSpriteSettings.pivotPoint";
    const Words writers = {"json-hash", "json-array", "phaser", "unity"};
    if (!old_.has(key) || std::ranges::count(writers, exporter_->name) == 0) return std::nullopt;
    const std::string words = to_lower(old_.text(key));
    if (words.find(',') != std::string::npos) return numbers(key, 2, "");
    const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
    const auto share = [&](const char* start, const char* end) { return has(start) ? 0 : has(end) ? 1 : 0.5; };
    const std::vector<double> pivot{share("left", "right"), share("top", "bottom")};
    if (pivot != std::vector{0.5, 0.5} || has("center")) return pivot;
    old_.warn(key, R"(give the pivot in the rule's "settings")");
    return std::nullopt;
  }

  void write_settings(JsonWriter& rule) {
    bool is_open = false;
    const auto entry = [&]() -> JsonWriter& {
      if (!std::exchange(is_open, true)) rule.key("settings").array(JsonWriter::lines);
      return rule.object().keep_order().key("match");
    };
    const std::optional<std::vector<double>> older = older_pivot();
    const bool has_pivots = old_.flag("globalSpriteSettings.writePivotPoints", older.has_value());
    const std::vector<double> usual = older ? *older : numbers("globalSpriteSettings.defaultPivotPoint", 2, "0.5,0.5");
    if (has_pivots) entry().value("*").key("pivot").list(usual).end();
    for (size_t i = 0; i < tps_.sprite_groups.size(); ++i) {
      const std::string key = fmt::format("sprite.{}.", i);
      const std::vector<double> pivot = old_.has(key + "pivotPoint") ? numbers(key + "pivotPoint", 2, "") : usual;
      const bool is_sliced = old_.flag(key + "scale9Enabled");
      const bool has_content = old_.text(key + "scale9Paddings") != old_.text(key + "scale9Borders");
      if (old_.flag(key + "scale9FromFile") && exporter_->name != "libgdx")
        old_.warn(key + "scale9FromFile", R"(set "nine_patches" to true in the rule)");
      double scale = old_.number(key + "spriteScale", 1, 0, 1e6);
      if (scale < 0.01 || scale > 16) {
        old_.warn(key + "spriteScale", "a scale is from 0.01 to 16");
        scale = 1;
      }
      has_own_scales_ = has_own_scales_ || scale != 1;
      const bool has_pivot = has_pivots && pivot != usual;
      const bool is_near = std::ranges::min(pivot) >= -1 && std::ranges::max(pivot) <= 2;
      if (has_pivot && !is_near) old_.warn(key + "pivotPoint", "a pivot's numbers lie between -1 and 2");
      for (const std::string& typed : tps_.sprite_groups[i]) {
        const std::string* name = is_sliced || (has_pivot && is_near) || scale != 1 ? sources_.name_of(typed) : nullptr;
        if (name == nullptr) continue;
        entry().value(pattern_for(*name));
        if (has_pivot && is_near) rule.key("pivot").list(pivot);
        if (scale != 1) rule.member("scale", scale);
        if (is_sliced) write_margins(rule, "borders", key + "scale9Borders", file_.find(typed));
        if (is_sliced && has_content) write_margins(rule, "content", key + "scale9Paddings", file_.find(typed));
        rule.end();
      }
    }
    if (is_open) rule.end();
  }

  void write_size(JsonWriter& atlas) {
    const auto fixed = [&](const std::string& axis) {
      return std::min(old_.integer("fixedTextureSize." + axis, -1, -1, 1 << 20), limits::image_side);
    };
    const auto side = [&](const std::string& axis) {
      const int most = old_.integer("maxTextureSize." + axis, 2048, -1, 1 << 20);
      return fixed(axis) > 0 ? fixed(axis) : most > 0 ? std::min(most, limits::image_side) : limits::image_side;
    };
    atlas.key("max_size").list({side("width"), side("height")});
    const bool is_fixed = fixed("width") > 0 || fixed("height") > 0;
    if (is_fixed) atlas.key("min_size").list({std::max(fixed("width"), 1), std::max(fixed("height"), 1)});
    const std::string constraint = old_.text("algorithmSettings.sizeConstraints", "AnySize");
    // A fixed size wins over the constraints.
    const auto is_power = [&](const char* axis) {
      return fixed(axis) <= 0 || std::has_single_bit(static_cast<unsigned>(fixed(axis)));
    };
    if (constraint == "POT" && is_power("width") && is_power("height")) atlas.member("power_of_two", true);
    if (const bool is_forced = old_.flag("algorithmSettings.forceWordAligned");
        !is_fixed && (is_forced || constraint == "WordAligned" || constraint == "MultipleOf4"))
      atlas.member("multiple_of", 4);
    if (old_.flag("algorithmSettings.forceSquared") && !is_fixed) atlas.member("square", true);
    if (!is_multipack()) atlas.member("max_pages", 1);
    const std::string algorithm = old_.text("algorithmSettings.algorithm");
    if (algorithm == "Grid") old_.warn("algorithmSettings.algorithm", "sprites are packed in no grid");
    // Untrimmed sprites in rows are how a tileset is made with TexturePacker.
    if (algorithm == "Basic" && old_.text("globalSpriteSettings.trimMode") == "None")
      old_.warn("algorithmSettings.algorithm",
                "sprites lie in other places, so a game must find them by the data file");
  }

  /// Whether the chosen export draws meshes. Of the two plug-ins that read .tpsheet files, only Unity's does.
  bool draws_meshes() const {
    return is_able(can::draw_meshes) && (exporter_->name != "tpsheet" || data_format_ == "unity-texture2d");
  }

  /// TexturePacker's tolerance is the area that a vertex must save, and is 200 by default.
  /// A rule limits the number of vertices instead, so the default tolerance becomes 16 vertices.
  void write_mesh(JsonWriter& atlas) {
    const int tolerance = old_.integer("globalSpriteSettings.tracerTolerance", 200, 0, 100'000);
    atlas.key("mesh").object().keep_order().member("vertices", std::clamp(3200 / std::max(tolerance, 1), 6, 64));
    if (old_.text("algorithmSettings.algorithm") == "Polygon") atlas.member("nest", true);
    atlas.end();
  }

  void write_pixels(JsonWriter& atlas) {
    const std::string sprite = "globalSpriteSettings.";
    const std::string trim = old_.text(sprite + "trimMode", "Trim");
    if (trim == "None") atlas.member("trim", false);
    if (trim == "CropKeepPos") atlas.member("trim", "crop");
    if (trim == "Crop") atlas.member("trim", "crop_flush");
    if (trim == "Polygon" && draws_meshes()) {
      write_mesh(atlas);
    } else if (trim != "None" && trim != "Trim" && !trim.starts_with("Crop")) {
      old_.warn(sprite + "trimMode", "sprites are trimmed to rectangles, since this export has no meshes");
    }
    if (const int margin = old_.integer(sprite + "trimMargin", 0, 0, 64); margin > 0 && trim != "None")
      atlas.member("trim_margin", margin);
    // TexturePacker's threshold is the lowest alpha that is kept. Ours is the highest alpha that is trimmed.
    if (const int threshold = old_.integer(sprite + "trimThreshold", 1, 0, 255); threshold > 1)
      atlas.member("trim_threshold", threshold - 1);
    if (const int extrude = old_.integer(sprite + "extrude", 0, 0, 64); extrude > 0) atlas.member("extrude", extrude);
    const std::string alpha = old_.text("alphaHandling");
    const bool was_bled = old_.flag("reduceBorderArtifacts");
    const bool is_premultiplied = old_.flag("premultiplyAlpha") || alpha == "PremultiplyAlpha";
    if (is_premultiplied) {
      if (is_able(can::premultiply)) atlas.member("premultiply", true);
      if (!is_able(can::premultiply))
        old_.warn(alpha == "PremultiplyAlpha" ? "alphaHandling" : "premultiplyAlpha",
                  "this export takes straight alpha");
    } else if (was_bled || alpha == "ReduceBorderArtifacts") {
      atlas.member("bleed", true);
    } else if (alpha == "KeepTransparentPixels" && old_.text("textureFormat") != "png8" && trim != "Polygon") {
      atlas.member("clear_pixels", "keep");
    }
    const std::string image = old_.text("textureFormat", "png");
    if (image == "webp" && is_able(can::load_webp)) {
      // In TexturePacker, a quality above 100 means lossless.
      const int quality = old_.integer("webpQualityLevel", 101, 0, 101);
      quality > 100 || is_premultiplied
          ? atlas.member("image", "webp")
          : atlas.key("image").object().keep_order().member("format", "webp").member("quality", quality).end();
    } else if (image == "png8") {
      const Words plain = {"NearestNeighbour", "Linear", "PngQuantLow"};
      atlas.key("image").object().keep_order().member("format", "png").member("colors", 256);
      if (std::ranges::count(plain, old_.text("ditherType", "NearestNeighbour")) == 0) atlas.member("dither", true);
      atlas.end().member("compression", "best");
    } else if (image != "png") {
      old_.warn("textureFormat", "the pages are PNG files");
    }
    if (old_.text("outputFormat", "RGBA8888") != "RGBA8888")
      old_.warn("outputFormat", "pages keep 8 bits of each channel");
  }

  /// Returns the text, such as "-hd.", with which old versions of TexturePacker mark the first scale's file names.
  /// Returns "" if the data file's name does not contain it.
  std::string main_extension() {
    std::string given = old_.text("mainExtension");
    return old_.has("autoSDSettings.0.scale") && !data_file_key().empty() &&
                   old_.text(data_file_key()).find(given) != std::string::npos
               ? given
               : "";
  }

  std::vector<AtlasScale> read_variants() {
    const double common = old_.number("globalSpriteSettings.scale", 1, 0.01, 16);
    const auto without_dot = [](std::string text) { return text.ends_with('.') ? text.erase(text.size() - 1) : text; };
    std::vector<AtlasScale> scales;
    if (!main_extension().empty()) scales.push_back({common, without_dot(main_extension())});
    const bool has_place =
        !scales.empty() || (!data_file_key().empty() &&
                            file_name(tidy_path(old_.text(data_file_key()))).find("{v}") != std::string_view::npos);
    for (size_t i = 0; old_.has(fmt::format("autoSDSettings.{}.scale", i)); ++i) {
      const std::string key = fmt::format("autoSDSettings.{}.", i);
      AtlasScale scale{std::clamp(scale_product(common, old_.number(key + "scale", 1, 0.01, 16)), 0.01, 16.0)};
      const std::string suffix = without_dot(old_.text(key + "extension"));
      old_.flag(key + "acceptFractionalValues");
      const bool is_free = std::ranges::count(scales, suffix, &AtlasScale::suffix) == 0;
      if (has_place && is_free && (suffix.empty() || suits_file_names(suffix))) scale.suffix = suffix;
      if (std::ranges::count(scales, scale.factor, &AtlasScale::factor) > 0) {
        old_.warn(key + "scale", "each scale is baked once; give this variant a rule of its own");
        continue;
      }
      if (!scales.empty() && !scale.suffix && old_.has(key + "extension"))
        old_.warn(key + "extension",
                  fmt::format("this scale has the first one's file names, in the folder {}x/", scale.factor));
      scales.push_back(scale);
    }
    if (scales.empty()) scales.push_back({common});
    if (scales.size() == 1 && scales.front().suffix == "") scales.front().suffix.reset();
    return scales;
  }

  void write_variants(JsonWriter& atlas) {
    const std::vector<AtlasScale> scales = read_variants();
    if (scales.size() == 1) old_.flag("forceIdenticalLayout");
    const std::string mode = old_.text("globalSpriteSettings.scaleMode", "Smooth");
    const bool is_scaled = scales.size() > 1 || scales.front().factor != 1;
    if ((is_scaled || has_own_scales_) && mode != "Smooth" && mode != "Fast")
      old_.warn("globalSpriteSettings.scaleMode", "the nearest pixel is taken");
    write_scales(scales, mode != "Smooth", atlas);
    if (has_own_scales_ && !is_scaled && !scales.front().suffix)
      atlas.member("filter", mode == "Smooth" ? "smooth" : "nearest");
  }

  /// Returns the output file name in the setting `key`, with our placeholders instead of TexturePacker's.
  /// Returns "" if the setting is empty.
  std::string output_name(const std::string& key) {
    if (old_.text(key).empty()) return "";
    std::string path = with_all_replaced(tidy_path(old_.text(key)), "{v}", "{suffix}");
    if (const std::string mark = main_extension(); !mark.empty())
      path = with_all_replaced(path, mark, mark.ends_with('.') ? "{suffix}." : "{suffix}");
    if (path.find("{n1}") != std::string::npos) old_.warn(key, "pages are numbered from 0");
    return with_page(std::string(file_name(path)), "{page}");
  }

  /// Returns the key of the setting that names the data file, or "" if none does. Older files use "dataFileName".
  std::string data_file_key() {
    for (const char* key : {"dataFileNames.data.name", "dataFileNames.json.name", "dataFileNames.jsonFile.name",
                            "dataFileNames.css.name", "dataFileName"}) {
      if (!old_.text(key).empty()) return key;
    }
    return "";
  }

  std::string data_file() { return output_name(data_file_key()); }

  void write_atlas(JsonWriter& atlas) {
    write_size(atlas);
    atlas.member("padding", old_.integer("shapePadding", 0, 0, 1024));
    if (const int border = old_.integer("borderPadding", 0, 0, 1024); border > 0) atlas.member("border", border);
    if (const int grid = old_.integer("algorithmSettings.polygon.alignToGrid", 1, 0, 1024); grid > 1)
      atlas.member("align", grid);
    // Basic and Grid never rotate sprites, whatever the setting says, so the game may not handle rotated ones.
    const std::string algorithm = old_.text("algorithmSettings.algorithm");
    if (old_.flag("allowRotation") && algorithm != "Basic" && algorithm != "Grid") {
      if (has_normals_ || !is_able(can::turn_clockwise | can::turn_anticlockwise)) {
        old_.warn("allowRotation", "no sprite is turned, which the game need not know");
      } else {
        is_able(can::turn_clockwise) ? atlas.member("rotate", true) : atlas.member("rotate", "anticlockwise");
      }
    }
    write_pixels(atlas);
    write_variants(atlas);
    std::string texture = output_name("textureFileName");
    // A compressed texture has two endings, as a.pvr.ccz does.
    if (const std::string ending = extension_of(texture); ending == ".ccz" || ending == ".gz")
      texture.resize(texture.size() - ending.size());
    std::string page(without_extension(texture.empty() ? data_file() : texture));
    if (!page.empty())
      atlas.member("page_name", !is_multipack() || page.find("{page}") != std::string::npos ? page : page + "-{page}");
  }

  void write_export(JsonWriter& options) {
    options.member("format", exporter_->name);
    const bool is_for_unity = data_format_ == "unity-texture2d";
    if (is_for_unity) options.member("engine", "unity");
    const Words with_one_file = {"phaser", "libgdx", "defold", "tpsheet"};
    const bool is_one_file = std::ranges::count(with_one_file, exporter_->name) > 0 && !is_for_unity;
    if (const std::string path = old_.text("textureSubPath"); !path.empty()) {
      if (is_able(can::find_pages_itself)) old_.warn("textureSubPath", "the pages lie beside their settings");
      if (!is_able(can::find_pages_itself)) options.member("image_path", path.ends_with('/') ? path : path + "/");
    }
    if (const std::string file = data_file(); !file.empty() && !export_for(data_format_).empty())
      options.member("file", is_one_file ? with_all_replaced(file, "{page}", "") : file);
    // Unreal's importer takes only the sheets of programs that it knows.
    if (data_format_ == "unreal-paper2d") options.member("app", "http://www.codeandweb.com/texturepacker");
    if (exporter_->name != "libgdx") return;
    options.member("indexes", data_format_ == "spine" ? "none" : "names").member("legacy", true);
    options.key("filter").list(
        std::vector{old_.text("libGdx.filtering.x", "Linear"), old_.text("libGdx.filtering.y", "Linear")});
  }

  const SettingsFile& file_;
  OldSettings old_;
  TpsLists tps_;
  TpsSources sources_;
  std::string data_format_;
  const Exporter* exporter_ = nullptr;
  bool has_normals_ = false;
  bool has_own_scales_ = false;
};

}  // namespace

void import_texturepacker(const SettingsFile& file, const RuleStarter& start, Diagnostics& diagnostics) {
  TpsImporter(file, diagnostics).write(start(""));
}

}  // namespace spritebake
