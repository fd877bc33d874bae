// Brings a plan up to date after image files were repainted, without describing or packing the atlas again.
#pragma once

#include "bake/plan.hpp"

namespace spritebake {

/// `changed` numbers those of the `inputs` that no longer hold, and the workspace's reader has resumed from `inputs`.
/// Returns false if anything but pixels may differ now, such as a sprite's box or which sprites are equal. The plan and
/// the workspace are then of no more use, as after an exception.
bool repaint(AtlasPlan& plan, std::span<const Observation> inputs, std::span<const size_t> changed, Workspace& work);

}  // namespace spritebake
