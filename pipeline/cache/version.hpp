#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/hash.hpp"

namespace spritebake {

/// Both are written by cmake/build_digest.cmake.
const char* program_version();
const char* source_digest();

/// The program and the codecs, each with its version: all that the bytes of an output depend on besides the inputs.
std::vector<std::pair<std::string, std::string>> versions();

/// Of the code and the codecs. A cache entry from any other build is a miss, so there is no constant to remember to
/// raise.
const Digest& build_digest();

}  // namespace spritebake
