// The kind `sprites`: a folder of images, each named by its path.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& sprites_kind();

}  // namespace spritebake
