// provenance.json: which program made an atlas, and from what. It holds nothing of the machine.
#pragma once

#include <map>
#include <span>
#include <string>

#include "atlas/manifest.hpp"
#include "engine/record.hpp"

namespace spritebake {

constexpr const char* provenance_name = "provenance.json";
constexpr int provenance_format = 1;

struct Provenance {
  using Table = std::map<std::string, std::string>;

  Digest manifest;
  /// Digests by label, and versions by program.
  Table inputs;
  Table versions;
};

/// Throws an Error at the first mistake.
Provenance read_provenance(const Json& root);

std::string write_input_table(std::span<const Observation> inputs);
/// It repeats the manifest's table of files, so that a bake still knows what it wrote if one of the two is lost.
/// `owner` is the JSON text of "written_for".
std::string write_provenance(std::string input_table, const Digest& manifest, const FileTable& files,
                             std::string owner);

}  // namespace spritebake
