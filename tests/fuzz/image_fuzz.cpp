// Seeds: tests/fixtures/images/*
#include "codecs/color_profile.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget image_target("image", [](std::string_view input) {
  require(Diagnostics().attempt([&] { unusual_colors(input); }), "looking for a colour profile never fails");
  decode_or_refuse(input, ".png");
});

}  // namespace spritebake
