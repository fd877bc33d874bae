// Seeds: tests/fixtures/images/*
#include "codecs/decoders.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

// What has no signature is tried as TGA.
const FuzzTarget image_target("image", [](std::string_view input) {
  const ImageDecoder* tga = decoder_for_name(".tga");
  constexpr size_t most_pixels = 1 << 20;  // larger ones only take longer
  if (declared_image_size(input, tga).area() > most_pixels) return;
  decode_image(input, tga);
  decode_movie(input, tga);
});

}  // namespace spritebake
