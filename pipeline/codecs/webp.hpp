// WebP files, through libwebp.
#pragma once

#include <string>
#include <string_view>

#include "codecs/decoders.hpp"
#include "codecs/encoders.hpp"
#include "image/image.hpp"

namespace spritebake {

/// The longest side that the format allows.
constexpr int webp_side = 16383;

/// Without `quality` or `near_lossless`, every pixel is kept exactly, including the colour of transparent pixels.
/// Lossy WebP, which `quality` selects, still keeps alpha exact.
/// Throws an Error, with no position, if a side is longer than `webp_side`.
std::string encode_webp(const Image& image, const EncodeOptions& how);

// The functions for the decoder table. They read both lossless and lossy files.
Size webp_size(std::string_view file);
Image decode_webp(std::string_view file);
Movie decode_webp_movie(std::string_view file, const FrameSink& sink);

std::string libwebp_version();

// Animated lossless WebP files, in the extended RIFF container.

/// An animation. Each frame is encoded as it is added, and replaces the whole canvas.
class WebpAnimation {
 public:
  /// Throws an Error, with no position, if the format cannot hold frames of this size.
  explicit WebpAnimation(Size size);

  /// The frame has the animation's size, and lasts less than 2^24 milliseconds.
  void add(const Image& frame, int ms);
  /// Returns the file, which needs at least one frame. It plays `repeat` times, or for ever if that is 0.
  std::string file(int repeat) const;

 private:
  Size size_;
  std::string frames_;
};

/// Throws an Error, with no position, if a picture of this size cannot be a WebP file.
void check_webp_size(Size size);

}  // namespace spritebake
