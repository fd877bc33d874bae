#pragma once

#include "support/test_project.hpp"

namespace spritebake {

/// The sample cut down to bake in milliseconds. Its folders, groups and colours keep their names, so that the sample's
/// files are valid seeds: a few tiny props, and the cats with one pixel to a cell.
TestProject small_project();

}  // namespace spritebake
