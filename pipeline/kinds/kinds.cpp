#include "kinds/kinds.hpp"

namespace spritebake {

// Each is in the folder of its name.
using KindRow = const Kind&();
KindRow sprites_kind, pelts_kind, characters_kind, hats_kind, layers_kind, textures_kind;

Kinds all_kinds() {
  static const Kind* const kinds[] = {
      &sprites_kind(), &pelts_kind(), &characters_kind(), &hats_kind(), &layers_kind(), &textures_kind(),
  };
  return kinds;
}

}  // namespace spritebake
