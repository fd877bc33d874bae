#include "publish/provenance.hpp"

#include "base/json_writer.hpp"
#include "cache/cache.hpp"

namespace spritebake {

JsonWriter draft_provenance(std::span<const Observation> inputs, const AtlasSettings& settings, const Owner& owner) {
  JsonWriter json;
  json.object(JsonWriter::lines).member("format", provenance_format).key("inputs").object(JsonWriter::lines);
  for (const Observation& input : inputs) {
    if (input.type == Observation::Type::file && input.value != Digest{})
      json.member(composed(input.source.label), to_hex(input.value));
  }
  json.end().key("versions").object();
  // A library that only some builds have is named only where it is used, so that they agree on every other atlas.
  for (const PageFormat& format : settings.formats) {
    if (const auto& [name, version] = format.encoder->library; !name.empty()) json.member(name, version);
  }
  for (const auto& [name, version] : versions()) json.member(name, version);
  write_owner(json.end(), owner);
  return json;
}

std::string finish_provenance(JsonWriter draft, const Digest& manifest, const FileTable& files) {
  write_file_table(draft, files);
  return draft.member("manifest", to_hex(manifest)).take_file();
}

Provenance read_provenance(const Json& root) {
  check_format(root, provenance_format);
  Provenance provenance{read_digest(root.at("manifest"))};
  for (const Json& input : root.at("inputs").members()) provenance.inputs[input.key()] = input.string();
  for (const Json& program : root.at("versions").members()) provenance.versions[program.key()] = program.string();
  return provenance;
}

}  // namespace spritebake
