// provenance.json records which program made an atlas, and from which inputs. It holds nothing specific to the machine.
#pragma once

#include <map>
#include <span>
#include <string>

#include "atlas/manifest.hpp"
#include "cache/record.hpp"
#include "publish/ownership.hpp"

namespace spritebake {

constexpr const char* provenance_name = "provenance.json";
constexpr int provenance_format = 1;

struct Provenance {
  using Table = std::map<std::string, std::string>;

  Digest manifest;
  /// `inputs` maps each label to a digest, and `versions` maps each program to its version.
  Table inputs;
  Table versions;
  std::set<std::string> sidecars;
};

/// Throws an Error at the first mistake.
Provenance read_provenance(const Json& root);

/// Returns the JSON text of "inputs", which is known before the pages are encoded. The observations must be sorted.
std::string write_inputs(std::span<const Observation> inputs);

/// The contents of provenance.json other than "inputs".
struct ProvenanceParts {
  const AtlasSettings& settings;
  const Owner& owner;
  Digest manifest;
  /// The manifest's table is repeated, so that a bake still knows what it wrote if one of the two files is lost.
  const FileTable& files;
  const std::set<std::string>& sidecars;
  /// Used only to list the versions of the external programs among the inputs.
  std::span<const Observation> inputs;
};

std::string write_provenance(std::string_view inputs, const ProvenanceParts& parts);

}  // namespace spritebake
