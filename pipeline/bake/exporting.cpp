#include "engine/exporting.hpp"

#include <algorithm>

namespace spritebake {

std::vector<ExportedFile> write_exports(const Rule& rule, const Manifest& manifest, Diagnostics& diagnostics) {
  std::vector<ExportedFile> files;
  for (const Exporter& exporter : all_exporters()) {
    if (!rule.exports_to(exporter.name)) continue;
    const Json& entry = *rule.exports.at(exporter.name);
    try {
      std::vector<ExportedFile> written =
          exporter.write({rule.name, manifest, rule.atlas, entry.is_object() ? &entry : nullptr});
      std::ranges::move(written, std::back_inserter(files));
    } catch (const Error& error) {
      diagnostics.add((error.diagnostic().position.file.empty() ? error.at(entry.position()) : error).diagnostic());
    }
  }
  return files;
}

}  // namespace spritebake
