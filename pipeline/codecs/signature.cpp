#include "image/signature.hpp"
#include <cstdint>
#include "image/png_format.hpp"

namespace spritebake {
namespace {

using namespace std::string_view_literals;

/// A length of 0, the type and its checksum. The type's last capital tells editors not to copy the chunk.
constexpr std::string_view png_mark = "\0\0\0\0sbKE\x06\xA6\xEC\xF1"sv;
constexpr size_t png_end_bytes = 12;
/// The type and a length of 0.
constexpr std::string_view webp_mark = "SBKE\0\0\0\0"sv;

}  // namespace

std::string with_signature(std::string file) {
  if (file.starts_with(png_signature)) return file.insert(file.size() - png_end_bytes, png_mark);
  file += webp_mark;
  const auto riff_size = static_cast<uint32_t>(file.size() - 8);
  for (size_t i = 0; i < 4; ++i) file[4 + i] = static_cast<char>(riff_size >> (8 * i));
  return file;
}

bool has_signature(std::string_view file) {
  if (!file.starts_with(png_signature)) return file.starts_with("RIFF") && file.ends_with(webp_mark);
  return file.size() > png_end_bytes && file.substr(0, file.size() - png_end_bytes).ends_with(png_mark);
}

}  // namespace spritebake
