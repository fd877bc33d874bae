// Android's nine-patches: images whose outer ring of pixels marks what stretches.
#pragma once

#include "atlas/sprite.hpp"
#include "base/text.hpp"

namespace spritebake {

struct NinePatch {
  Borders borders;
  std::optional<Borders> content;
};

inline bool has_nine_patch_name(std::string_view path) {
  if (path.size() <= 6 || path.substr(path.size() - 6, 3) != ".9.") return false;
  const std::string ending = to_lower(path.substr(path.size() - 3));
  return ending == "png" || ending == "psd" || ending == "psb" || ending == "ora" || ending == "kra";
}
/// Reads the marks in the image's one-pixel border.
/// Returns nullopt unless every border pixel is transparent, black or red, and at least one is a black mark.
std::optional<NinePatch> read_nine_patch(const Image& image);

}  // namespace spritebake
