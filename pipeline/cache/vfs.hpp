// Lets SQLite reach its files through our seam to the disk, so that tests can fail its calls too.
//
// It does no locking and has no shared memory: the caller holds the folder's lock, and SQLite runs in exclusive mode.
#pragma once

#include <sqlite3.h>

#include <string>

#include "base/disk.hpp"

namespace spritebake {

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

}  // namespace spritebake
