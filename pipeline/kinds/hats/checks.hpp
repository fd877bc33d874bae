// Faults in a hat's pixels that the game accepts, though its maker hardly meant them.
#pragma once

#include "engine/kind.hpp"
#include "kinds/hats/hat_sheet.hpp"

namespace spritebake::hats {

/// A job with no images, whose notes become warnings at `file`.
WatchedJob pixel_checks(const HatSheet& hat, const std::string& file);

}  // namespace spritebake::hats
