#include "cache/cache.hpp"

#include <algorithm>

#include <numeric>
#include "base/heap.hpp"
#include "base/path.hpp"
#include "cache/database.hpp"
#include "codecs/decoders.hpp"
#include "fonts/typeface.hpp"
#include "platform/files.hpp"

namespace spritebake {

std::vector<std::pair<std::string, std::string>> versions() {
  auto all = codec_versions();
  std::ranges::copy(font_library_versions(), std::back_inserter(all));
  all.emplace_back("spritebake", program_version());
  return all;
}

const Digest& build_digest() {
  static const Digest digest = [] {
    ByteWriter all;
    // The npm package has a 32-bit size_t, so its stored sizes take half as many bytes.
    all.put(source_digest(), sizeof(size_t));
    for (const auto& [name, version] : versions()) all.put(version);
    return hash_bytes(all.bytes());
  }();
  return digest;
}

namespace {

constexpr const char* database_name = "cache.db";
/// A batch holds the facts of about a thousand sprites. That is the most work that killing the process can lose.
constexpr size_t batch_bytes = 64 << 10;
/// Facts that the last bake did not use are kept for an undo or a branch switch.
/// The limit is this number or the number of facts in use, whichever is larger.
constexpr size_t spare_facts = 20'000;
constexpr size_t spare_batches = 256;
constexpr size_t piece_bytes = 256 << 10;
/// An entry with this many pieces means that the bake will need far more memory than one huge page, so the heap
/// switches to huge pages.
constexpr size_t pieces_of_large_atlas = 12;

int64_t checksum(const Digest& key, std::string_view data) {
  return static_cast<int64_t>(hash_of(build_digest(), key, hash_bytes(data)).low);
}

std::string_view key_bytes(const Digest& key) { return bytes_of(std::span(&key, 1)); }

/// Fits SQLite's 32-bit user_version, where 0 means a new file.
int64_t build_id() { return static_cast<int64_t>(build_digest().low >> 34) + 1; }

}  // namespace

Cache::Cache(Disk& disk, const std::string& folder, Access access, Progress& progress)
    : disk_(disk), folder_(folder), path_(join_path(folder, database_name)), access_(access) {
  reopen(progress);
}

void Cache::reopen(Progress& progress) {
  index_facts();
  used_blobs_.clear();
  damaged_ = 0;
  failure_.reset();
  try {
    if (access_ == Access::none || (access_ == Access::read && !disk_.stat(path_).exists())) return;
    lock_ = make_and_lock(disk_, folder_, [&] { progress.waiting_for(folder_); });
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

void Cache::close() {
  commit_facts();
  database_.reset();
  lock_.reset();
  loaded_batches_ = 0;
}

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

bool Cache::read_blob(const Digest& key, const std::function<void(std::string_view)>& use) {
  bool is_found = false;
  use_database(Access::read, [&] {
    database_->run("SELECT checksum, data FROM blobs WHERE key = ?", {key_bytes(key)}, [&](const Database::Row& row) {
      if (row.integer(0) == checksum(key, row.bytes(1))) {
        use(row.bytes(1));
        is_found = true;
        used_blobs_.insert(key);
      } else {
        ++damaged_;
      }
    });
  });
  return is_found;
}

std::optional<std::string> Cache::blob(const Digest& key) {
  std::optional<std::string> data;
  read_blob(key, [&](std::string_view bytes) { data = bytes; });
  return data;
}

void Cache::put_blob(const Digest& key, std::string_view data) {
  use_database(Access::write, [&] {
    database_->run("REPLACE INTO blobs VALUES (?, ?, ?)", {key_bytes(key), checksum(key, data), data});
    used_blobs_.insert(key);
  });
}

// A large entry is split into pieces.
// The blob under the entry's own key holds the digest of each full piece, followed by the remaining bytes.

Digest Cache::put_large(const Digest& key, std::string_view data) {
  const std::string before = blob(key).value_or("");
  ByteReader old(before);
  const size_t old_pieces = old.done() ? 0 : old.get<size_t>();
  ByteWriter head;
  head.put(data.size() / piece_bytes);
  for (size_t i = 0; data.size() >= piece_bytes; ++i, data.remove_prefix(piece_bytes)) {
    const Digest digest = hash_bytes(data.substr(0, piece_bytes));
    head.put(digest);
    if (i >= old_pieces || old.get<Digest>() != digest) put_blob(hash_of(key, i), data.substr(0, piece_bytes));
    use_database(Access::write, [&] { used_blobs_.insert(hash_of(key, i)); });
  }
  if (head.put(data).bytes() != before) put_blob(key, head.bytes());
  return hash_bytes(head.bytes());
}

std::optional<std::string> Cache::large(const Digest& key, const std::optional<Digest>& digest) {
  const std::string head = blob(key).value_or("");
  if (head.empty()) return std::nullopt;
  ByteReader in(head);
  const auto pieces = in.get<size_t>();
  if (pieces >= pieces_of_large_atlas) prefer_huge_heaps();
  std::string data;
  data.reserve(pieces * piece_bytes + head.size());
  bool is_whole = !digest || hash_bytes(head) == digest;
  for (size_t i = 0; i < pieces && is_whole; ++i) {
    is_whole = read_blob(hash_of(key, i), [&](std::string_view piece) { data += piece; }) &&
               hash_bytes(std::string_view(data).substr(i * piece_bytes)) == in.get<Digest>();
  }
  if (is_whole) return std::move(data.append(in.text()));
  put_blob(key, "");  // Otherwise the next `put_large` would assume that the lost piece is still stored.
  return std::nullopt;
}

bool Cache::is_writable() {
  const std::scoped_lock lock(database_mutex_);
  return database_ && access_ == Access::write;
}

void Cache::load_facts() {
  commit_facts();
  facts_.clear();
  batches_.clear();
  indexed_batches_ = 0;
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
  loaded_batches_ = batches_.size();
  // Estimate the number of facts from the size of a fact about one cell, since nearly all facts are of that type.
  size_t bytes = 0;
  for (const std::string& batch : batches_) bytes += batch.size();
  const size_t expected = bytes / (2 * sizeof(Digest) + 7 * sizeof(int));
  fact_numbers_ = FirstIndices(expected);
  facts_.reserve(expected);
  index_facts();
}

void Cache::index_facts() {
  for (; indexed_batches_ < batches_.size(); ++indexed_batches_) {
    for (ByteReader in(batches_[indexed_batches_]); !in.done();) {
      const Fact fact{in.get<Digest>(), in.text(), static_cast<uint32_t>(indexed_batches_)};
      const size_t number = fact_numbers_.add(fact.key, facts_.size());
      (number < facts_.size() ? facts_[number] : facts_.emplace_back()) = fact;
    }
  }
  used_facts_ = std::vector<std::atomic<bool>>(facts_.size());
}

std::optional<std::string_view> Cache::fact(const Digest& key) const {
  const std::optional<size_t> number = fact_numbers_.find(key);
  if (!number) return std::nullopt;
  used_facts_[*number].store(true, std::memory_order_relaxed);
  return facts_[*number].data;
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
  if (waiting_.bytes().empty()) return;
  const std::string_view batch = batches_.emplace_back(waiting_.take());
  lock.unlock();
  use_database(Access::write, [&] { insert_batch(batch); });
}

void Cache::insert_batch(std::string_view batch) {
  if (!batch.empty()) database_->run("INSERT INTO facts VALUES (?, ?)", {checksum({}, batch), batch});
}

/// Rewrites the batches that were loaded, keeping the facts that this run used and the newest of the rest.
void Cache::compact_facts(size_t needed) {
  if (loaded_batches_ == 0) return;
  const auto used = static_cast<size_t>(std::ranges::count_if(used_facts_, [](const auto& one) { return one.load(); }));
  size_t bytes = 0;
  for (size_t i = 0; i < loaded_batches_; ++i) bytes += batches_[i].size();
  const size_t room = std::max(used, needed) + std::max({used, needed, spare_facts});
  if (facts_.size() <= 2 * room && loaded_batches_ <= 2 * bytes / batch_bytes + spare_batches) return;
  std::vector<size_t> kept(facts_.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::sort(kept, {}, [&](size_t i) { return std::pair(used_facts_[i].load(), facts_[i].batch); });
  database_->run("BEGIN");
  database_->run("DELETE FROM facts WHERE rowid IN (SELECT rowid FROM facts ORDER BY rowid LIMIT ?)",
                 {static_cast<int64_t>(loaded_batches_)});
  ByteWriter batch;
  for (const size_t i : std::span(kept).last(std::min(kept.size(), room))) {
    if (batch.put(facts_[i].key, facts_[i].data).bytes().size() >= batch_bytes) insert_batch(batch.take());
  }
  insert_batch(batch.take());
  database_->run("COMMIT");
}

void Cache::shrink_to(uint64_t bytes, size_t facts_needed) {
  commit_facts();
  use_database(Access::write, [&] {
    compact_facts(facts_needed);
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
