// Files' dates and absolute names, as build systems see them. A bake's output depends on neither, so they bypass Disk.
#pragma once

#include <cstdint>
#include <string>

namespace spritebake {

/// A date, in nanoseconds since 1970, later than or equal to that of every file saved before the call, and earlier
/// than that of every file saved after it. Takes up to one tick of the kernel's clock.
int64_t dividing_date_ns();

/// Sets the time of the file's last modification. Throws a DiskError.
void set_file_date(const std::string& path, int64_t date_ns);

/// The path from the root, with no "." or ".." in it. Links are kept, except those that a ".." leads back out of.
std::string absolute_path(const std::string& path);

}  // namespace spritebake
