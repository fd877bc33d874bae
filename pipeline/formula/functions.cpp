#include "formula/functions.hpp"

#include <algorithm>
#include <array>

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

namespace {

constexpr int most_octaves = 12;
/// At the last octave, a period is still a whole number that a float holds.
constexpr int longest_period = 8192;
constexpr int largest_seed = 1 << 24;

template <Op op>
Value unary(Arguments a) {
  return value_of(apply(op, a[0].number()));
}

template <Op op>
Value extreme(Arguments a) {
  Number result = a[0].number();
  for (const Value& next : a.subspan(1)) result = apply(op, result, next.number());
  return value_of(result);
}

Number magnitude(Number a) { return apply(Op::abs, a); }
Number cosine(Number degrees) { return apply(Op::sin, degrees + 90.F); }

/// Applies `operation` to two numbers, or to each channel of two colours.
template <class Operation>
Value pairwise(const Value& a, const Value& b, Operation operation) {
  if (!a.is_color) return value_of(operation(a.number(), b.number()));
  Color result = a.color();
  std::ranges::transform(result, b.color(), result.begin(), operation);
  return value_of(result);
}

Value mixed(const Value& a, const Value& b, Number share) {
  const Number t = saturated(share);
  return pairwise(a, b, [&](Number from, Number to) { return from.node == to.node ? from : from + (to - from) * t; });
}

Value gradient(Arguments a) {
  const Number place = a[0].number() * static_cast<float>(a.size() - 2);
  Value result = a[1];
  for (size_t stop = 2; stop < a.size(); ++stop) result = mixed(result, a[stop], place - static_cast<float>(stop - 2));
  return result;
}

Value smoothstep(Arguments a) {
  const Number from = a[0].number();
  const Number to = a[1].number();
  const Number value = a[2].number();
  const Number t = choose(to - from, saturated((value - from) / (to - from)), 1.F - less(value, from));
  return value_of(t * t * (3.F - 2.F * t));
}

/// Abramowitz and Stegun's 4.4.47 on an eighth of a turn, good to a thousandth of a degree.
Value angle(Arguments a) {
  const Number x = a[0].number();
  const Number y = a[1].number();
  const Number ratio = least(magnitude(x), magnitude(y)) / most(magnitude(x), magnitude(y));
  Number series = x.graph->constant(0.0208351F);
  for (const float term : {-0.0851330F, 0.1801410F, -0.3302995F, 0.9998660F}) series = series * (ratio * ratio) + term;
  Number degrees = series * ratio * 57.29578F;
  degrees = choose(less(magnitude(x), magnitude(y)), 90.F - degrees, degrees);
  degrees = choose(less(x, 0.F), 180.F - degrees, degrees);
  return value_of(choose(less(y, 0.F), 360.F - degrees, degrees));
}

Value brightened(Arguments a) {
  Color color = a[0].color();
  const Number lighter = saturated(a[1].number());
  const Number darker = saturated(0.F - a[1].number());
  for (Number& channel : std::span(color).first(3)) channel = channel + (255.F - channel) * lighter - channel * darker;
  return value_of(color);
}

/// Rodrigues' rotation about the axis of the greys.
Value hue_turned(Arguments a) {
  const Color& from = a[0].color();
  const Number along = cosine(a[1].number());
  const Number across = apply(Op::sin, a[1].number()) * 0.57735027F;
  const Number grey = (from[0] + from[1] + from[2]) / 3.F;
  Color to = from;
  for (size_t i = 0; i < 3; ++i)
    to[i] = grey + (from[i] - grey) * along + (from[(i + 2) % 3] - from[(i + 1) % 3]) * across;
  return value_of(to);
}

Value from_channels(Arguments a) {
  Color color;
  color.back() = a[0].number().graph->constant(255);
  std::ranges::transform(a, color.begin(), &Value::number);
  return value_of(color);
}

Value faded(Arguments a) {
  Color color = a[0].color();
  color.back() = color.back() * saturated(a[1].number());
  return value_of(color);
}

Value lightness(Arguments a) {
  const Color& color = a[0].color();
  return value_of((color[0] * 77.F + color[1] * 150.F + color[2] * 29.F) / (256.F * 255.F));
}

int octaves_of(const Value& value) { return value.whole("number of octaves", 1, most_octaves); }

Value line_noise(Arguments a) {
  const Number x = a[0].number();
  const int octaves = octaves_of(a[1]);
  return value_of(noise_1d(read_lattice(x, x.graph->constant(0), a[2], {}), octaves));
}

/// From the arguments x and y, and those from `seed` on.
Lattice lattice_of(Arguments a, size_t seed) {
  const Number x = a[0].number();
  return read_lattice(x, a[1].number(), a[seed], a.subspan(seed + 1));
}

Value plane_noise(Arguments a) {
  const int octaves = octaves_of(a[2]);
  return value_of(noise_2d(lattice_of(a, 3), octaves));
}

template <Number Dot::*part>
Value of_nearest(Arguments a) {
  return value_of(cellular(lattice_of(a, 2)).nearest.*part);
}

Value cell_edge(Arguments a) {
  const Cellular found = cellular(lattice_of(a, 2));
  return value_of(found.second_distance - found.nearest.distance);
}

constexpr std::string_view cell_parameters = "x, y, seed";
constexpr std::string_view tiled_cell_parameters = "x, y, seed, columns, rows";

constexpr Function functions[] = {
    {"abs", "a", unary<Op::abs>},
    {"floor", "a", unary<Op::floor>},
    {"sqrt", "a", unary<Op::sqrt>},
    {"sin", "degrees", unary<Op::sin>},
    {"cos", "degrees", [](Arguments a) { return value_of(cosine(a[0].number())); }},
    {"sqr", "a", [](Arguments a) { return value_of(a[0].number() * a[0].number()); }},
    {"round", "a", [](Arguments a) { return value_of(whole_part(a[0].number() + 0.5F)); }},
    {"fract", "a", [](Arguments a) { return value_of(a[0].number() - whole_part(a[0].number())); }},
    {"min", "a, b, ...", extreme<Op::min>},
    {"max", "a, b, ...", extreme<Op::max>},
    {"clamp", "a, low, high",
     [](Arguments a) { return value_of(least(extreme<Op::max>(a.first(2)).number(), a[2].number())); }},
    {"smoothstep", "from, to, a", smoothstep},
    {"length", "x, y", [](Arguments a) { return value_of(length(a[0].number(), a[1].number())); }},
    {"angle", "x, y", angle},
    {"if", "condition, a, b",
     [](Arguments a) {
       return pairwise(a[1], a[2], [&](Number yes, Number no) { return choose(a[0].number(), yes, no); });
     }},
    {"mix", "a, b, t", [](Arguments a) { return mixed(a[0], a[1], a[2].number()); }},
    {"gradient", "t, a, b, ...", gradient},
    {"rgb", "red, green, blue", from_channels},
    {"rgb", "red, green, blue, alpha", from_channels},
    {"bright", "colour, amount", brightened},
    {"hue", "colour, degrees", hue_turned},
    {"fade", "colour, opacity", faded},
    {"lightness", "colour", lightness},
    {"rand", cell_parameters, [](Arguments a) { return value_of(random_of(lattice_of(a, 2))); }},
    {"noise", "x, octaves, seed", line_noise},
    {"noise", "x, y, octaves, seed", plane_noise},
    {"noise", "x, y, octaves, seed, columns, rows", plane_noise},
    {"cells", cell_parameters, of_nearest<&Dot::distance>},
    {"cells", tiled_cell_parameters, of_nearest<&Dot::distance>},
    {"cell_dx", cell_parameters, of_nearest<&Dot::dx>},
    {"cell_dx", tiled_cell_parameters, of_nearest<&Dot::dx>},
    {"cell_dy", cell_parameters, of_nearest<&Dot::dy>},
    {"cell_dy", tiled_cell_parameters, of_nearest<&Dot::dy>},
    {"cell_luck", cell_parameters, of_nearest<&Dot::luck>},
    {"cell_luck", tiled_cell_parameters, of_nearest<&Dot::luck>},
    {"cell_edge", cell_parameters, cell_edge},
    {"cell_edge", tiled_cell_parameters, cell_edge},
};

}  // namespace

bool Function::takes(size_t count) const {
  const auto commas = static_cast<size_t>(std::ranges::count(parameters, ','));
  return parameters.ends_with("...") ? count >= commas : count == commas + 1;
}

std::span<const Function> built_in_functions() { return functions; }

Lattice read_lattice(Number x, Number y, const Value& seed, Arguments period) {
  Lattice lattice{x, y, seed.whole("seed", -largest_seed, largest_seed)};
  if (!period.empty()) {
    lattice.period = {period[0].whole("number of columns", 0, longest_period),
                      period[1].whole("number of rows", 0, longest_period)};
  }
  return lattice;
}

}  // namespace spritebake::formula
