#include "switching/rule_parts.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "documents/document.hpp"

namespace spritebake {

void write_source(const PrefixedSources& sources, JsonWriter& rule) {
  if (sources.size() > 1 || !sources.contains("")) {
    rule.key("source").object(JsonWriter::lines);
    for (const auto& [prefix, paths] : sources) rule.key(prefix).list(paths, JsonWriter::lines);
    rule.end();
  } else if (const std::set<std::string>& paths = sources.at("");
             paths.size() == 1 && reader_for_name(*paths.begin()) == nullptr) {
    rule.member("source", *paths.begin());
  } else {
    rule.key("source").list(paths, JsonWriter::lines);
  }
}

void write_include(std::span<const std::string> files, bool (*is_packed)(const std::string& file), JsonWriter& rule) {
  const auto is_other_art = [&](const std::string& file) {
    return !is_packed(file) && (reader_for_name(file) != nullptr || decoder_for_name(file) != nullptr);
  };
  if (std::ranges::none_of(files, is_other_art)) return;
  std::set<std::string> patterns;
  for (const std::string& file : files) {
    if (is_packed(file)) patterns.insert("*" + extension_of(file));
  }
  rule.key("include").list(patterns);
}

void write_scales(std::span<const AtlasScale> scales, bool is_nearest, JsonWriter& atlas) {
  if (scales.empty() || (scales.size() == 1 && scales.front().factor == 1 && !scales.front().suffix)) return;
  atlas.key("scales").array();
  for (const AtlasScale& scale : scales) {
    scale.suffix ? atlas.object().member("scale", scale.factor).member("suffix", *scale.suffix).end()
                 : atlas.value(scale.factor);
  }
  atlas.end().member("filter", is_nearest ? "nearest" : "smooth");
}

std::string with_doubled_braces(std::string_view text) {
  std::string plain;
  for (const char c : text) plain.append(c == '{' || c == '}' ? 2 : 1, c);
  return plain;
}

void warn_of_lost_art(const SettingsFile& file, const std::string& path, Diagnostics& diagnostics) {
  diagnostics.warn({file.path}, fmt::format("{} is listed and is {}, so it is left out", in_quotes(path),
                                            file.exists(path) ? "of a type that is not read" : "not there"));
}

Error no_art_error(const SettingsFile& file) {
  return {{file.path},
          "this file lists no art that is there",
          "keep it where it was, since its paths start from its folder"};
}

}  // namespace spritebake
