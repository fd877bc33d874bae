#include "project/rule_file.hpp"

#include "atlas/manifest.hpp"
#include "atlas/page_formats.hpp"
#include "base/limits.hpp"
#include "exports/exporter.hpp"
#include "project/project.hpp"
#include "project/variants.hpp"

namespace spritebake {
namespace {

constexpr int rule_format = 1;

const Kind& read_kind(const Json& rule, Kinds kinds) {
  Words names;
  for (const Kind* kind : kinds) names.push_back(kind->name);
  if (const Json* kind = rule.find("kind")) return *kinds[kind->choice(names)];
  rule.fail(R"(the key "kind" is missing)", suggest("", names));
}

/// `entry` is a format's name, or an object with its options.
void read_export(const Json& entry, Rule& rule, Diagnostics& diagnostics) {
  const std::span<const Exporter> exporters = all_exporters();
  Words formats;
  for (const Exporter& exporter : exporters) formats.push_back(exporter.name);
  formats.insert(formats.end(), rule.kind.exports.begin(), rule.kind.exports.end());
  const size_t index = (entry.is_object() ? entry.at("format") : entry).choice(formats);
  if (entry.is_object()) {
    Words keys = index < exporters.size() ? exporters[index].keys : Words();
    keys.emplace_back("format");
    if (index < exporters.size()) keys.insert(keys.end(), {"file", "pages", "image_path", "composer"});
    entry.check_keys(keys, diagnostics);
  }
  const bool is_template = formats[index] == "template";
  if (is_template && (!entry.is_object() || entry.find("template") == nullptr || entry.find("file") == nullptr)) {
    entry.fail(R"(this format needs a "template" and a "file")",
               R"(write {"format": "template", "template": "rules/atlas.h.mustache", "file": "atlas.h"})");
  }
  if (!is_template && rule.exports_to(formats[index])) entry.fail("this format is listed twice", "keep one");
  rule.exports.emplace(formats[index], &entry);
  if (index < exporters.size() && exporters[index].needs_bleed != nullptr &&
      exporters[index].needs_bleed(entry.is_object() ? &entry : nullptr))
    bleed_by_default(rule.json.find("atlas"), rule.atlas);
  // Aseprite trims only on request, so most readers of its format cannot undo trimming.
  // Trimming is therefore off by default for this export.
  const Json* atlas = rule.json.find("atlas");
  if (formats[index] == "aseprite" && (atlas == nullptr || atlas->find("trim") == nullptr)) rule.atlas.trim = Trim::off;
}

/// A pivot is given as fractions of the sprite's size.
/// It may lie outside the sprite, but its range is limited so that pixel coordinates are not mistaken for fractions.
Pivot read_pivot(const Json& value) {
  const char* remedy = "write shares of the size from the top left, not pixels: [0.5, 1] is the middle of the bottom";
  if (!value.is_array() || value.items().size() != 2) value.fail("a pivot is a list of two numbers", remedy);
  for (const Json& share : value.items()) {
    if (share.number() < -1 || share.number() > 2) share.fail("a pivot's numbers lie between -1 and 2", remedy);
  }
  return {value.items()[0].number(), value.items()[1].number()};
}

Borders read_borders(const Json& value) {
  const std::span<const Json> sides = value.one_or_many();
  if (value.is_array() && sides.size() != 4) {
    value.fail(in_quotes(value.key()) + " takes one number or four", "write [left, top, right, bottom]");
  }
  const auto side = [&](size_t i) { return sides[i % sides.size()].integer(0, limits::image_side); };
  return {side(0), side(1), side(2), side(3)};
}

Override read_override(const Json& entry, const AtlasSettings& atlas, Diagnostics& diagnostics) {
  entry.check_keys({"match", "pivot", "borders", "content", "trim", "frame_ms", "repeat", "color_key", "scale",
                    "lossless", "outline", "shadow", "boxes", "points", "vertices"},
                   diagnostics);
  Override result{Patterns(entry.at("match")), &entry};
  result.settings.effects = read_effects(entry, atlas, diagnostics);
  result.settings.marks = read_marks(entry, limits::image_side);
  if (const Json* value = entry.find("vertices")) {
    if (atlas.mesh_vertices == 0) value->fail("this atlas has no meshes", R"(add "mesh": true to "atlas")");
    result.settings.vertices = read_mesh_vertices(*value);
  }
  if (const Json* value = entry.find("pivot")) result.settings.pivot = read_pivot(*value);
  if (const Json* value = entry.find("borders")) result.settings.borders = read_borders(*value);
  if (const Json* value = entry.find("trim")) result.settings.trim = read_trim(*value);
  if (const Json* value = entry.find("lossless")) result.settings.lossless = value->boolean();
  if (const Json* value = entry.find("scale")) result.settings.scale = read_scale_factor(*value);
  if (const Json* value = entry.find("frame_ms")) result.frame_ms = read_frame_ms(*value);
  if (const Json* value = entry.find("content")) result.settings.content = read_borders(*value);
  if (const Json* value = entry.find("repeat")) result.repeat = value->integer(0, limits::repeat);
  if (const Json* value = entry.find("color_key"))
    result.color_key = make_swap_table({{read_color(*value), clear_pixel}}, Match::rgb);
  return result;
}

/// Puts the sprites that `settings` marks as lossless on separate pages, if any page format could change their pixels.
void separate_lossless(Rule& rule) {
  const auto entry =
      std::ranges::find_if(rule.settings, [](const Override& one) { return one.settings.lossless == true; });
  if (entry == rule.settings.end()) return;
  const std::vector<PageFormat>& formats = rule.atlas.formats;
  if (std::ranges::all_of(formats, [](const PageFormat& format) { return format.exact().is_lossy(); }))
    entry->entry->at("lossless")
        .fail("a block format cannot keep a sprite lossless",
              R"(list "png" in "image" too, or give these sprites a rule of their own)");
  rule.atlas.separates_lossless = std::ranges::any_of(
      formats, [](const PageFormat& format) { return format.is_lossy() && !format.exact().is_lossy(); });
}

}  // namespace

Rule parse_rule(const std::string& name, const Json& json, Kinds kinds, Diagnostics& diagnostics) {
  if (!json.is_object()) json.fail("a rule must be an object", R"(such as {"kind": "sprites", "source": "art_src"})");
  if (json.find("format") != nullptr) check_format(json, rule_format);
  Rule rule{name, json, read_kind(json, kinds)};
  Words keys = rule.kind.keys;
  keys.insert(keys.end(), {"kind", "atlas", "format", "export", "settings", "variants", "bake_variants", "team_keys",
                           "exclude", "rename", "rename_animations", "color_profiles"});
  json.check_keys(keys, diagnostics);
  if (const Json* atlas = json.find("atlas")) {
    diagnostics.attempt([&] { rule.atlas = read_atlas_settings(*atlas, diagnostics); });
  }
  if (const Json* list = json.find("export")) {
    for (const Json& entry : list->one_or_many()) diagnostics.attempt([&] { read_export(entry, rule, diagnostics); });
  }
  if (const Json* list = json.find("settings")) {
    diagnostics.attempt([&] {
      for (const Json& entry : list->items())
        diagnostics.attempt([&] { rule.settings.push_back(read_override(entry, rule.atlas, diagnostics)); });
    });
  }
  diagnostics.attempt([&] { separate_lossless(rule); });
  if (const Json* value = json.find("exclude")) diagnostics.attempt([&] { rule.exclude.emplace(*value); });
  if (const Json* value = json.find("color_profiles"))
    diagnostics.attempt([&] { rule.warns_of_color_profiles = value->choice({"warn", "ignore"}) == 0; });
  return rule;
}

Rule read_rule(const std::string& name, Kinds kinds, Sources& sources) {
  Rule rule = parse_rule(name, sources.json(rule_path(name)), kinds, sources.diagnostics());
  read_variants(rule, sources);
  rule.unusual_colors = sources.unusual_colors();
  return rule;
}

}  // namespace spritebake
