// provenance.json: which program made an atlas, and from what. It holds nothing of the machine.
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
  /// Digests by label, and versions by program.
  Table inputs;
  Table versions;
  std::set<std::string> sidecars;
};

/// Throws an Error at the first mistake.
Provenance read_provenance(const Json& root);

/// The text is written in two steps, since the inputs are known before the pages are encoded.
JsonDraft draft_provenance(std::span<const Observation* const> inputs, const AtlasSettings& settings,
                           const Owner& owner, const std::set<std::string>& sidecars);
/// Gives one of the draft's inputs another digest.
void revise_provenance(JsonDraft& draft, const Observation& before, const Digest& now);
/// It repeats the manifest's table of files, so that a bake still knows what it wrote if one of the two is lost.
const std::string& finish_provenance(JsonDraft& draft, const Digest& manifest, const FileTable& files);

}  // namespace spritebake
