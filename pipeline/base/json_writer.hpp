// The one writer of JSON text. It appends to a single buffer as it is called:
//
//   JsonWriter json;
//   json.object(JsonWriter::lines).member("format", 1).key("size").list({64, 32}).end();
//
// Members may be given in any order. They come out sorted by key, so that files compare and merge well.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace spritebake {

class JsonWriter {
 public:
  /// `lines` puts each member or item on a line of its own.
  enum Layout : uint8_t { one_line, lines };

  /// `depth` is the indentation, in levels, of the line on which the text will start.
  explicit JsonWriter(int depth = 0) : depth_(depth) {}

  /// Returns the text of an object of `count` members, one on each line, and uses all threads to write it.
  /// `write` adds member number `index`. The members stay in index order.
  static std::string object_in_parallel(int depth, size_t count,
                                        const std::function<void(JsonWriter&, size_t index)>& write);

  /// Reserves room for a large text, so that the buffer is not reallocated as it grows.
  void reserve(size_t bytes) { out_.reserve(bytes); }

  /// `object` and `array` each open a container, which `end` closes.
  JsonWriter& object(Layout layout = one_line) { return open('{', layout); }
  JsonWriter& array(Layout layout = one_line) { return open('[', layout); }
  JsonWriter& end();
  /// Leaves the members of the open object in the order given.
  JsonWriter& keep_order();

  /// Starts a member of the open object. Its value comes next.
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(double number);
  JsonWriter& value(bool truth) { return raw(truth ? "true" : "false"); }
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    return integer(static_cast<int64_t>(number));
  }
  /// Writes a diagnostic as the object that `--json` and the preview show.
  JsonWriter& value(const Diagnostic& diagnostic);
  JsonWriter& null() { return raw("null"); }
  /// Writes a value that is already JSON text.
  JsonWriter& raw(std::string_view text);

  template <class Value>
  JsonWriter& member(std::string_view name, const Value& given) {
    return key(name).value(given);
  }

  /// Writes a whole array of plain values.
  template <class Range = std::initializer_list<int>>
  JsonWriter& list(const Range& values, Layout layout = one_line) {
    array(layout);
    for (const auto& one : values) value(one);
    return end();
  }

  /// Closes whatever is still open, and returns the text.
  std::string take();
  /// Like `take`, but adds the newline that ends a file.
  std::string take_file() { return std::move(take() += '\n'); }

 private:
  struct Container {
    char bracket;
    Layout layout;
    /// Where its members start in `members_`.
    size_t first_member;
    bool is_empty = true;
    bool is_sorted = true;
    bool keeps_order = false;
  };

  /// A member of an open object, by its offsets in `keys_` and `out_`.
  struct Member {
    size_t key_start;
    size_t key_size;
    size_t start;
  };

  JsonWriter& open(char bracket, Layout layout);
  JsonWriter& integer(int64_t number);
  void start_value();
  void start_element();
  void start_line();
  void sort_members(const Container& object);
  std::string_view key_of(const Member& member) const;

  std::string out_;
  std::vector<Container> open_;
  std::vector<Member> members_;
  std::string keys_;
  int depth_;
};

}  // namespace spritebake
