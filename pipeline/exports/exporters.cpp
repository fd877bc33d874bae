#include "exports/exporter.hpp"

namespace spritebake {

std::span<const Exporter> all_exporters() {
  static const std::vector<Exporter> exporters = {};
  return exporters;
}

}  // namespace spritebake
