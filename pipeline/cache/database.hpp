// The little of SQLite that the cache uses. One thread at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "platform/disk.hpp"

struct sqlite3_stmt;

namespace spritebake {

class DatabaseError : public Error {
 public:
  DatabaseError(const std::string& path, int code);
  /// Whether the file itself is at fault, and not the disk.
  bool is_damage() const { return is_damage_; }

 private:
  bool is_damage_;
};

class Database {
 public:
  using Value = std::variant<int64_t, std::string_view>;

  /// Valid during the call that is given it.
  struct Row {
    sqlite3_stmt* statement;
    int64_t integer(int column) const;
    std::string_view bytes(int column) const;
  };

  Database(Disk& disk, std::string path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// Runs one statement, and calls `each`, if set, with every row of its result.
  void run(const std::string& sql, std::initializer_list<Value> values = {},
           const std::function<void(const Row&)>& each = {});
  /// The first column of a statement's last row, or 0 if it has none.
  int64_t integer(const std::string& sql);

  /// Deletes a database that is not open, with its rollback journal.
  static void remove(Disk& disk, const std::string& path);

 private:
  struct Connection;

  std::string path_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace spritebake
