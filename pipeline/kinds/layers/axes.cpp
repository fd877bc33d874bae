#include "kinds/layers/axes.hpp"

#include <algorithm>
#include <limits>

namespace spritebake::layers {
namespace {

constexpr size_t most_axes = std::numeric_limits<AxisSet>::digits;
constexpr int largest_number = 65536;

std::string value_text(const Json& value) {
  return value.is_number() ? std::to_string(value.integer(0, largest_number)) : value.string();
}

bool add_value(Axis& axis, const std::string& text, int number) {
  if (!axis.places.emplace(text, static_cast<int>(axis.values.size())).second) return false;
  axis.values.push_back(text);
  axis.numbers.push_back(number);
  return true;
}

Axis read_axis(const Json& values) {
  Axis axis;
  axis.name = values.key();
  if (values.is_number()) {
    const int count = values.integer(1, largest_number);
    for (int i = 0; i < count; ++i) add_value(axis, std::to_string(i), i);
    return axis;
  }
  if (!values.is_array() || values.items().empty()) {
    values.fail(fmt::format("the axis {} has no values", in_quotes(axis.name)),
                R"(list them, as in ["left", "right"], or give their count)");
  }
  for (const Json& value : values.items()) {
    const std::string text = value_text(value);
    if (text.empty()) value.fail("a value of an axis cannot be empty", "give it a name");
    const int number = value.is_number() ? value.integer(0, largest_number) : static_cast<int>(axis.values.size());
    if (!add_value(axis, text, number)) value.fail(in_quotes(text) + " is listed twice", "remove one");
  }
  return axis;
}

}  // namespace

Axes read_axes(const Json& rule, Diagnostics& diagnostics) {
  Axes axes;
  const Json* given = rule.find("axes");
  const Json* palettes = rule.find("palettes");
  if (palettes && !palettes->members().empty() && !(given && given->find("palette"))) {
    Axis& axis = axes.emplace_back();
    axis.name = "palette";
    for (const Json& palette : palettes->members())
      add_value(axis, palette.key(), static_cast<int>(axis.values.size()));
  }
  if (!given) return axes;
  for (const Json& values : given->members()) {
    if (axes.size() == most_axes) {
      throw Error(values.key_position(), fmt::format("this axis is past the limit of {}", most_axes),
                  "split the rule into several");
    }
    axes.emplace_back().name = values.key();
    diagnostics.attempt([&] { axes.back() = read_axis(values); });
  }
  return axes;
}

size_t axis_named(const Axes& axes, std::string_view name, const Position& where) {
  Words names;
  for (const Axis& axis : axes) {
    if (axis.name == name) return names.size();
    names.emplace_back(axis.name);
  }
  throw Error(where, "there is no axis " + in_quotes(name),
              names.empty() ? R"(list its values under "axes")" : suggest(name, names));
}

Pattern::Pattern(std::string_view text, Position where, const Axes& axes) : where_(std::move(where)) {
  constexpr size_t none = std::string_view::npos;
  for (size_t open = text.find_first_of("{}"); open != none; open = text.find_first_of("{}")) {
    const size_t close = text.find_first_of("{}", open + 1);
    if (text[open] != '{' || close == none || text[close] != '}') {
      throw Error(where_, "a brace here has no partner", R"(write an axis as in "body_{pose}.png")");
    }
    const size_t axis = axis_named(axes, text.substr(open + 1, close - open - 1), where_);
    holes_.push_back({std::string(text.substr(0, open)), axis});
    text.remove_prefix(close + 1);
  }
  end_ = text;
}

std::vector<size_t> Pattern::axes() const {
  std::vector<size_t> found;
  for (const Hole& hole : holes_) {
    if (std::find(found.begin(), found.end(), hole.axis) == found.end()) found.push_back(hole.axis);
  }
  return found;
}

size_t Pattern::place_of(size_t axis, Choice& choice) const {
  const int place = choice.place(axis);
  if (place != Choice::absent) return static_cast<size_t>(place);
  const std::string& name = choice.axes[axis].name;
  throw Error(where_,
              fmt::format("the axis {} has no value in the sprite {}", in_quotes(name), in_quotes(choice.sprites)),
              fmt::format("put {{{}}} in that name", name));
}

std::string Pattern::text(Choice& choice) const {
  std::string text;
  for (const Hole& hole : holes_) text += hole.before + choice.axes[hole.axis].values[place_of(hole.axis, choice)];
  return text + end_;
}

int Pattern::number(Choice& choice) const {
  const size_t axis = holes_.front().axis;
  return choice.axes[axis].numbers[place_of(axis, choice)];
}

Pattern Pattern::without(size_t axis) const {
  const auto parts = [](char c) { return std::string_view("/_-. ").find(c) != std::string_view::npos; };
  Pattern rest = *this;
  for (size_t i = holes_.size(); i-- > 0;) {
    if (holes_[i].axis != axis) continue;
    std::string& before = rest.holes_[i].before;
    std::string& after = i + 1 < rest.holes_.size() ? rest.holes_[i + 1].before : rest.end_;
    if (!before.empty() && parts(before.back())) {
      before.pop_back();
    } else if (i == 0 && before.empty() && !after.empty() && parts(after.front())) {
      after.erase(0, 1);
    }
    after.insert(0, before);
    rest.holes_.erase(rest.holes_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return rest;
}

Condition::Condition(const Json& value, const Axes& axes) {
  for (const Json& member : value.members()) {
    const size_t index = axis_named(axes, member.key(), member.key_position());
    const Axis& axis = axes[index];
    std::set<int>& places = wanted_[index];
    if (axis.values.empty()) continue;
    for (const Json& one : member.one_or_many()) {
      const std::string text = value_text(one);
      const auto found = axis.places.find(text);
      if (found == axis.places.end()) {
        one.fail(fmt::format("the axis {} has no value {}", in_quotes(axis.name), in_quotes(text)),
                 axis.suggester.among(text, [&] { return Words(axis.values.begin(), axis.values.end()); }));
      }
      places.insert(found->second);
    }
  }
}

bool Condition::holds(Choice& choice) const {
  return std::all_of(wanted_.begin(), wanted_.end(),
                     [&](const auto& axis) { return axis.second.contains(choice.place(axis.first)); });
}

}  // namespace spritebake::layers
