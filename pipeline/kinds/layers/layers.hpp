// The kind `layers`: recipes that stack images, cells and colours, drawn for every value of the user's own axes.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& layers_kind();

}  // namespace spritebake
