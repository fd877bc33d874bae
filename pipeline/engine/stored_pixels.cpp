#include "engine/stored_pixels.hpp"

#include <zstd.h>

namespace spritebake {

void store_patches(Cache& cache, const Digest& key, std::span<const SharedPatch> patches) {
  ByteWriter plain;
  for (const SharedPatch& patch : patches) plain.put(patch->size, patch->box(), bytes_of(patch->pixels.pixels()));
  std::string packed(ZSTD_compressBound(plain.bytes().size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), plain.bytes().data(), plain.bytes().size(), 1);
  if (ZSTD_isError(size) == 0) cache.put_blob(hash_of("patches", key), std::string_view(packed).substr(0, size));
}

std::optional<std::vector<SharedPatch>> load_patches(Cache& cache, const Digest& key) {
  const std::optional<std::string> packed = cache.blob(hash_of("patches", key));
  if (!packed) return std::nullopt;
  std::string plain(ZSTD_getFrameContentSize(packed->data(), packed->size()), '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), packed->data(), packed->size()) != plain.size()) return std::nullopt;
  std::vector<SharedPatch> patches;
  for (ByteReader in(plain); !in.done();) {
    const auto size = in.get<Size>();
    const auto box = in.get<Rect>();
    Image pixels = Image::uninitialised(box.size());
    const std::string_view bytes = in.text();
    std::memcpy(pixels.pixels().data(), bytes.data(), bytes.size());
    patches.push_back(share({size, box.corner(), std::move(pixels)}));
  }
  return patches;
}

}  // namespace spritebake
