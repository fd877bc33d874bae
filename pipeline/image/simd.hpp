// Which instruction set the kernels use. Every choice gives the same bytes; tests and the benchmark try each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

/// Highway's names for the targets that this build has and this processor runs, best first.
std::vector<std::string> simd_targets();

/// Makes the kernels use one of `simd_targets()`, or the best again if `name` is empty. Any other name is an Error.
void use_simd_target(std::string_view name);

}  // namespace spritebake
