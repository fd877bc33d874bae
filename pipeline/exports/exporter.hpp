// An export says what the manifest says, in a game engine's own format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

struct ExportRequest {
  const std::string& atlas;
  /// Its `files` are empty.
  const Manifest& manifest;
  const AtlasSettings& settings;
  /// The object that names the format, or null if the rule gives only the word.
  const Json* options = nullptr;
};

struct ExportedFile {
  /// A path in the atlas's folder.
  std::string name;
  std::string bytes;
};

struct Exporter {
  std::string_view name;
  /// Throws an Error for what the engine cannot honour. One with no position is put at the rule's export.
  std::vector<ExportedFile> (*write)(const ExportRequest& request);
  /// The keys that its object may have, besides "format".
  Words keys;
};

std::span<const Exporter> all_exporters();

}  // namespace spritebake
