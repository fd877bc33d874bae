#include "engine/pixel_store.hpp"

namespace spritebake {
namespace {

/// Smaller work reserves nothing, so ordinary sprites take no lock.
constexpr uint64_t least_reservation = 8 << 20;

/// Work inside other work is covered by the outer reservation. Waiting for a second one could deadlock.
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

}  // namespace spritebake
