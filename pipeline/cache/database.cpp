#include "cache/database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <map>
#include <string>

namespace spritebake {
namespace {

// Lets SQLite reach its files through our seam to the disk, so that tests can fail its calls too.
//
// It does no locking and has no shared memory: the caller holds the folder's lock, and SQLite runs in exclusive mode.

struct OpenFile {
  sqlite3_file base;
  File* file;
};

File& file_of(sqlite3_file* handle) { return *reinterpret_cast<OpenFile*>(handle)->file; }
Disk& disk_of(sqlite3_vfs* vfs) { return *static_cast<Disk*>(vfs->pAppData); }

/// No exception may cross SQLite's C frames.
template <class Work>
int guarded(Work work) noexcept {
  try {
    work();
    return SQLITE_OK;
  } catch (const DiskError& error) {
    return error.is_full() ? SQLITE_FULL : SQLITE_IOERR;
  } catch (...) {
    return SQLITE_IOERR;
  }
}

int read_at(sqlite3_file* handle, void* bytes, int size, sqlite3_int64 offset) {
  const std::span buffer(static_cast<char*>(bytes), static_cast<size_t>(size));
  size_t count = 0;
  const int code = guarded([&] { count = file_of(handle).read(static_cast<uint64_t>(offset), buffer); });
  if (code != SQLITE_OK || count == buffer.size()) return code;
  std::fill(buffer.begin() + static_cast<ptrdiff_t>(count), buffer.end(), '\0');
  return SQLITE_IOERR_SHORT_READ;
}

int write_at(sqlite3_file* handle, const void* bytes, int size, sqlite3_int64 offset) {
  return guarded([&] {
    file_of(handle).write(static_cast<uint64_t>(offset), {static_cast<const char*>(bytes), static_cast<size_t>(size)});
  });
}

const sqlite3_io_methods file_methods = {
    .iVersion = 1,
    .xClose = [](sqlite3_file* handle) { return guarded([&] { delete &file_of(handle); }); },
    .xRead = read_at,
    .xWrite = write_at,
    .xTruncate =
        [](sqlite3_file* handle, sqlite3_int64 size) {
          return guarded([&] { file_of(handle).truncate(static_cast<uint64_t>(size)); });
        },
    .xSync = [](sqlite3_file* handle, int) { return guarded([&] { file_of(handle).sync(); }); },
    .xFileSize =
        [](sqlite3_file* handle, sqlite3_int64* size) {
          return guarded([&] { *size = static_cast<int64_t>(file_of(handle).stat().size); });
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock = [](sqlite3_file*, int* reserved) { return guarded([&] { *reserved = 0; }); },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 4096; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_POWERSAFE_OVERWRITE; },
};

int open_file(sqlite3_vfs* vfs, const char* path, sqlite3_file* handle, int flags, int* granted) {
  handle->pMethods = nullptr;
  if (path == nullptr) return SQLITE_CANTOPEN;  // a temporary file, which `temp_store = MEMORY` makes needless
  if (granted != nullptr) *granted = flags;
  return guarded([&] {
    *reinterpret_cast<OpenFile*>(handle) = {{&file_methods}, disk_of(vfs).open(path, OpenMode::update).release()};
  });
}

std::atomic<uint64_t> registered = 0;

}  // namespace

/// Registered with SQLite for as long as it lives.
class Vfs {
 public:
  explicit Vfs(Disk& disk);
  Vfs(const Vfs&) = delete;
  Vfs& operator=(const Vfs&) = delete;
  ~Vfs();

  const char* name() const { return name_.c_str(); }

 private:
  std::string name_;
  sqlite3_vfs vfs_;
};

// Randomness, sleep and time stay the default system's.
Vfs::Vfs(Disk& disk) : name_(fmt::format("spritebake-{}", registered++)), vfs_(*sqlite3_vfs_find(nullptr)) {
  vfs_.szOsFile = sizeof(OpenFile);
  vfs_.mxPathname = 4096;
  vfs_.zName = name_.c_str();
  vfs_.pAppData = &disk;
  vfs_.xOpen = open_file;
  vfs_.xDelete = [](sqlite3_vfs* vfs, const char* path, int) { return guarded([&] { disk_of(vfs).remove(path); }); };
  vfs_.xAccess = [](sqlite3_vfs* vfs, const char* path, int, int* found) {
    return guarded([&] { *found = disk_of(vfs).stat(path).size > 0 ? 1 : 0; });
  };
  vfs_.xFullPathname = [](sqlite3_vfs*, const char* path, int size, char* out) {
    return std::snprintf(out, static_cast<size_t>(size), "%s", path) < size ? SQLITE_OK : SQLITE_CANTOPEN;
  };
  sqlite3_vfs_register(&vfs_, 0);
}

Vfs::~Vfs() { sqlite3_vfs_unregister(&vfs_); }

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

struct Database::Connection {
  explicit Connection(Disk& disk) : vfs(disk) {}

  Vfs vfs;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle{nullptr, sqlite3_close};
  std::map<std::string, Statement> statements;
};

DatabaseError::DatabaseError(const std::string& path, int code)
    : Error({path}, sqlite3_errstr(code)),
      is_damage_(code != SQLITE_IOERR && code != SQLITE_FULL && code != SQLITE_NOMEM && code != SQLITE_CANTOPEN) {}

int64_t Database::Row::integer(int column) const { return sqlite3_column_int64(statement, column); }

std::string_view Database::Row::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement, column))};
}

Database::Database(Disk& disk, std::string path)
    : path_(std::move(path)), connection_(std::make_unique<Connection>(disk)) {
  // SQLite would take a relative path that starts with "file:" for a URI.
  const std::string name = path_.starts_with("file:") ? "./" + path_ : path_;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(
      name.c_str(), &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, connection_->vfs.name());
  connection_->handle.reset(handle);
  if (code != SQLITE_OK) throw DatabaseError(path_, code);
}

Database::~Database() = default;

void Database::run(const std::string& sql, std::initializer_list<Value> values,
                   const std::function<void(const Row&)>& each) {
  Statement& prepared = connection_->statements.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  const auto check = [&](int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) throw DatabaseError(path_, code);
    return code;
  };
  if (!prepared) {
    sqlite3_stmt* fresh = nullptr;
    check(sqlite3_prepare_v2(connection_->handle.get(), sql.c_str(), -1, &fresh, nullptr));
    prepared.reset(fresh);
  }
  const Statement statement(prepared.get(), sqlite3_reset);
  int index = 0;
  for (const Value& value : values) {
    const auto* bytes = std::get_if<std::string_view>(&value);
    check(bytes != nullptr ? sqlite3_bind_blob64(statement.get(), ++index, bytes->data(), bytes->size(), nullptr)
                           : sqlite3_bind_int64(statement.get(), ++index, std::get<int64_t>(value)));
  }
  while (check(sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (each) each({statement.get()});
  }
}

int64_t Database::integer(const std::string& sql) {
  int64_t value = 0;
  run(sql, {}, [&](const Row& row) { value = row.integer(0); });
  return value;
}

void Database::remove(Disk& disk, const std::string& path) {
  for (const char* suffix : {"-journal", ""}) disk.remove(path + suffix);
}

}  // namespace spritebake
