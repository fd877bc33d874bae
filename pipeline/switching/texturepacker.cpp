// The rule that does what TexturePacker does with a .tps file.
#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/decoders.hpp"
#include "exports/exporter.hpp"
#include "project/patterns.hpp"
#include "switching/importers.hpp"
#include "switching/old_settings.hpp"

namespace spritebake {
namespace {

// A .tps file is XML in which each <key> is followed by its value. It is read into flat keys such as
// "algorithmSettings.forceSquared" and "autoSDSettings.0.scale".

class TpsReader {
 public:
  TpsReader(const TexturePackerFile& file, OldSettings& settings) : file_(file), settings_(settings) {
    for (size_t at = 0; (at = file.bytes.find('\n', at)) != std::string::npos;)
      line_starts_.push_back(static_cast<ptrdiff_t>(++at));
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(file.bytes.data(), file.bytes.size()); !result)
      throw Error(position(result.offset), fmt::format("this is no XML: {}", result.description()));
    const pugi::xml_node root = document.child("data").find_child_by_attribute("struct", "type", "Settings");
    if (root.empty()) throw Error({file.path}, "this file holds no settings of TexturePacker");
    read_members(root, "", 0);
  }

  /// The files that each entry "sprite.N" is for.
  std::vector<std::vector<std::string>> sprite_groups;
  /// The keys under which sheets list their files and folders.
  std::vector<std::string> file_lists;

 private:
  Position position(ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(line_starts_, offset);
    return {file_.path, static_cast<int>(line - line_starts_.begin()), static_cast<int>(offset - *(line - 1)) + 1};
  }

  void read_members(pugi::xml_node parent, const std::string& prefix, int depth) {
    std::vector<std::string> keys;
    for (const pugi::xml_node node : parent.children()) {
      if (std::string_view(node.name()) == "key") {
        keys.emplace_back(node.text().get());
      } else if (prefix == "individualSpriteSettings.") {
        read_value(node, fmt::format("sprite.{}", sprite_groups.size()), depth + 1);
        sprite_groups.push_back(std::exchange(keys, {}));
      } else if (!keys.empty()) {
        read_value(node, prefix + std::exchange(keys, {}).back(), depth + 1);
      }
    }
  }

  void read_value(pugi::xml_node node, const std::string& key, int depth) {
    constexpr int deepest = 16;
    const Position where = position(std::max<ptrdiff_t>(node.offset_debug(), 0));
    if (depth > deepest) throw Error(where, fmt::format("this is nested past the limit of {} levels", deepest));
    const std::string_view type = node.name();
    if (!node.child("key").empty()) return read_members(node, key + ".", depth);
    if (type != "array")
      return settings_.set(key, {type == "true" || type == "false" ? node.name() : node.text().get()}, where);
    if (key == "fileList" || (key.starts_with("fileLists.") && key.ends_with(".files"))) file_lists.push_back(key);
    std::vector<std::string> values;
    size_t index = 0;
    for (const pugi::xml_node item : node.children()) {
      if (item.child("key").empty()) {
        values.emplace_back(item.text().get());
      } else {
        read_value(item, fmt::format("{}.{}", key, index++), depth + 1);
      }
    }
    if (index == 0) settings_.set(key, std::move(values), where);
  }

  const TexturePackerFile& file_;
  OldSettings& settings_;
  std::vector<ptrdiff_t> line_starts_{0};
};

/// Whether a setting that is not carried over only tunes what we do not do, or has the value that does nothing.
bool is_harmless_in_tps(const std::string& key, const std::string& value) {
  const Words tuning = {"fileFormatVersion",
                        "texturePackerVersion",
                        "fileName",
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
      {"libgdx", {"libgdx", "spine"}}};
  for (const auto& [ours, theirs] : table) {
    if (std::ranges::count(theirs, data_format) > 0) return ours;
  }
  return {};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

class TpsImporter {
 public:
  TpsImporter(const TexturePackerFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics), old_(diagnostics), tps_(file, old_) {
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
    write_sources(rule);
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

  /// A listed folder gives the names below it, and a listed file its own name.
  void write_sources(JsonWriter& rule) {
    const bool keeps_folder_names = old_.flag("prependSmartFolderName");
    std::map<std::string, std::set<std::string>> folders;
    std::set<std::string> included;
    bool has_single_files = false;
    for (const std::string& list : tps_.file_lists) {
      if (list != tps_.file_lists.front()) old_.warn(list, "these files are packed with those of the first sheet");
      for (const std::string& typed : old_.list(list)) {
        const std::string path = tidy_path(typed);
        if (const std::optional<ArtSurvey> art = file_.survey(path)) {
          const std::string prefix = keeps_folder_names ? std::string(file_name(art->source)) + "/" : "";
          folders[prefix].insert(art->source);
          for (const std::string& image : art->images) {
            paths_[join_path(path, image)] = prefix + image;
            included.insert(pattern_for(split(prefix + image, '/').front()));
          }
        } else if (file_.read_start(path).empty()) {
          diagnostics_.warn({file_.path},
                            fmt::format("{} is listed and is not there, so it is left out", in_quotes(path)));
        } else {
          folders[""].insert(file_.source_for(parent_of(path)));
          included.insert(pattern_for(paths_[path] = file_name(path)));
          has_single_files = true;
        }
      }
    }
    if (folders.empty())
      throw Error({file_.path}, "this file lists no art that is there",
                  "keep it where it was, since its paths start from its folder");
    if (folders.size() == 1 && folders.contains("") && folders.at("").size() == 1) {
      rule.member("source", *folders.at("").begin());
    } else {
      rule.key("source").object(JsonWriter::lines);
      for (const auto& [prefix, sources] : folders) rule.key(prefix).list(sources);
      rule.end();
    }
    if (has_single_files) rule.key("include").list(included, JsonWriter::lines);
    std::vector<std::string> excluded;
    for (const std::string& ignored : old_.list("ignoreFileList")) {
      const auto known = paths_.find(tidy_path(ignored));
      excluded.push_back(known != paths_.end()       ? pattern_for(known->second)
                         : ignored.starts_with("*/") ? "*" + ignored
                                                     : ignored);
    }
    if (!excluded.empty()) rule.key("exclude").list(excluded);
  }

  void write_names(JsonWriter& rule) {
    if (!old_.flag("autodetectAnimations", true)) rule.member("animations", false);
    // Its other exporters pack the marks of NAME.9.png as art, and the game asks for that name.
    if (exporter_->name != "libgdx") rule.member("nine_patches", false);
    // The exporters of these formats drop the ending, whatever the setting.
    if (old_.flag("trimSpriteNames") || exporter_->name == "libgdx" || exporter_->name == "starling") return;
    rule.key("rename").object(JsonWriter::lines).keep_order();
    bool has_png = false;
    for (const auto& [path, name] : paths_) {
      has_png = has_png || name.ends_with(".png");
      const std::string plain = replaced(replaced(name, "{", "{{"), "}", "}}");
      if (!name.ends_with(".png")) rule.member(without_extension(plain), plain);
    }
    if (has_png) rule.member("{name}", "{name}.png");
    rule.end();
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

  /// The file gives the middle of a nine-slice, and a rule the margins around it.
  void write_margins(JsonWriter& entry, const char* name, const std::string& key, const std::string& path) {
    const Size size = declared_image_size(file_.read_start(path), decoder_for_name(path));
    const std::vector<double> middle = numbers(key, 4, "0,0,0,0");
    const auto whole = [](double length) { return std::max(static_cast<int>(length), 0); };
    entry.key(name).list({whole(middle[0]), whole(middle[1]), whole(size.w - middle[0] - middle[2]),
                          whole(size.h - middle[1] - middle[3])});
  }

  void write_settings(JsonWriter& rule) {
    bool is_open = false;
    const auto entry = [&]() -> JsonWriter& {
      if (!std::exchange(is_open, true)) rule.key("settings").array(JsonWriter::lines);
      return rule.object().keep_order().key("match");
    };
    const bool has_pivots = old_.flag("globalSpriteSettings.writePivotPoints");
    const std::vector<double> usual = numbers("globalSpriteSettings.defaultPivotPoint", 2, "0.5,0.5");
    if (has_pivots) entry().value("*").key("pivot").list(usual).end();
    for (size_t i = 0; i < tps_.sprite_groups.size(); ++i) {
      const std::string key = fmt::format("sprite.{}.", i);
      const std::vector<double> pivot = old_.has(key + "pivotPoint") ? numbers(key + "pivotPoint", 2, "") : usual;
      const bool is_sliced = old_.flag(key + "scale9Enabled");
      const bool has_content = old_.text(key + "scale9Paddings") != old_.text(key + "scale9Borders");
      if (old_.flag(key + "scale9FromFile") && exporter_->name != "libgdx")
        old_.warn(key + "scale9FromFile", R"(set "nine_patches" to true in the rule)");
      if (old_.number(key + "spriteScale", 1, 0, 1e6) != 1)
        old_.warn(key + "spriteScale", "all sprites have one scale");
      const bool has_pivot = has_pivots && pivot != usual;
      const bool is_near = std::ranges::min(pivot) >= -1 && std::ranges::max(pivot) <= 2;
      if (has_pivot && !is_near) old_.warn(key + "pivotPoint", "a pivot's numbers lie between -1 and 2");
      for (const std::string& typed : tps_.sprite_groups[i]) {
        const auto known = paths_.find(tidy_path(typed));
        if (known == paths_.end() || (!is_sliced && !(has_pivot && is_near))) continue;
        entry().value(pattern_for(known->second));
        if (has_pivot && is_near) rule.key("pivot").list(pivot);
        if (is_sliced) write_margins(rule, "borders", key + "scale9Borders", known->first);
        if (is_sliced && has_content) write_margins(rule, "content", key + "scale9Paddings", known->first);
        rule.end();
      }
    }
    if (is_open) rule.end();
  }

  void write_size(JsonWriter& atlas) {
    const auto side = [&](const std::string& axis) {
      const int most = old_.integer("maxTextureSize." + axis, 2048, -1, 1 << 20);
      const int fixed = old_.integer("fixedTextureSize." + axis, -1, -1, 1 << 20);
      if (fixed > 0)
        old_.warn("fixedTextureSize." + axis, "it is the largest size, and a page is cropped to its sprites");
      return fixed > 0  ? std::min(fixed, limits::image_side)
             : most > 0 ? std::min(most, limits::image_side)
                        : limits::image_side;
    };
    atlas.key("max_size").list({side("width"), side("height")});
    const std::string constraint = old_.text("algorithmSettings.sizeConstraints", "AnySize");
    if (constraint == "POT") atlas.member("power_of_two", true);
    if (const bool is_forced = old_.flag("algorithmSettings.forceWordAligned");
        is_forced || constraint == "WordAligned" || constraint == "MultipleOf4")
      atlas.member("multiple_of", 4);
    if (old_.flag("algorithmSettings.forceSquared")) atlas.member("square", true);
    const bool is_many = old_.flag("multiPack");
    if (old_.text("multiPackMode", "MultiPackOff") == "MultiPackOff" && !is_many) atlas.member("max_pages", 1);
    const std::string algorithm = old_.text("algorithmSettings.algorithm");
    if (algorithm == "Polygon" || algorithm == "Grid")
      old_.warn("algorithmSettings.algorithm", "sprites are packed as rectangles, in no grid");
  }

  void write_pixels(JsonWriter& atlas) {
    const std::string sprite = "globalSpriteSettings.";
    const std::string trim = old_.text(sprite + "trimMode", "Trim");
    if (trim == "None") atlas.member("trim", false);
    if (trim != "None" && trim != "Trim")
      old_.warn(sprite + "trimMode", "sprites are trimmed to rectangles, and keep their untrimmed size");
    if (const int margin = old_.integer(sprite + "trimMargin", 0, 0, 64); margin > 0 && trim != "None")
      atlas.member("trim_margin", margin);
    // There the threshold is the least alpha that stays.
    if (const int threshold = old_.integer(sprite + "trimThreshold", 1, 0, 255); threshold > 1)
      atlas.member("trim_threshold", threshold - 1);
    if (const int extrude = old_.integer(sprite + "extrude", 0, 0, 64); extrude > 0) atlas.member("extrude", extrude);
    const std::string alpha = old_.text("alphaHandling");
    const bool was_bled = old_.flag("reduceBorderArtifacts");
    if (old_.flag("premultiplyAlpha") || alpha == "PremultiplyAlpha") {
      if (is_able(can::premultiply)) atlas.member("premultiply", true);
      if (!is_able(can::premultiply))
        old_.warn(alpha == "PremultiplyAlpha" ? "alphaHandling" : "premultiplyAlpha",
                  "this export takes straight alpha");
    } else if (was_bled || alpha == "ReduceBorderArtifacts") {
      atlas.member("bleed", true);
    } else if (alpha == "KeepTransparentPixels") {
      atlas.member("clear_pixels", "keep");
    }
    const std::string image = old_.text("textureFormat", "png");
    if (image == "webp" && is_able(can::load_webp)) {
      atlas.member("image", "webp");
    } else if (image != "png" && image != "png8") {
      old_.warn("textureFormat", "the pages are PNG files");
    }
    if (old_.text("outputFormat", "RGBA8888") != "RGBA8888")
      old_.warn("outputFormat", "pages keep 8 bits of each channel");
  }

  void write_scales(JsonWriter& atlas) {
    const double common = old_.number("globalSpriteSettings.scale", 1, 0.01, 16);
    std::vector<double> scales;
    for (size_t i = 0; old_.has(fmt::format("autoSDSettings.{}.scale", i)); ++i) {
      const std::string key = fmt::format("autoSDSettings.{}.", i);
      const double scale = std::clamp(common * old_.number(key + "scale", 1, 0.01, 16), 0.01, 16.0);
      if (std::ranges::count(scales, scale) == 0) scales.push_back(scale);
      old_.flag(key + "acceptFractionalValues");
      if (i == 0) variant_name_ = old_.text(key + "extension");
      if (i > 0 && old_.has(key + "extension"))
        old_.warn(key + "extension",
                  fmt::format("this scale has the first one's file names, in the folder {}x/", scale));
    }
    if (scales.empty()) scales.push_back(common);
    const std::string mode = old_.text("globalSpriteSettings.scaleMode", "Smooth");
    if (scales == std::vector<double>{1}) return;
    if (mode != "Smooth" && mode != "Fast") old_.warn("globalSpriteSettings.scaleMode", "the nearest pixel is taken");
    atlas.key("scales").list(scales).member("filter", mode == "Smooth" ? "smooth" : "nearest");
  }

  /// The name of a file that TexturePacker wrote, with our placeholders. Empty if it is not set.
  std::string output_name(const std::string& key) {
    const std::string path = replaced(tidy_path(old_.text(key)), "{v}", variant_name_);
    if (path.find("{n1}") != std::string::npos) old_.warn(key, "pages are numbered from 0");
    return old_.text(key).empty()
               ? ""
               : replaced(replaced(replaced(std::string(file_name(path)), "{n}", "{page}"), "{n0}", "{page}"), "{n1}",
                          "{page}");
  }

  std::string data_file() {
    for (const char* kind : {"data", "json", "jsonFile", "css"}) {
      if (const std::string key = fmt::format("dataFileNames.{}.name", kind); old_.has(key)) return output_name(key);
    }
    return "";
  }

  void write_atlas(JsonWriter& atlas) {
    write_size(atlas);
    atlas.member("padding", old_.integer("shapePadding", 0, 0, 1024));
    if (const int border = old_.integer("borderPadding", 0, 0, 1024); border > 0) atlas.member("border", border);
    if (const int grid = old_.integer("algorithmSettings.polygon.alignToGrid", 1, 0, 1024); grid > 1)
      atlas.member("align", grid);
    if (old_.flag("allowRotation")) {
      if (has_normals_ || !is_able(can::turn_clockwise | can::turn_anticlockwise)) {
        old_.warn("allowRotation", "no sprite is turned, which the game need not know");
      } else {
        is_able(can::turn_clockwise) ? atlas.member("rotate", true) : atlas.member("rotate", "anticlockwise");
      }
    }
    write_pixels(atlas);
    write_scales(atlas);
    const std::string texture = output_name("textureFileName");
    std::string page(without_extension(texture.empty() ? data_file() : texture));
    const bool is_single = old_.text("multiPackMode", "MultiPackOff") == "MultiPackOff" && !old_.flag("multiPack");
    if (!page.empty())
      atlas.member("page_name", is_single || page.find("{page}") != std::string::npos ? page : page + "-{page}");
  }

  void write_export(JsonWriter& options) {
    options.member("format", exporter_->name);
    const bool is_one_file = exporter_->name == "phaser" || exporter_->name == "libgdx";
    if (const std::string file = data_file(); !file.empty() && !export_for(data_format_).empty())
      options.member("file", is_one_file ? replaced(file, "{page}", "") : file);
    // Unreal's importer takes only the sheets of programs that it knows.
    if (data_format_ == "unreal-paper2d") options.member("app", "http://www.codeandweb.com/texturepacker");
    if (exporter_->name != "libgdx") return;
    options.member("indexes", data_format_ == "spine" ? "none" : "names").member("legacy", true);
    options.key("filter").list(
        std::vector{old_.text("libGdx.filtering.x", "Linear"), old_.text("libGdx.filtering.y", "Linear")});
  }

  const TexturePackerFile& file_;
  Diagnostics& diagnostics_;
  OldSettings old_;
  TpsReader tps_;
  std::string data_format_;
  const Exporter* exporter_ = nullptr;
  bool has_normals_ = false;
  /// What "{v}" stands for at the first scale.
  std::string variant_name_;
  /// From each image's path as the file gives it, to its path as a rule's patterns see it.
  std::map<std::string, std::string> paths_;
};

}  // namespace

void import_texturepacker(const TexturePackerFile& file, JsonWriter& rule, Diagnostics& diagnostics) {
  TpsImporter(file, diagnostics).write(rule);
}

}  // namespace spritebake
