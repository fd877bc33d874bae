#include "engine/pixel_store.hpp"

namespace spritebake {
namespace {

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
  while (bytes_ + cost > budget_) age_oldest();
  by_age_.push_back(key);
  bytes_ += cost;
}

}  // namespace spritebake
