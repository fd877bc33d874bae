// One atlas's cache: an SQLite database. Its contents are always verified, and a bake works without it.
//
// Every row carries a checksum of its key, its data and the build that wrote it. A row that fails the check is counted
// and treated as a miss. A database that is damaged or from another build is deleted. If the database cannot be
// written, the bake continues without it. So nothing here throws, and nothing is synced: a loss of power can cost work
// but cannot give a wrong result. SQLite uses its rollback journal, since most of what we store is appended, and a
// write-ahead log would write all that twice.
//
//   blobs(key, checksum, data)   one row per entry: bands and their colours, jobs' images, pending work, and
//                                pieces of the record and the table
//   facts(checksum, data)        one row per batch of small entries, since an SQLite row costs more time than
//                                a sprite does. A bake needs nearly all facts, so they are read at once.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/progress.hpp"
#include "platform/disk.hpp"

namespace spritebake {

/// Both are written by cmake/build_digest.cmake.
const char* program_version();
const char* source_digest();

/// Returns the name and version of the program, the codecs and the font libraries.
/// Apart from the inputs, the output bytes depend only on these.
std::vector<std::pair<std::string, std::string>> versions();

/// A digest of the source code and the library versions.
/// A cache entry from any other build is a miss, so there is no format version to raise by hand.
const Digest& build_digest();

class Database;

class Cache {
 public:
  enum class Access : uint8_t { none, read, write };

  /// Locks `folder`, and creates it if `access` is `write`.
  Cache(Disk& disk, const std::string& folder, Access access, Progress& progress);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  /// Commits the facts that are still waiting.
  ~Cache();

  /// Commits the waiting facts, closes the database and releases the lock. The facts stay in memory.
  void close();
  /// Takes the lock and opens the database again after `close`.
  /// From then on, `fact` also finds the facts that were put before `close`.
  void reopen(Progress& progress);

  std::optional<std::string> blob(const Digest& key);
  /// The blob is committed by the time this returns.
  void put_blob(const Digest& key, std::string_view data);

  /// Stores megabytes of data that change little from bake to bake.
  /// The data is split into pieces, and only the pieces that differ are rewritten.
  /// Returns a digest with which `large` can check that the entry has not been replaced since.
  Digest put_large(const Digest& key, std::string_view data);
  std::optional<std::string> large(const Digest& key, const std::optional<Digest>& digest = std::nullopt);

  /// Reads the facts. `fact` finds those that were on record at this call, and takes no lock.
  void load_facts();
  std::optional<std::string_view> fact(const Digest& key) const;
  /// The fact is committed when its batch is full, or by `commit_facts`.
  void put_fact(const Digest& key, std::string_view data);
  void commit_facts();

  /// Drops entries until the database takes at most `bytes`. The oldest entries that this run did not use go first.
  /// A bake looks up only the facts of what changed, so `facts_needed` estimates how many the whole atlas needs.
  void shrink_to(uint64_t bytes, size_t facts_needed = 0);

  /// Whether the database is open for writing, so that stored entries can be read back.
  bool is_writable();
  size_t damaged_entries() const { return damaged_; }
  /// Why the cache was given up for this run, if it was.
  const std::optional<Diagnostic>& failure() const { return failure_; }

  /// Deletes the cache in `folder`, and the folder if that leaves it empty.
  static void remove(Disk& disk, const std::string& folder);

 private:
  struct Fact {
    Digest key;
    std::string_view data;
    uint32_t batch = 0;
  };

  void open();
  /// Adds the batches from `indexed_batches_` onwards to the index that `fact` searches.
  void index_facts();
  /// Calls `use` with the blob's bytes if the blob exists and passes its checksum. Returns whether it did.
  bool read_blob(const Digest& key, const std::function<void(std::string_view)>& use);
  template <class Work>
  void use_database(Access needed, Work work);
  void insert_batch(std::string_view batch);
  void compact_facts(size_t needed);

  Disk& disk_;
  std::string folder_;
  std::string path_;
  Access access_;
  std::unique_ptr<FolderLock> lock_;

  std::mutex database_mutex_;
  std::unique_ptr<Database> database_;
  std::unordered_set<Digest, DigestHash> used_blobs_;
  size_t damaged_ = 0;
  std::optional<Diagnostic> failure_;

  /// The batches of facts that were loaded, followed by those that this object wrote.
  std::deque<std::string> batches_;
  /// How many of `batches_` are known to be the first rows of the database's facts table.
  size_t loaded_batches_ = 0;
  size_t indexed_batches_ = 0;
  std::vector<Fact> facts_;
  FirstIndices fact_numbers_;
  mutable std::vector<std::atomic<bool>> used_facts_;
  std::mutex waiting_mutex_;
  ByteWriter waiting_;
};

}  // namespace spritebake
