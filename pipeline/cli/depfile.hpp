// The text of a depfile, in the part of make's syntax that Ninja, make and CMake all read alike.
//
// One rule gives the target all its dependencies. Each of them then has an empty rule, without which make stops when
// one is deleted.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace spritebake {

/// The first character of the path that one of those programs would misread however it is escaped, or "" if none.
std::string_view depfile_obstacle(std::string_view path);

/// No path has an obstacle.
std::string depfile_text(std::string_view target, const std::set<std::string>& dependencies);

/// Whether a file that starts with these bytes is empty or came from `depfile_text`.
bool is_our_depfile(std::string_view start);

}  // namespace spritebake
