// Serialises lists and diagnostics in the binary encoding of base/bytes.hpp.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace spritebake {

template <PlainValue T>
void put_all(ByteWriter& out, std::span<const T> values) {
  out.put(bytes_of(values));
}

template <PlainValue T>
std::vector<T> get_all(ByteReader& in) {
  const std::string_view bytes = in.text();
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), values.size() * sizeof(T));
  return values;
}

inline void put_diagnostic(ByteWriter& out, const Diagnostic& one) {
  out.put(one.position.file, one.position.line, one.position.column, one.severity, one.message, one.note);
}

inline Diagnostic get_diagnostic(ByteReader& in) {
  return {{std::string(in.text()), in.get<int>(), in.get<int>()},
          in.get<Severity>(),
          std::string(in.text()),
          std::string(in.text())};
}

}  // namespace spritebake
