#include "publish/patch_size.hpp"

#include <zstd.h>

#include <atomic>
#include <bit>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

/// Returns the size of the patch from `before` to `after`, computed as `zstd --patch-from` does.
size_t patch_size(std::string_view before, std::string_view after) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const ZSTD_bounds windows = ZSTD_cParam_getBounds(ZSTD_c_windowLog);
  const auto window = static_cast<int>(std::bit_width(uint64_t{before.size()} + after.size()));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, std::clamp(window, windows.lowerBound, windows.upperBound));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_refPrefix(context.get(), before.data(), before.size());
  // If the patch would be larger than the file, it overflows this buffer and compression fails.
  // The size of the whole file is then returned.
  std::string patch(after.size(), '\0');
  const size_t size = ZSTD_compress2(context.get(), patch.data(), patch.size(), after.data(), after.size());
  return ZSTD_isError(size) != 0 ? after.size() : size;
}

}  // namespace

uint64_t estimate_patch(const ShippedAtlas& before, const BakedAtlas& old_atlas, const ShippedAtlas& after,
                        const BakedAtlas& new_atlas, std::span<const std::string> files) {
  const std::vector<std::string> old_images = old_atlas.manifest.image_files();
  const std::vector<std::string> new_images = new_atlas.manifest.image_files();
  std::atomic<uint64_t> bytes = 0;
  parallel_for(files.size(), [&](size_t i) {
    const auto index = static_cast<size_t>(std::ranges::find(new_images, files[i]) - new_images.begin());
    const bool is_renamed =
        !old_atlas.files.contains(files[i]) && index < std::min(old_images.size(), new_images.size());
    const std::string& earlier = is_renamed ? old_images[index] : files[i];
    bytes += patch_size(old_atlas.files.contains(earlier) ? before.bytes(earlier) : "", after.bytes(files[i]));
  });
  return bytes;
}

}  // namespace spritebake
