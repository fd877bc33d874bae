#include "engine/database.hpp"

#include <map>

#include "engine/vfs.hpp"

namespace spritebake {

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
