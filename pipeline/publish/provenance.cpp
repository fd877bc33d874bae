#include "publish/provenance.hpp"

#include <algorithm>
#include "base/json_writer.hpp"
#include "cache/cache.hpp"

namespace spritebake {

std::string write_inputs(std::span<const Observation> inputs) {
  constexpr size_t ample_per_input = 128;
  JsonWriter json(1);
  json.reserve(ample_per_input * inputs.size());
  json.object(JsonWriter::lines);
  // The labels "lock" and "rule" sort before most other labels, but their paths sort after most other paths.
  // Writing them first usually saves the JSON writer from sorting the keys.
  const auto rank_of = [](std::string_view label) { return label == "lock" ? 0 : label == "rule" ? 1 : 2; };
  for (int rank = 0; rank <= 2; ++rank) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto& [path, label] = inputs[i].source;
      if (inputs[i].type != Observation::Type::file || rank_of(label) != rank || inputs[i].value == Digest{}) continue;
      // A file that two keys of the rule name is listed once, under its first label.
      if (i > 0 && inputs[i - 1].source.path == path) continue;
      (is_ascii(label) ? json.key(label) : json.key(composed(label))).value(to_hex(inputs[i].value));
    }
  }
  return json.take();
}

std::string write_provenance(std::string_view inputs, const ProvenanceParts& parts) {
  constexpr size_t ample_per_file = 256;
  JsonWriter json;
  json.reserve(inputs.size() + ample_per_file * (parts.files.size() + 16));
  json.object(JsonWriter::lines).key("files").raw(file_table_text(parts.files)).member("format", provenance_format);
  json.key("inputs").raw(inputs).member("manifest", to_hex(parts.manifest));
  if (!parts.sidecars.empty()) json.key("sidecars").list(parts.sidecars, JsonWriter::lines);
  json.key("versions").object();
  // An optional library is listed only if this atlas uses it.
  // Builds with and without the library then write the same file for every other atlas.
  for (const PageFormat& format : parts.settings.formats) {
    if (const auto& [name, version] = format.encoder->library; !name.empty()) json.member(name, version);
  }
  for (const Observation& input : parts.inputs) {
    if (input.type == Observation::Type::program) json.member(input.source.path, input.source.label);
  }
  for (const auto& [name, version] : versions()) json.member(name, version);
  write_owner(json.end(), parts.owner);
  return json.take_file();
}

Provenance read_provenance(const Json& root) {
  check_format(root, provenance_format);
  Provenance provenance{read_digest(root.at("manifest"))};
  for (const Json& input : root.at("inputs").members()) provenance.inputs[input.key()] = input.string();
  for (const Json& program : root.at("versions").members()) provenance.versions[program.key()] = program.string();
  if (const Json* names = root.find("sidecars")) {
    for (const Json& name : names->items()) provenance.sidecars.insert(name.string());
  }
  return provenance;
}

}  // namespace spritebake
