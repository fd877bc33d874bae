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
  /// Each is sorted by path.
  std::vector<Observation> inputs;
  std::vector<Observation> outputs;
  std::vector<Diagnostic> warnings;
  AtlasSummary summary;
  /// The atlases whose output is among the inputs.
  std::vector<std::string> atlases_read;
  /// The digests of the stored parts of the table, whose units number their inputs as these are.
  std::vector<Digest> table;
};

std::optional<BakeRecord> load_record(Cache& cache);
void save_record(Cache& cache, const BakeRecord& record);

// The recipes to render and the pages to encode that a bake has taken on. Each is recorded as pending before it starts,
// and is done once its result is in the cache under the same key, so that "done" is never on record without the result.

class PendingWork {
 public:
  /// Reads what an interrupted bake left. The cache's facts are loaded.
  explicit PendingWork(Cache& cache);

  /// Records work as pending. Returns how much of it an interrupted bake had left so.
  size_t begin(std::span<const Digest> keys);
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
