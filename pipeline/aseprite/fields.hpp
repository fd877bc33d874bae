// The format's field types, read from one part of a file.
#pragma once

#include "aseprite/document.hpp"
#include "base/bytes.hpp"

namespace spritebake::aseprite {

class Fields {
 public:
  /// `part` names the bytes in the error for reading past their end, and must outlive this.
  Fields(std::string_view bytes, std::string_view part) : in_(bytes), part_(part) {}

  std::string_view take(size_t count) {
    if (count > in_.remaining()) throw damaged(fmt::format("{} ends too early", part_));
    return in_.take(count);
  }
  template <PlainValue T>
  T get() {
    return ByteReader(take(sizeof(T))).get<T>();
  }
  uint8_t byte() { return get<uint8_t>(); }
  uint16_t word() { return get<uint16_t>(); }
  uint32_t dword() { return get<uint32_t>(); }
  Size size() { return {word(), word()}; }
  std::string_view text() { return take(word()); }
  std::string_view rest() { return take(in_.remaining()); }

  /// A frame or a chunk, whose size counts its own four bytes.
  Fields sized(std::string_view part) {
    const uint32_t size = dword();
    if (size < 4 || size - 4 > in_.remaining()) throw damaged(fmt::format("{} does not fit in {}", part, part_));
    return {take(size - 4), part};
  }

 private:
  ByteReader in_;
  std::string_view part_;
};

}  // namespace spritebake::aseprite
