// The built-in functions, but for `scatter`, which evaluates an argument many times and so belongs to the compiler.
#pragma once

#include "formula/lattice.hpp"
#include "formula/value.hpp"

namespace spritebake::formula {

using Arguments = std::span<const Value>;

/// A name may have several, with different numbers of parameters.
struct Function {
  std::string_view name;
  /// As the manual shows them. After a last "..." any number may follow.
  std::string_view parameters;
  Value (*call)(Arguments arguments);

  bool takes(size_t count) const;
};

std::span<const Function> built_in_functions();

/// `period` is empty, or holds the columns and rows after which it repeats.
Lattice read_lattice(Number x, Number y, const Value& seed, Arguments period);

}  // namespace spritebake::formula
