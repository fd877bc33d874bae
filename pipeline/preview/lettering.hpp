// Capitals of 3 by 5 pixels, for labels.
#pragma once

#include "image/image.hpp"

namespace spritebake {

/// With the space after a letter and below it.
constexpr Size letter_size{4, 6};

/// A byte that has no letter is drawn as "?". What falls outside the image is left out.
void draw_text(Image& image, std::string_view text, Point corner, Rgba color);

}  // namespace spritebake
