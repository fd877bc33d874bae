#pragma once

#include <set>
#include <string>
#include <string_view>

#include "atlas/manifest.hpp"

namespace spritebake {

/// Where the files of an atlas go as each is made, so that they need not all be in memory.
class Output {
 public:
  virtual ~Output() = default;

  /// Comes first, with the name of every file.
  virtual void expect(std::set<std::string> names) = 0;
  /// Whether the file is there with these bytes already. If not, `put` follows. Both are called from any thread.
  virtual bool holds(const std::string& name, const FileFacts& facts) = 0;
  virtual void put(const std::string& name, std::string_view bytes, const FileFacts& facts) = 0;

  /// Both steps, for a file that is made anyway.
  FileFacts offer(const std::string& name, std::string_view bytes) {
    const FileFacts facts = facts_of_file(bytes);
    if (!holds(name, facts)) put(name, bytes, facts);
    return facts;
  }
};

}  // namespace spritebake
