// The jobs that a bake has taken on. A job is recorded as pending before it starts, and is done once its result is in
// the cache under the same key, so that "done" can never be on record without the result.
#pragma once

#include <span>
#include <unordered_set>

#include "engine/cache.hpp"

namespace spritebake {

class Ledger {
 public:
  /// Reads what an interrupted bake left. The cache's facts are loaded.
  explicit Ledger(Cache& cache);

  /// Records jobs as pending. Returns how many of them an interrupted bake had left so.
  size_t begin(std::span<const Digest> jobs);
  /// The bake has ended, well or badly: nothing is left to resume.
  void close();

 private:
  void save();

  Cache& cache_;
  std::unordered_set<Digest, DigestHash> inherited_;
  ByteWriter pending_;
  bool on_record_ = false;
};

}  // namespace spritebake
