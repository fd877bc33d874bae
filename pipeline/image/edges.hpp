// What a packer does to a sprite's pixels so that filtering on the graphics card shows no fringe.
#pragma once

#include <climits>

#include "image/image.hpp"

namespace spritebake {

/// A quarter turn.
Image turned_clockwise(const Image& image);
Image turned_anticlockwise(const Image& image);
/// With its rows in the opposite order.
Image upside_down(const Image& image);

/// With its edge pixels repeated outward, `width` times on each side. The image is not empty.
Image extruded(const Image& image, int width);

/// Gives each pixel of alpha 0 the mean colour of its neighbours that are nearer to a visible pixel. Alpha is kept.
/// It reaches `reach` pixels from the visible ones.
void bleed_colors(Image& image, int reach = INT_MAX);

/// (c * a + 127) / 255.
void premultiply_pixels(std::span<Rgba> pixels);
/// The way back, as nearly as eight bits allow.
Image with_straight_alpha(Image image);

}  // namespace spritebake
