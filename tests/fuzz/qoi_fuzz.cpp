// Seeds: tests/fixtures/images/*.qoi
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget qoi_target("qoi", [](std::string_view input) { decode_or_refuse(input, ".qoi"); });

}  // namespace spritebake
