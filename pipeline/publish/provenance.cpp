#include "publish/provenance.hpp"

#include <algorithm>
#include "base/json_writer.hpp"
#include "cache/cache.hpp"

namespace spritebake {

JsonDraft draft_provenance(std::span<const Observation* const> inputs, const AtlasSettings& settings,
                           const Owner& owner, const std::set<std::string>& sidecars) {
  constexpr size_t ample_per_input = 128;
  JsonWriter json;
  json.reserve(ample_per_input * inputs.size());
  json.object(JsonWriter::lines).key("files").gap().member("format", provenance_format);
  json.key("inputs").object(JsonWriter::lines);
  // The rule's label comes before most, and its path after. Given first, it spares the writer from sorting.
  std::vector<const Observation*> ordered(inputs.begin(), inputs.end());
  std::ranges::stable_partition(ordered, [](const Observation* input) { return input->source.label == "rule"; });
  for (const Observation* input : ordered) {
    if (input->type == Observation::Type::file && input->value != Digest{})
      json.member(composed(input->source.label), to_hex(input->value));
  }
  json.end().key("manifest").gap();
  if (!sidecars.empty()) json.key("sidecars").list(sidecars, JsonWriter::lines);
  json.key("versions").object();
  // A library that only some builds have is named only where it is used, so that they agree on every other atlas.
  for (const PageFormat& format : settings.formats) {
    if (const auto& [name, version] = format.encoder->library; !name.empty()) json.member(name, version);
  }
  for (const auto& [name, version] : versions()) json.member(name, version);
  write_owner(json.end(), owner);
  return JsonDraft(std::move(json));
}

void revise_provenance(JsonDraft& draft, const Observation& before, const Digest& now) {
  draft.revise(composed(before.source.label), to_hex(before.value), to_hex(now));
}

const std::string& finish_provenance(JsonDraft& draft, const Digest& manifest, const FileTable& files) {
  draft.fill(0, file_table_text(files));
  draft.fill(1, json_string(to_hex(manifest)));
  return draft.text();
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
