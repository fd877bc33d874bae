#include "exports/cpp.hpp"
#include "exports/exporter.hpp"
#include "exports/godot.hpp"
#include "exports/libgdx.hpp"
#include "exports/love.hpp"
#include "exports/phaser.hpp"
#include "exports/pixi.hpp"

namespace spritebake {

std::span<const Exporter> all_exporters() {
  static const std::vector<Exporter> exporters = {
      {"cpp", write_cpp, {}},   {"godot", write_godot, {}},   {"libgdx", write_libgdx, {"animation_suffix", "filter"}},
      {"love", write_love, {}}, {"phaser", write_phaser, {}}, {"pixi", write_pixi, {}},
  };
  return exporters;
}

}  // namespace spritebake
