// JSON as people type it, read into values that know their place in the file.
//
// A byte-order mark, CRLF, comments and trailing commas are accepted, and a top-level "$schema" key is dropped.
// Every accessor that finds another type than it asks for throws an Error at the value.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace spritebake {

class JsonFile;

class Json {
 public:
  enum class Type : uint8_t { null, boolean, number, string, array, object };

  Type type() const { return type_; }
  bool is_null() const { return type_ == Type::null; }
  bool is_boolean() const { return type_ == Type::boolean; }
  bool is_number() const { return type_ == Type::number; }
  bool is_string() const { return type_ == Type::string; }
  bool is_array() const { return type_ == Type::array; }
  bool is_object() const { return type_ == Type::object; }

  bool boolean() const;
  double number() const;
  double number(double least, double most) const;
  int integer(int least, int most) const;
  const std::string& string() const;
  /// The index in `words` of this string. Another word is an error that suggests the nearest.
  size_t choice(const Words& words) const;

  std::span<const Json> items() const;
  /// The items of a list, or this value alone if it is no list.
  std::span<const Json> one_or_many() const { return is_array() ? items() : std::span(this, 1); }
  /// An object's values in file order; each has its `key()`. Of duplicate keys the last value takes the first's place.
  std::span<const Json> members() const;
  /// The member `key`, or null if it is absent. A linear search.
  const Json* find(std::string_view key) const;
  const Json& at(std::string_view key) const;
  /// Reports each key of this object that is not in `known`, with the nearest that is.
  void check_keys(const Words& known, Diagnostics& diagnostics) const;

  /// The key under which this value stands in its object; empty elsewhere.
  const std::string& key() const { return key_; }
  Position position() const;
  Position key_position() const;
  /// The place in the file of byte `index` of this string's value, escapes allowed for.
  Position position_within(size_t index) const;
  [[noreturn]] void fail(std::string message, std::string note = {}) const;

  /// A digest of the parsed value, key order included.
  Digest digest() const;

  // Copies that keep this value's place in its file, for a reader that translates one format into another.

  Json with_key(std::string key) const;
  Json with_string(std::string text) const;
  /// An array or an object, as `type` says.
  Json with_children(Type type, std::vector<Json> children) const;

 private:
  friend class JsonParser;

  Json emptied(Type type) const;
  void expect(Type type) const;
  std::string subject() const;
  void serialise(ByteWriter& out) const;

  const JsonFile* file_ = nullptr;
  Type type_ = Type::null;
  uint32_t offset_ = 0;
  uint32_t key_offset_ = 0;
  double number_ = 0;
  std::string key_;
  std::string string_;
  std::vector<Json> children_;
};

/// Owns a parsed file. Its values live as long as it does.
class JsonFile {
 public:
  /// Throws an Error at the first syntax error. `name` is what positions call the file.
  /// If `only` is given, the top-level members with other keys are checked but left empty, which saves their memory.
  JsonFile(std::string name, std::string text, const Words& only = {});
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  const Json& root() const { return root_; }
  /// One error for each key that an object holds twice, for files in which that is ambiguous.
  const std::vector<Diagnostic>& duplicate_keys() const { return duplicate_keys_; }

 private:
  friend class Json;
  friend class JsonParser;

  Position position(size_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
  /// How many characters come before each block of the text, so that a column on a very long line is quick to find.
  /// Counted at first need.
  mutable std::vector<uint32_t> block_characters_;
  mutable std::once_flag blocks_counted_;
  std::vector<Diagnostic> duplicate_keys_;
  Json root_;
};

/// Throws an Error about the file `name` if its text holds more than `limit` values. It builds none of them,
/// and leaves syntax errors to JsonFile.
void check_value_count(const std::string& name, std::string_view text, size_t limit);

}  // namespace spritebake
