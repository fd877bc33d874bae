// What a successful bake saw and wrote. If all of it still holds, the next bake has nothing to do.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/hash.hpp"
#include "cache/cache.hpp"
#include "platform/disk.hpp"
#include "project/project.hpp"
#include "project/tracked_reader.hpp"

namespace spritebake {

struct AtlasSummary {
  uint64_t sprites = 0;
  uint64_t pages = 0;
  uint64_t page_bytes = 0;
  uint64_t loose_files = 0;
};

struct BakeRecord {
  /// `inputs` and `outputs` are each sorted by path.
  std::vector<Observation> inputs;
  std::vector<Observation> outputs;
  std::vector<Diagnostic> warnings;
  AtlasSummary summary;
  /// The atlases whose output is among the inputs.
  std::vector<std::string> atlases_read;
  /// The digests of the table's stored parts. The input numbers in the table's units are indices into `inputs`.
  std::vector<Digest> table;
};

std::optional<BakeRecord> load_record(Cache& cache);
void save_record(Cache& cache, const BakeRecord& record);

// Tracks the recipes that a bake has to render and the pages that it has to encode. Each is recorded as pending before
// its work starts. It counts as done once its result is in the cache under the same key, so work is never recorded as
// done without its result.

class PendingWork {
 public:
  /// Reads the work that an interrupted bake left pending. The cache's facts must already be loaded.
  explicit PendingWork(Cache& cache);

  /// Records work as pending. Returns how many of the keys an interrupted bake had already left pending.
  size_t begin(std::span<const Digest> keys);
  /// Clears the pending work. Call this when the bake ends, whether it succeeded or failed.
  void close();

 private:
  void save();

  Cache& cache_;
  std::unordered_set<Digest, DigestHash> inherited_;
  ByteWriter pending_;
  bool on_record_ = false;
};

}  // namespace spritebake
