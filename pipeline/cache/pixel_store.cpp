#include "cache/pixel_store.hpp"

#include <zstd.h>

#include <algorithm>

namespace spritebake {
namespace {

/// A reservation of fewer bytes than this is skipped, so that ordinary sprites take no lock.
constexpr uint64_t least_reservation = 8 << 20;

/// Counts this thread's nested reservations.
/// The outermost one covers the inner ones, because waiting for a second reservation could deadlock.
thread_local int reservation_depth = 0;

uint64_t cost_of(const Patch& patch) {
  constexpr uint64_t bookkeeping = 192;
  return patch.pixels.pixels().size_bytes() + bookkeeping;
}

}  // namespace

SharedPatch PixelStore::find(const Digest& key) {
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end()) return nullptr;
  found->second.asked_for = true;
  return found->second.pixels;
}

void PixelStore::age_oldest() {
  const Digest key = by_age_.front();
  by_age_.pop_front();
  Shard& shard = shard_of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto oldest = shard.entries.find(key);
  if (std::exchange(oldest->second.asked_for, false)) return by_age_.push_back(key);
  bytes_ -= cost_of(*oldest->second.pixels);
  shard.entries.erase(oldest);
}

void PixelStore::put(const Digest& key, SharedPatch pixels) {
  const uint64_t cost = cost_of(*pixels);
  if (cost > budget_) return;
  Shard& shard = shard_of(key);
  std::unique_lock shard_lock(shard.mutex);
  if (!shard.entries.try_emplace(key, Entry{std::move(pixels)}).second) return;
  shard_lock.unlock();

  const std::scoped_lock lock(age_mutex_);
  while (!by_age_.empty() && bytes_ + reserved_ + cost > budget_) age_oldest();
  by_age_.push_back(key);
  bytes_ += cost;
}

PixelStore::Reservation::Reservation(PixelStore& store, uint64_t bytes) : store_(store) {
  if (reservation_depth++ > 0 || bytes < least_reservation) return;
  std::unique_lock lock(store.age_mutex_);
  store.released_.wait(lock, [&] { return store.reserved_ == 0 || store.reserved_ + bytes <= store.budget_; });
  bytes_ = bytes;
  store.reserved_ += bytes;
  while (!store.by_age_.empty() && store.bytes_ + store.reserved_ > store.budget_) store.age_oldest();
}

PixelStore::Reservation::~Reservation() {
  --reservation_depth;
  if (bytes_ == 0) return;
  const std::scoped_lock lock(store_.age_mutex_);
  store_.reserved_ -= bytes_;
  store_.released_.notify_all();
}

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
  if (extent.offset < held_.size()) return held_.substr(static_cast<size_t>(extent.offset), extent.size);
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
  std::string plain(static_cast<size_t>(ZSTD_getFrameContentSize(packed->data(), packed->size())), '\0');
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
