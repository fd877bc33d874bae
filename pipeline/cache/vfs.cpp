#include "engine/vfs.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>

namespace spritebake {
namespace {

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

}  // namespace spritebake
