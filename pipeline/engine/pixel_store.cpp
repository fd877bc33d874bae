#include "engine/pixel_store.hpp"

#include <mutex>

namespace spritebake {
namespace {

uint64_t cost_of(const Patch& patch) {
  constexpr uint64_t bookkeeping = 192;
  return patch.pixels.pixels().size_bytes() + bookkeeping;
}

}  // namespace

SharedPatch PixelStore::find(const Digest& key) const {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  found->second.asked_for.store(true, std::memory_order_relaxed);
  return found->second.pixels;
}

void PixelStore::put(const Digest& key, SharedPatch pixels) {
  const uint64_t cost = cost_of(*pixels);
  const std::scoped_lock lock(mutex_);
  if (cost > budget_ || entries_.contains(key)) return;
  while (bytes_ + cost > budget_) {
    const auto oldest = entries_.find(by_age_.front());
    by_age_.pop_front();
    if (oldest->second.asked_for.exchange(false)) {
      by_age_.push_back(oldest->first);
    } else {
      bytes_ -= cost_of(*oldest->second.pixels);
      entries_.erase(oldest);
    }
  }
  entries_[key].pixels = std::move(pixels);
  by_age_.push_back(key);
  bytes_ += cost;
}

}  // namespace spritebake
