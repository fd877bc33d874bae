#include "cache/cache.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "cache/database.hpp"
#include "codecs/decoders.hpp"
#include "platform/files.hpp"

namespace spritebake {

std::vector<std::pair<std::string, std::string>> versions() {
  auto all = codec_versions();
  all.emplace_back("spritebake", program_version());
  return all;
}

const Digest& build_digest() {
  static const Digest digest = [] {
    ByteWriter all;
    all.put(source_digest());
    for (const auto& [name, version] : versions()) all.put(version);
    return hash_bytes(all.bytes());
  }();
  return digest;
}

namespace {

constexpr const char* database_name = "cache.db";
/// About a thousand sprites: what a kill can cost.
constexpr size_t batch_bytes = 64 << 10;
/// Facts that the last bake did not use are kept up to this many or as many as it used, for an undo or a branch switch.
constexpr size_t spare_facts = 20'000;
constexpr size_t spare_batches = 256;

int64_t checksum(const Digest& key, std::string_view data) {
  return static_cast<int64_t>(hash_of(build_digest(), key, hash_bytes(data)).low);
}

std::string_view key_bytes(const Digest& key) { return bytes_of(std::span(&key, 1)); }

/// Fits SQLite's 32-bit user_version, where 0 means a new file.
int64_t build_id() { return static_cast<int64_t>(build_digest().low >> 34) + 1; }

}  // namespace

Cache::Cache(Disk& disk, const std::string& folder, Access access, Progress& progress)
    : disk_(disk), path_(join_path(folder, database_name)), access_(access) {
  try {
    if (access == Access::none || (access == Access::read && !disk.stat(path_).exists())) return;
    lock_ = make_and_lock(disk, folder, [&] { progress.waiting_for(folder); });
    try {
      open();
    } catch (const DatabaseError& error) {
      if (!error.is_damage()) throw;
      ++damaged_;
      database_.reset();
      Database::remove(disk_, path_);
      open();
    }
  } catch (const Error& error) {
    database_.reset();
    failure_ = error.diagnostic();
  }
}

Cache::~Cache() { commit_facts(); }

void Cache::open() {
  database_ = std::make_unique<Database>(disk_, path_);
  for (const char* setting : {"locking_mode = EXCLUSIVE", "synchronous = OFF", "temp_store = MEMORY"}) {
    database_->run(fmt::format("PRAGMA {}", setting));
  }
  if (database_->integer("PRAGMA user_version") == build_id()) return;
  if (database_->integer("SELECT count(*) FROM sqlite_schema") > 0) {
    database_.reset();
    Database::remove(disk_, path_);
    return open();
  }
  for (const char* statement : {"PRAGMA page_size = 8192", "PRAGMA auto_vacuum = FULL", "BEGIN",
                                "CREATE TABLE blobs(key BLOB UNIQUE, checksum INTEGER, data BLOB)",
                                "CREATE TABLE facts(checksum INTEGER, data BLOB)"}) {
    database_->run(statement);
  }
  database_->run(fmt::format("PRAGMA user_version = {}", build_id()));
  database_->run("COMMIT");
}

template <class Work>
void Cache::use_database(Access needed, Work work) {
  const std::scoped_lock lock(database_mutex_);
  if (!database_ || access_ < needed) return;
  try {
    work();
  } catch (const DatabaseError& error) {
    database_.reset();
    if (!error.is_damage()) {
      failure_ = error.diagnostic();
      return;
    }
    ++damaged_;
    const bool replaced = Diagnostics().attempt([&] {
      Database::remove(disk_, path_);
      open();
    });
    if (!replaced) database_.reset();
  }
}

std::optional<std::string> Cache::blob(const Digest& key) {
  std::optional<std::string> data;
  use_database(Access::read, [&] {
    database_->run("SELECT checksum, data FROM blobs WHERE key = ?", {key_bytes(key)}, [&](const Database::Row& row) {
      if (row.integer(0) == checksum(key, row.bytes(1))) {
        data = row.bytes(1);
        used_blobs_.insert(key);
      } else {
        ++damaged_;
      }
    });
  });
  return data;
}

void Cache::put_blob(const Digest& key, std::string_view data) {
  use_database(Access::write, [&] {
    database_->run("REPLACE INTO blobs VALUES (?, ?, ?)", {key_bytes(key), checksum(key, data), data});
    used_blobs_.insert(key);
  });
}

bool Cache::is_writable() {
  const std::scoped_lock lock(database_mutex_);
  return database_ && access_ == Access::write;
}

void Cache::load_facts() {
  facts_.clear();
  batches_.clear();
  use_database(Access::read, [&] {
    std::vector<int64_t> bad_rows;
    database_->run("SELECT rowid, checksum, data FROM facts", {}, [&](const Database::Row& row) {
      if (row.integer(1) == checksum({}, row.bytes(2))) {
        batches_.emplace_back(row.bytes(2));
      } else {
        bad_rows.push_back(row.integer(0));
      }
    });
    damaged_ += bad_rows.size();
    if (access_ != Access::write) return;
    for (const int64_t row : bad_rows) database_->run("DELETE FROM facts WHERE rowid = ?", {row});
  });
  for (size_t batch = 0; batch < batches_.size(); ++batch) {
    for (ByteReader in(batches_[batch]); !in.done();) {
      Fact& fact = facts_[in.get<Digest>()];
      fact.data = in.text();
      fact.batch = batch;
    }
  }
}

std::optional<std::string_view> Cache::fact(const Digest& key) const {
  const auto found = facts_.find(key);
  if (found == facts_.end()) return std::nullopt;
  found->second.used.store(true, std::memory_order_relaxed);
  return found->second.data;
}

void Cache::put_fact(const Digest& key, std::string_view data) {
  if (access_ != Access::write) return;
  std::unique_lock lock(waiting_mutex_);
  if (waiting_.put(key, data).bytes().size() < batch_bytes) return;
  lock.unlock();
  commit_facts();
}

void Cache::commit_facts() {
  std::unique_lock lock(waiting_mutex_);
  const std::string batch = waiting_.take();
  lock.unlock();
  use_database(Access::write, [&] { insert_batch(batch); });
}

void Cache::insert_batch(std::string_view batch) {
  if (!batch.empty()) database_->run("INSERT INTO facts VALUES (?, ?)", {checksum({}, batch), batch});
}

/// Rewrites the batches that were loaded, keeping the facts that this run used and the newest of the rest.
void Cache::compact_facts() {
  std::vector<const std::pair<const Digest, Fact>*> kept;
  size_t used = 0;
  size_t bytes = 0;
  for (const auto& entry : facts_) {
    kept.push_back(&entry);
    used += entry.second.used ? 1U : 0U;
    bytes += sizeof(Digest) + entry.second.data.size();
  }
  const size_t room = used + std::max(used, spare_facts);
  if (kept.size() <= 2 * room && batches_.size() <= 2 * bytes / batch_bytes + spare_batches) return;
  const auto worth = [](const auto* entry) { return std::pair(entry->second.used.load(), entry->second.batch); };
  std::sort(kept.begin(), kept.end(), [&](const auto* a, const auto* b) { return worth(a) < worth(b); });
  database_->run("BEGIN");
  database_->run("DELETE FROM facts WHERE rowid IN (SELECT rowid FROM facts ORDER BY rowid LIMIT ?)",
                 {static_cast<int64_t>(batches_.size())});
  ByteWriter batch;
  for (const auto* entry : std::span(kept).last(std::min(kept.size(), room))) {
    if (batch.put(entry->first, entry->second.data).bytes().size() >= batch_bytes) insert_batch(batch.take());
  }
  insert_batch(batch.take());
  database_->run("COMMIT");
}

void Cache::shrink_to(uint64_t bytes) {
  commit_facts();
  use_database(Access::write, [&] {
    compact_facts();
    const auto too_large = [&] {
      const int64_t pages = database_->integer("PRAGMA page_count") - database_->integer("PRAGMA freelist_count");
      return static_cast<uint64_t>(pages * database_->integer("PRAGMA page_size")) > bytes;
    };
    if (!too_large()) return;
    std::vector<std::pair<bool, int64_t>> rows;
    database_->run("SELECT rowid, key FROM blobs", {}, [&](const Database::Row& row) {
      const std::string_view key = row.bytes(1);
      rows.emplace_back(key.size() == sizeof(Digest) && used_blobs_.contains(ByteReader(key).get<Digest>()),
                        row.integer(0));
    });
    std::sort(rows.begin(), rows.end());
    database_->run("BEGIN");
    for (auto row = rows.begin(); row != rows.end() && too_large(); ++row) {
      database_->run("DELETE FROM blobs WHERE rowid = ?", {row->second});
    }
    if (too_large()) database_->run("DELETE FROM facts");
    database_->run("COMMIT");
  });
}

void Cache::remove(Disk& disk, const std::string& folder) {
  const std::unique_ptr<FolderLock> lock = disk.lock_folder(folder, true);
  Database::remove(disk, join_path(folder, database_name));
  disk.remove_folder(folder);
}

}  // namespace spritebake
