// All fuzz targets are in one program, and $SPRITEBAKE_FUZZ_TARGET names the one to run.
//
// The target NAME is the file NAME_fuzz.cpp. Its "Seeds:" line gives scripts/fuzz patterns in the baked and pinned
// sample.
#pragma once

#include <string_view>

#include "support/test_project.hpp"

namespace spritebake {

/// Registers a target. It may throw an Error, which is how bad input is refused; any other exception is a finding.
struct FuzzTarget {
  using Function = void (*)(std::string_view input);

  FuzzTarget(std::string_view name, Function function) noexcept;
};

/// Makes it a finding if `holds` is false.
void require(bool holds, std::string_view promise);

/// Bakes the atlas, and says if that succeeded. A failure must be explained and publish nothing; a success must publish
/// a manifest that we can read.
bool bake_or_refuse(TestProject& project, const std::string& name);

/// Decodes the input as a file with this ending. An image must have the size that its file declares.
void decode_or_refuse(std::string_view input, std::string_view ending);

}  // namespace spritebake
