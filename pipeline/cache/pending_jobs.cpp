#include "engine/ledger.hpp"

namespace spritebake {
namespace {

Digest ledger_key() { return hash_of("ledger"); }

}  // namespace

Ledger::Ledger(Cache& cache) : cache_(cache) {
  const std::string stored = cache.blob(ledger_key()).value_or("");
  on_record_ = !stored.empty();
  for (ByteReader in(stored); !in.done();) {
    const auto job = in.get<Digest>();
    if (!cache.fact(job) && inherited_.insert(job).second) pending_.put(job);
  }
}

size_t Ledger::begin(std::span<const Digest> jobs) {
  size_t resumed = 0;
  for (const Digest& job : jobs) {
    if (inherited_.contains(job)) {
      ++resumed;
    } else {
      pending_.put(job);
    }
  }
  if (resumed < jobs.size()) save();
  return resumed;
}

void Ledger::close() {
  pending_.clear();
  if (on_record_) save();
}

void Ledger::save() {
  cache_.commit_facts();
  cache_.put_blob(ledger_key(), pending_.bytes());
  on_record_ = !pending_.bytes().empty();
}

}  // namespace spritebake
