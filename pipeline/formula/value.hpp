// What an expression stands for: a number or a colour, at every pixel.
#pragma once

#include "formula/graph.hpp"
#include "formula/syntax.hpp"

namespace spritebake::formula {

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

}  // namespace spritebake::formula
