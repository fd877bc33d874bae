// One atlas's cache: an SQLite database that is never believed and never needed.
//
// Every row carries a checksum of its key, its data and the build that wrote it; a row that fails is a counted miss.
// A database that is damaged or of another build is deleted, and one that cannot be written is done without. So nothing
// here throws, and nothing is synced: a loss of power can cost work but cannot give a wrong result. SQLite uses its
// rollback journal, since most of what we store is appended, and a write-ahead log would write all that twice.
//
//   blobs(key, checksum, data)   one row an entry: bands and their colours, jobs' images, pending work, and
//                                pieces of the record and the table
//   facts(checksum, data)        one row a batch of small entries, since SQLite takes longer over a row than we take
//                                over a sprite. A bake needs nearly all of them, so they are read at once.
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

/// The program and the codecs, each with its version: all that the bytes of an output depend on besides the inputs.
std::vector<std::pair<std::string, std::string>> versions();

/// Of the code and the codecs. A cache entry from any other build is a miss, so there is no constant to remember to
/// raise.
const Digest& build_digest();

class Database;

class Cache {
 public:
  enum class Access : uint8_t { none, read, write };

  /// Takes the lock on `folder`, and makes it if it is to be written.
  Cache(Disk& disk, const std::string& folder, Access access, Progress& progress);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  /// Commits the facts that are still waiting.
  ~Cache();

  /// Does that too, and gives up the database and the lock. The facts stay in memory.
  void close();
  /// Takes them again after `close`. From now on `fact` also finds what was put before.
  void reopen(Progress& progress);

  std::optional<std::string> blob(const Digest& key);
  /// Committed when this returns.
  void put_blob(const Digest& key, std::string_view data);

  /// For megabytes that change little from bake to bake: it stores them in pieces, and rewrites only those that differ.
  /// Returns a digest of them, with which `large` can tell that they have not been replaced since.
  Digest put_large(const Digest& key, std::string_view data);
  std::optional<std::string> large(const Digest& key, const std::optional<Digest>& digest = std::nullopt);

  /// Reads the facts. `fact` finds those that were on record at this call, and takes no lock.
  void load_facts();
  std::optional<std::string_view> fact(const Digest& key) const;
  /// Committed with its batch, or by `commit_facts`.
  void put_fact(const Digest& key, std::string_view data);
  void commit_facts();

  /// Drops entries, first the oldest of those that this run did not use, until the file has at most `bytes`.
  /// A bake looks up only the facts of what changed, so it also says about how many the whole atlas needs.
  void shrink_to(uint64_t bytes, size_t facts_needed = 0);

  bool is_open();
  /// Whether what is put here now can be had again.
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
  /// Lets `fact` find those of the batches from `indexed_batches_` on.
  void index_facts();
  /// Calls `use` with the bytes of a blob that is there and whole.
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

  /// Those that were loaded, and then those that this object wrote.
  std::deque<std::string> batches_;
  /// How many are the database's first rows, as far as is known.
  size_t loaded_batches_ = 0;
  size_t indexed_batches_ = 0;
  std::vector<Fact> facts_;
  FirstIndices fact_numbers_;
  mutable std::vector<std::atomic<bool>> used_facts_;
  std::mutex waiting_mutex_;
  ByteWriter waiting_;
};

}  // namespace spritebake
