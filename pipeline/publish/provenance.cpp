#include "engine/provenance.hpp"

#include "base/json_text.hpp"
#include "engine/version.hpp"

namespace spritebake {

std::string write_input_table(std::span<const Observation> inputs) {
  JsonMembers digests;
  for (const Observation& input : inputs) {
    if (input.type == Observation::Type::file)
      digests.emplace_back(input.source.label, json_string(to_hex(input.value)));
  }
  return json_object_lines(std::move(digests), 1);
}

std::string write_provenance(std::string input_table, const Digest& manifest, const FileTable& files,
                             std::string owner) {
  JsonMembers programs;
  for (const auto& [name, version] : versions()) programs.emplace_back(name, json_string(version));
  JsonMembers root;
  root.emplace_back("files", write_file_table(files));
  root.emplace_back("format", std::to_string(provenance_format));
  root.emplace_back("inputs", std::move(input_table));
  root.emplace_back("manifest", json_string(to_hex(manifest)));
  root.emplace_back("versions", json_object(std::move(programs)));
  root.emplace_back("written_for", std::move(owner));
  return json_object_lines(std::move(root), 0) + "\n";
}

Provenance read_provenance(const Json& root) {
  check_format(root, provenance_format);
  Provenance provenance{read_digest(root.at("manifest"))};
  for (const Json& input : root.at("inputs").members()) provenance.inputs[input.key()] = input.string();
  for (const Json& program : root.at("versions").members()) provenance.versions[program.key()] = program.string();
  return provenance;
}

}  // namespace spritebake
