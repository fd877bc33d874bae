// Temporary storage for whole files that a later step needs, and that together may not fit in memory.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "platform/disk.hpp"

namespace spritebake {

/// Keeps up to `budget` bytes in memory, and the rest in a scratch file.
/// If the scratch file cannot be written, the rest stays in memory too. All calls are safe from any thread.
class Spool {
 public:
  Spool(Disk& disk, uint64_t budget) : disk_(disk), room_(budget) {}

  /// A name may be put only once.
  void put(const std::string& name, std::string_view bytes);
  bool contains(const std::string& name) const;
  /// `name` must have been put. Throws an Error if the scratch file cannot be read.
  std::string get(const std::string& name) const;
  /// The names of all files, sorted.
  std::vector<std::string> names() const;

 private:
  /// A file's bytes are either in `held`, or are the `spilled` bytes at `offset` in the scratch file.
  struct Entry {
    std::string held;
    uint64_t offset = 0;
    size_t spilled = 0;
  };

  Disk& disk_;
  uint64_t room_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::unique_ptr<File> scratch_;
  uint64_t scratch_size_ = 0;
};

}  // namespace spritebake
