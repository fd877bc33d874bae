// The built-in functions, but for `scatter`, which evaluates an argument many times and so belongs to the compiler.
#pragma once

#include <array>

#include "formula/graph.hpp"
#include "formula/syntax.hpp"

namespace spritebake::formula {

// What an expression stands for: a number or a colour, at every pixel.

/// Red, green, blue and alpha, from 0 to 255. They are not clamped until the end.
using Color = std::array<Number, 4>;

/// The accessors throw an Error at `place` if it is something else.
struct Value {
  /// A number is in all four.
  Color parts;
  bool is_color = false;
  Place place;

  Number number() const;
  const Color& color() const;
  /// A number that is the same at every pixel. `what` names it for the message.
  float fixed(std::string_view what) const;
  int whole(std::string_view what, int least, int most) const;
};

inline Value value_of(Number number) { return {{number, number, number, number}}; }
inline Value value_of(const Color& color) { return {color, true}; }

/// An operator of the language. Arithmetic works on colours too, where it leaves alpha alone.
Value combine(std::string_view word, const Value& a, const Value& b);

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
