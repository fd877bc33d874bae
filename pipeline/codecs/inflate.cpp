#include "codecs/inflate.hpp"

#include <libdeflate.h>

#include <memory>

namespace spritebake {

std::optional<size_t> inflate_into(std::span<std::byte> out, std::string_view data, Wrapper wrapper) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const auto inflate = wrapper == Wrapper::zlib ? libdeflate_zlib_decompress : libdeflate_gzip_decompress;
  size_t size = 0;
  const libdeflate_result result = inflate(inflater.get(), data.data(), data.size(), out.data(), out.size(), &size);
  return result == LIBDEFLATE_SUCCESS ? std::optional(size) : std::nullopt;
}

}  // namespace spritebake
