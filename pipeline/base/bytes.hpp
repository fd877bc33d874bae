// The encoding of cache entries and hash inputs. It uses the machine's byte order, which must be little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.hpp"

namespace spritebake {

static_assert(std::endian::native == std::endian::little);

/// A value that is fully described by its bytes: no padding and no pointers.
template <class T>
concept PlainValue =
    (std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>)&&!std::is_pointer_v<T> &&
    !std::is_convertible_v<T, std::string_view>;

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

class ByteWriter {
 public:
  /// Appends plain values as they are and strings after their length, so that no two sequences give the same bytes.
  template <class... Values>
  ByteWriter& put(const Values&... values) {
    // The string grows once for all the values. That may move it, so no value may refer to its bytes.
    const size_t start = bytes_.size();
    bytes_.resize((start + ... + stored_size(values)));
    char* next = bytes_.data() + start;
    (store(values, next), ...);
    return *this;
  }

  const std::string& bytes() const { return bytes_; }
  std::string take() { return std::exchange(bytes_, {}); }
  void reserve(size_t count) { bytes_.reserve(count); }
  void clear() { bytes_.clear(); }

 private:
  template <PlainValue T>
  static size_t stored_size(const T& /*value*/) {
    return sizeof(T);
  }
  static size_t stored_size(std::string_view text) { return sizeof(uint32_t) + text.size(); }

  template <PlainValue T>
  static void store(const T& value, char*& next) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  }
  static void store(std::string_view text, char*& next) {
    store(static_cast<uint32_t>(text.size()), next);
    next += text.copy(next, text.size());
  }

  std::string bytes_;
};

/// Reads what a ByteWriter wrote, or a little-endian file format. Throws an Error, with no position, past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <PlainValue T>
  T get() {
    T value;
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view text() { return take(get<uint32_t>()); }
  std::string_view take(size_t count) {
    if (count > rest_.size()) throw Error({}, "the data ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  size_t remaining() const { return rest_.size(); }
  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

/// A file that cmake/embed.cmake builds into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

}  // namespace spritebake
