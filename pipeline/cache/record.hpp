// What a successful bake saw and wrote. If all of it still holds, the next bake has nothing to do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/disk.hpp"
#include "base/hash.hpp"
#include "engine/source_path.hpp"

namespace spritebake {

class Cache;

struct Observation {
  enum class Type : uint8_t {
    file,     ///< was read: `digest` is of its bytes
    listing,  ///< was listed: `digest` is of its entries' names and kinds
    probe,    ///< was looked for: only `stat.kind` matters
  };

  Type type = Type::file;
  /// For an output, the path is from the atlas's folder and there is no label.
  SourcePath source;
  FileStat stat;
  /// Whether equal stat data proves equal bytes.
  bool settled = false;
  Digest digest;
  /// What provenance.json gives for a file: the digest of its parsed value if it is JSON, else of its bytes.
  Digest value;
};

/// Reads a file, and notes what a later bake needs to tell whether it changed. Returns its bytes.
std::string observe_file(Disk& disk, const std::string& path, uint64_t limit, Observation& seen);

/// Whether the file has the bytes that `seen` noted, going by its stat data where that is proof. Else it is read, and
/// `seen` is brought up to date if the bytes are the same.
bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen);

struct AtlasSummary {
  uint64_t sprites = 0;
  uint64_t pages = 0;
  uint64_t page_bytes = 0;
  uint64_t loose_files = 0;
};

struct BakeRecord {
  /// Each is sorted by path, then type.
  std::vector<Observation> inputs;
  std::vector<Observation> outputs;
  std::vector<Diagnostic> warnings;
  AtlasSummary summary;
  /// The atlases whose output is among the inputs.
  std::vector<std::string> atlases_read;
};

/// Null if there is none. `observations` is sorted as in a BakeRecord.
const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type = Observation::Type::file);
void sort_observations(std::vector<Observation>& observations);

std::optional<BakeRecord> load_record(Cache& cache);
void save_record(Cache& cache, const BakeRecord& record);

}  // namespace spritebake
