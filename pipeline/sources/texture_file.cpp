#include "sources/texture_file.hpp"

namespace spritebake {
namespace {

const Json* find_shared(const Json& rule, Sources& sources, std::string& path) {
  const Json* value = rule.find("definitions");
  if (value == nullptr || !value->is_string()) return value;
  const SourcePath file = sources.file(*value);
  path = file.path;
  return &sources.json(file);
}

}  // namespace

SharedDefinitions::SharedDefinitions(const Json& rule, Sources& sources)
    : definitions(find_shared(rule, sources, path), nullptr, sources.diagnostics()) {}

TextureFile::TextureFile(const Json& json, const formula::Definitions* shared, Diagnostics& diagnostics)
    : definitions_(json.find("let"), shared, diagnostics) {
  json.check_keys({"let", "color"}, diagnostics);
  color_ = formula::parse(json.at("color"));
}

}  // namespace spritebake
