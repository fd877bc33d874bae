#include "engine/report.hpp"

#include <algorithm>

namespace spritebake {

size_t AtlasReport::files_removed() const {
  const auto is_removal = [](const FileChange& change) { return change.cause == FileChange::Cause::unwanted; };
  return static_cast<size_t>(std::count_if(changes.begin(), changes.end(), is_removal));
}

}  // namespace spritebake
