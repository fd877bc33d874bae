// Sheets for hat makers, drawn from single images with no project.
#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "kinds/hats/format.hpp"

namespace spritebake::hats {

struct ImageFile {
  std::string path;
  Image pixels;
};

/// A static hat as an animated one that follows the bounce. Throws an Error if it is no static hat.
Image animate_hat(const ImageFile& hat, Diagnostics& warnings);

/// A background to draw a hat over. Throws an Error if the wearer has the wrong size.
Image draw_template(const Format& format, const std::optional<ImageFile>& wearer);

}  // namespace spritebake::hats
