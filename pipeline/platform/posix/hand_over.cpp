#include "base/hand_over.hpp"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <vector>

#include "base/disk.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

/// With links resolved, so that a link on the PATH still leads to the installation.
std::string own_executable() {
  constexpr const char* link = "/proc/self/exe";
  std::string path(PATH_MAX, '\0');
  const ssize_t length = ::readlink(link, path.data(), path.size());
  if (length < 0) throw DiskError(link, "read", errno);
  path.resize(static_cast<size_t>(length));
  return path;
}

}  // namespace

void hand_over_to(const std::string& name, std::span<char* const> arguments) {
  std::string path = join_path(parent_of(own_executable()), name);
  std::vector<char*> words(arguments.begin(), arguments.end());
  words.front() = path.data();
  words.push_back(nullptr);
  ::execv(path.c_str(), words.data());
  if (errno != ENOENT) throw DiskError(path, "run this program", errno);
  throw Error({path}, "this command needs a program that is not installed", "scripts/build makes it beside spritebake");
}

}  // namespace spritebake
