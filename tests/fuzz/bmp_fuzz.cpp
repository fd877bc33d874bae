// Seeds: tests/fixtures/images/*.bmp
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget bmp_target("bmp", [](std::string_view input) { decode_or_refuse(input, ".bmp"); });

}  // namespace spritebake
