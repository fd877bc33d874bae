// Whole files that wait for a later step, and that together may not fit in memory.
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

/// Keeps up to `budget` bytes in memory, and the rest in a scratch file. If that cannot be written, it keeps them in
/// memory too. All calls are safe from any thread.
class Spool {
 public:
  Spool(Disk& disk, uint64_t budget) : disk_(disk), room_(budget) {}

  /// Each name is put once.
  void put(const std::string& name, std::string_view bytes);
  bool contains(const std::string& name) const;
  /// The name has been put. Throws an Error if the scratch file cannot be read.
  std::string get(const std::string& name) const;
  /// Sorted.
  std::vector<std::string> names() const;

 private:
  /// Either `held`, or `spilled` bytes of the scratch file from `offset` on.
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
