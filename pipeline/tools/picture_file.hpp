// Writing one picture to a path that the user gave, which may name a file that is theirs.
#pragma once

#include <string>
#include "base/disk.hpp"

namespace spritebake {

/// `bytes` is a PNG or WebP file, which is signed so that a later call knows it. Unless `force` is set, a file that
/// spritebake did not draw is an Error and stays as it is.
void write_picture(Disk& disk, const std::string& path, std::string bytes, bool force);

}  // namespace spritebake
