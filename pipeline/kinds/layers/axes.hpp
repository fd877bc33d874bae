// The axes of the matrix, and the two things that read them: patterns such as "body_{pose}.png", and conditions.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace spritebake::layers {

/// One bit for each axis.
using AxisSet = uint32_t;

struct Axis {
  std::string name;
  /// Empty if the axis has a mistake.
  std::vector<std::string> values;
  /// What each value means in a cell: a number is itself, and a word is its place in the list.
  std::vector<int> numbers;
  std::map<std::string, int> places;
  Suggester suggester;
};
using Axes = std::vector<Axis>;

/// The rule's "axes". Unless they have one called "palette", the names of its "palettes" are that axis.
Axes read_axes(const Json& rule, Diagnostics& diagnostics);
/// The index of an axis. Throws an Error at `where` if there is none of that name.
size_t axis_named(const Axes& axes, std::string_view name, const Position& where);

/// The value that one sprite has on each axis. It records which axes a layer reads, so that the layer can be reused
/// for every sprite that has the same values on those axes.
struct Choice {
  static constexpr int absent = -1;

  const Axes& axes;
  std::vector<int> places;
  /// The sprite's name as the rule gives it.
  std::string_view sprites;
  /// The axes in that name.
  AxisSet named = 0;
  AxisSet read = 0;

  int place(size_t axis) {
    read |= AxisSet{1} << axis;
    return places[axis];
  }
};

/// Text in which "{axis}" stands for the axis's value.
class Pattern {
 public:
  Pattern(std::string_view text, Position where, const Axes& axes);
  Pattern(const Json& value, const Axes& axes) : Pattern(value.string(), value.position(), axes) {}

  const Position& where() const { return where_; }
  /// In order of appearance, each once.
  std::vector<size_t> axes() const;
  bool is_fixed() const { return holes_.empty(); }
  /// Whether it is "{axis}" and nothing more.
  bool is_one_axis() const { return holes_.size() == 1 && holes_[0].before.empty() && end_.empty(); }

  std::string text(Choice& choice) const;
  /// For a pattern that is one axis.
  int number(Choice& choice) const;
  /// The same without the axis, and without the one of "/_-. " that parts it from the rest.
  Pattern without(size_t axis) const;

 private:
  struct Hole {
    std::string before;
    size_t axis = 0;
  };

  size_t place_of(size_t axis, Choice& choice) const;

  Position where_;
  std::vector<Hole> holes_;
  std::string end_;
};

/// A "when": each axis that it names must have one of the values given for it.
class Condition {
 public:
  Condition() = default;
  Condition(const Json& value, const Axes& axes);

  bool holds(Choice& choice) const;

 private:
  std::map<size_t, std::set<int>> wanted_;
};

}  // namespace spritebake::layers
