#include "engine/version.hpp"

#include "image/deflate.hpp"
#include "image/png_reader.hpp"
#include "image/webp.hpp"

namespace spritebake {

std::vector<std::pair<std::string, std::string>> versions() {
  return {{"spritebake", program_version()},
          {"libdeflate", libdeflate_version()},
          {"libwebp", libwebp_version()},
          {"lodepng", lodepng_version()}};
}

const Digest& build_digest() {
  static const Digest digest = [] {
    ByteWriter all;
    all.put(source_digest());
    for (const auto& [name, version] : versions()) all.put(version);
    return hash_bytes(all.bytes());
  }();
  return digest;
}

}  // namespace spritebake
