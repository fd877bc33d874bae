#include "exports/exporter.hpp"
#include "exports/libgdx.hpp"
#include "exports/phaser.hpp"
#include "exports/pixi.hpp"

namespace spritebake {

std::span<const Exporter> all_exporters() {
  static const std::vector<Exporter> exporters = {
      {"libgdx", write_libgdx, {"animation_suffix", "filter"}},
      {"phaser", write_phaser, {}},
      {"pixi", write_pixi, {}},
  };
  return exporters;
}

}  // namespace spritebake
