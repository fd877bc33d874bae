#include "formula/value.hpp"

namespace spritebake::formula {
namespace {

Number compare(std::string_view word, Number a, Number b) {
  if (word == "<") return less(a, b);
  if (word == ">") return less(b, a);
  if (word == "<=") return apply(Op::less_or_equal, a, b);
  if (word == ">=") return apply(Op::less_or_equal, b, a);
  if (word == "==") return apply(Op::equal, a, b);
  if (word == "!=") return 1.F - apply(Op::equal, a, b);
  const Number second = choose(b, 1.F, 0.F);
  return word == "and" ? choose(a, second, 0.F) : choose(a, 1.F, second);
}

}  // namespace

Number Value::number() const {
  if (is_color) throw Error(place.position(), "this is a colour, where a number should be", "lightness(c) is a number");
  return parts[0];
}

const Color& Value::color() const {
  if (!is_color) {
    throw Error(place.position(), "this is a number, where a colour should be",
                "write, say, mix(#000000, #ffffff, number)");
  }
  return parts;
}

float Value::fixed(std::string_view what) const {
  if (const std::optional<float> value = number().constant()) return *value;
  throw Error(place.position(), fmt::format("the {} must be the same at every pixel", what),
              "it may use w and h, but not x or y");
}

int Value::whole(std::string_view what, int least, int most) const {
  const double value = fixed(what);
  if (value >= least && value <= most && value == static_cast<int>(value)) return static_cast<int>(value);
  throw Error(place.position(),
              fmt::format("the {} must be a whole number from {} to {}, not {:g}", what, least, most, value));
}

Value combine(std::string_view word, const Value& a, const Value& b) {
  const size_t arithmetic = std::string_view("+-*/").find(word);
  if (arithmetic == std::string_view::npos) {
    const Number left = a.number();
    return value_of(word == "mod" ? modulo(left, b.number()) : compare(word, left, b.number()));
  }
  const Op op = std::array{Op::add, Op::subtract, Op::multiply, Op::divide}[arithmetic];
  if (!a.is_color && !b.is_color) return value_of(apply(op, a.number(), b.number()));
  // The product of two colours is a tint, as in an art program.
  const float scale = a.is_color && b.is_color && op == Op::multiply ? 255 : 1;
  Color result = a.is_color ? a.parts : b.parts;
  for (size_t i = 0; i < 3; ++i) result[i] = apply(op, a.parts[i], b.parts[i]) / scale;
  return value_of(result);
}

}  // namespace spritebake::formula
