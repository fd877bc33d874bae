#pragma once

#include <exception>

namespace spritebake::layers {

/// Thrown on meeting something whose mistake has its message already, so that what depends on it fails in silence.
struct Reported : std::exception {};

}  // namespace spritebake::layers
