#include "project/rule_file.hpp"

#include "atlas/manifest.hpp"
#include "atlas/page_formats.hpp"
#include "exports/exporter.hpp"
#include "project/project.hpp"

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
    if (index < exporters.size()) keys.insert(keys.end(), {"file", "pages"});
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
}

}  // namespace

Rule parse_rule(const std::string& name, const Json& json, Kinds kinds, Diagnostics& diagnostics) {
  if (!json.is_object()) json.fail("a rule must be an object", R"(such as {"kind": "sprites", "source": "art_src"})");
  if (json.find("format") != nullptr) check_format(json, rule_format);
  Rule rule{name, json, read_kind(json, kinds)};
  Words keys = rule.kind.keys;
  keys.insert(keys.end(), {"kind", "atlas", "format", "export", "settings", "variants", "team_keys", "exclude",
                           "rename", "rename_animations", "color_profiles"});
  json.check_keys(keys, diagnostics);
  if (const Json* atlas = json.find("atlas")) {
    diagnostics.attempt([&] { rule.atlas = read_atlas_settings(*atlas, diagnostics); });
  }
  if (const Json* list = json.find("export")) {
    for (const Json& entry : list->one_or_many()) diagnostics.attempt([&] { read_export(entry, rule, diagnostics); });
  }
  return rule;
}

Rule read_rule(const std::string& name, Kinds kinds, Sources& sources) {
  return parse_rule(name, sources.json(rule_path(name)), kinds, sources.diagnostics());
}

}  // namespace spritebake
