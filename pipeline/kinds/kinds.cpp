#include "kinds/kinds.hpp"

#include "kinds/characters/characters.hpp"
#include "kinds/hats/hats.hpp"
#include "kinds/layers/layers.hpp"
#include "kinds/pelts/pelts.hpp"
#include "kinds/sprites/sprites.hpp"
#include "kinds/textures/textures.hpp"

namespace spritebake {

Kinds all_kinds() {
  static const Kind* const kinds[] = {
      &sprites_kind(), &pelts_kind(), &characters_kind(), &hats_kind(), &layers_kind(), &textures_kind(),
  };
  return kinds;
}

}  // namespace spritebake
