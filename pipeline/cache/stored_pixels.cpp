#include "engine/stored_pixels.hpp"

#include <zstd.h>

namespace spritebake {

constexpr size_t most_bytes_held = 8 << 20;

void StoredPixels::put_aside(const Digest& key, std::string_view packed) {
  const std::scoped_lock lock(mutex_);
  Diagnostics().attempt([&] {
    if (!scratch_ && held_.size() + packed.size() <= most_bytes_held) {
      held_ += packed;
    } else {
      if (!scratch_) scratch_ = disk_.open_scratch();
      scratch_->write(size_ - held_.size(), packed);
    }
    aside_[key] = {size_, packed.size()};
    size_ += packed.size();
  });
}

std::optional<std::string> StoredPixels::find_aside(const Digest& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = aside_.find(key);
  if (found == aside_.end()) return std::nullopt;
  const Extent extent = found->second;
  if (extent.offset < held_.size()) return held_.substr(extent.offset, extent.size);
  std::string packed(extent.size, '\0');
  size_t count = 0;
  Diagnostics().attempt([&] { count = scratch_->read(extent.offset - held_.size(), packed); });
  return count == packed.size() ? std::optional(std::move(packed)) : std::nullopt;
}

void StoredPixels::put(const Digest& key, std::span<const SharedPatch> patches) {
  ByteWriter plain;
  for (const SharedPatch& patch : patches) plain.put(patch->size, patch->box(), bytes_of(patch->pixels.pixels()));
  std::string packed(ZSTD_compressBound(plain.bytes().size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), plain.bytes().data(), plain.bytes().size(), 1);
  if (ZSTD_isError(size) != 0) return;
  packed.resize(size);
  if (cache_ != nullptr && cache_->is_writable()) {
    cache_->put_blob(hash_of("patches", key), packed);
  } else {
    put_aside(key, packed);
  }
}

std::optional<std::vector<SharedPatch>> StoredPixels::find(const Digest& key) {
  std::optional<std::string> packed = find_aside(key);
  if (!packed && cache_ != nullptr) packed = cache_->blob(hash_of("patches", key));
  if (!packed) return std::nullopt;
  std::string plain(ZSTD_getFrameContentSize(packed->data(), packed->size()), '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), packed->data(), packed->size()) != plain.size()) return std::nullopt;
  std::vector<SharedPatch> patches;
  for (ByteReader in(plain); !in.done();) {
    const auto size = in.get<Size>();
    const auto box = in.get<Rect>();
    Image pixels = Image::uninitialised(box.size());
    const std::string_view bytes = in.text();
    bytes.copy(reinterpret_cast<char*>(pixels.pixels().data()), bytes.size());
    patches.push_back(share({size, box.corner(), std::move(pixels)}));
  }
  return patches;
}

}  // namespace spritebake
