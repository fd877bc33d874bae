#include "image/webp_animation.hpp"

#include "base/error.hpp"
#include "image/webp.hpp"

namespace spritebake {
namespace {

/// "RIFF", a length and "WEBP". In a still lossless file, the one chunk of pixels follows.
constexpr size_t riff_header_bytes = 12;
constexpr int is_animated = 0x02;
constexpr int has_alpha = 0x10;
constexpr int without_blending = 0x02;

template <int Bytes>
std::string riff_number(int64_t value) {
  std::string bytes;
  for (int i = 0; i < Bytes; ++i) bytes += static_cast<char>(value >> (8 * i) & 0xFF);
  return bytes;
}

/// Every payload here has an even length, so none needs padding.
std::string riff_chunk(const char* tag, const std::string& payload) {
  assert(payload.size() % 2 == 0);
  return tag + riff_number<4>(std::ssize(payload)) + payload;
}

std::string riff_size(Size size) { return riff_number<3>(size.w - 1) + riff_number<3>(size.h - 1); }

}  // namespace

void check_webp_size(Size size) {
  if (size.w <= webp_side && size.h <= webp_side) return;
  throw Error({}, fmt::format("the picture is {}, and WebP allows {} pixels a side", to_string(size), webp_side),
              "draw it smaller");
}

WebpAnimation::WebpAnimation(Size size) : size_(size) { check_webp_size(size); }

void WebpAnimation::add(const Image& frame, int ms) {
  assert(frame.size() == size_);
  const std::string corner = riff_number<6>(0);
  const std::string pixels = encode_webp(frame, Compression::standard).substr(riff_header_bytes);
  frames_ +=
      riff_chunk("ANMF", corner + riff_size(size_) + riff_number<3>(ms) + riff_number<1>(without_blending) + pixels);
}

std::string WebpAnimation::file() const {
  const std::string header = riff_chunk("VP8X", riff_number<4>(is_animated | has_alpha) + riff_size(size_));
  const std::string clear_background_and_no_end = riff_chunk("ANIM", riff_number<6>(0));
  return riff_chunk("RIFF", "WEBP" + header + clear_background_and_no_end + frames_);
}

}  // namespace spritebake
