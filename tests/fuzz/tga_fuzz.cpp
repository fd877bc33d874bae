// Seeds: tests/fixtures/images/*.tga
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget tga_target("tga", [](std::string_view input) { decode_or_refuse(input, ".tga"); });

}  // namespace spritebake
