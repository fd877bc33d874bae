#include "formula/compiler.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "formula/functions.hpp"

namespace spritebake::formula {
namespace {

std::string without_spaces(std::string_view word) {
  while (word.starts_with(' ')) word.remove_prefix(1);
  while (word.ends_with(' ')) word.remove_suffix(1);
  return std::string(word);
}

Definition read_heading(const Json& member) {
  const std::string key = without_spaces(member.key());
  const size_t open = key.ends_with(')') ? key.find('(') : std::string::npos;
  Definition definition;
  definition.name = without_spaces(key.substr(0, open));
  if (open != std::string::npos) {
    for (const std::string_view parameter : split(std::string_view(key).substr(open + 1, key.size() - open - 2), ',')) {
      definition.parameters.push_back(without_spaces(parameter));
    }
  }
  const auto is_parameter = [&](const std::string& name) {
    return is_name(name) && std::ranges::count(definition.parameters, name) == 1;
  };
  constexpr size_t most_parameters = 32;
  if (definition.parameters.size() > most_parameters) {
    throw Error(member.key_position(), "this function is past the limit of " + count_of(most_parameters, "parameter"));
  }
  if (!is_name(definition.name) || !std::ranges::all_of(definition.parameters, is_parameter)) {
    throw Error(
        member.key_position(), in_quotes(key) + " cannot be defined",
        R"x(write a name of letters, digits and "_", or a function with distinct parameters such as "ring(r, width)")x");
  }
  if (definition.name.size() == 1 && std::string_view("xywh").find(definition.name) != std::string_view::npos) {
    throw Error(member.key_position(), fmt::format("{} is the texture's own", definition.name), "choose another name");
  }
  return definition;
}

}  // namespace

Definitions::Definitions(const Json* object, const Definitions* outer, Diagnostics& diagnostics) : outer_(outer) {
  std::span<const Json> members;
  if (object != nullptr) is_sound_ = diagnostics.attempt([&] { members = object->members(); });
  for (const Json& member : members) is_sound_ = diagnostics.attempt([&] { add(member); }) && is_sound_;
}

void Definitions::add(const Json& member) {
  Definition definition = read_heading(member);
  definition.body = parse(member);
  const std::string name = definition.name;
  if (!own_.emplace(name, std::move(definition)).second) {
    throw Error(member.key_position(), in_quotes(name) + " is defined twice", "rename one of them");
  }
}

namespace {

/// Both count with definitions written out.
constexpr int deepest = 1024;
constexpr size_t most_parts = 1'000'000;
/// In spacings.
constexpr float largest_radius = 3;

constexpr std::string_view scatter_name = "scatter";
constexpr std::string_view scatter_usage =
    "scatter(x, y, spacing, radius, seed, shape), or with columns and rows after the shape";

struct Scope {
  const Definitions* definitions = nullptr;
  /// Parameters, and the names that `scatter` gives its shape.
  std::map<std::string_view, Value> locals;
};

struct Found {
  const Definition* definition = nullptr;
  const Definitions* owner = nullptr;
};

Found find_definition(const std::string& name, const Scope& scope) {
  for (const Definitions* set = scope.definitions; set != nullptr; set = set->outer()) {
    if (const auto found = set->own().find(name); found != set->own().end()) return {&found->second, set};
  }
  return {};
}

[[noreturn]] void fail_at(const Expression& expression, std::string message, std::string note = {}) {
  throw Error(expression.place.position(), std::move(message), std::move(note));
}

[[noreturn]] void fail_on_count(const Expression& use, const std::string& usage) {
  fail_at(use, fmt::format("{} cannot take {}", use.word, count_of(use.operands.size(), "argument")), "write " + usage);
}

using DotKey = std::tuple<uint32_t, uint32_t, int, Size, Point>;

class Compiler {
 public:
  explicit Compiler(Size size)
      : own_values_{{"x", graph_.add({Op::x})},
                    {"y", graph_.add({Op::y})},
                    {"w", graph_.constant(static_cast<float>(size.w))},
                    {"h", graph_.constant(static_cast<float>(size.h))}} {}

  const Graph& graph() const { return graph_; }

  Value evaluate(const Expression& expression, const Scope& scope) {
    if (++depth_ > deepest || ++parts_ > most_parts) {
      throw Error({}, fmt::format("with its definitions written out, this formula is past the limit of {} or {}",
                                  count_of(deepest, "level"), count_of(most_parts, "part")));
    }
    Value value = evaluate_form(expression, scope);
    value.place = expression.place;
    --depth_;
    return value;
  }

 private:
  using Form = Expression::Form;
  using Use = std::pair<const Definition*, std::vector<uint32_t>>;

  Value evaluate_form(const Expression& expression, const Scope& scope) {
    if (expression.form == Form::number) return value_of(graph_.constant(expression.number));
    if (expression.form == Form::color) {
      const auto [r, g, b, a] = expression.color;
      return value_of(Color{graph_.constant(r), graph_.constant(g), graph_.constant(b), graph_.constant(a)});
    }
    if (expression.form == Form::name || expression.form == Form::call) return look_up(expression, scope);
    Value result = evaluate(expression.operands.front(), scope);
    if (expression.form == Form::prefix && expression.word != "+") {
      return value_of(expression.word == "-" ? 0.F - result.number() : apply(Op::equal, result.number(), 0.F));
    }
    for (size_t i = 0; i < expression.operators.size(); ++i) {
      result = combine(expression.operators[i], result, evaluate(expression.operands[i + 1], scope));
      result.place = expression.place;
    }
    return result;
  }

  Value look_up(const Expression& use, const Scope& scope) {
    const bool is_call = use.form == Form::call;
    if (!is_call && scope.locals.contains(use.word)) return scope.locals.at(use.word);
    if (!is_call && own_values_.contains(use.word)) return value_of(own_values_.at(use.word));
    // A value may have the name of a built-in function, which a call still finds.
    const Found found = find_definition(use.word, scope);
    if (found.definition != nullptr && (!is_call || !found.definition->parameters.empty()))
      return expand(found, use, scope);
    if (use.word == scatter_name) return scatter(use, scope);

    std::vector<std::string> usages;
    for (const Function& function : built_in_functions()) {
      if (function.name != use.word) continue;
      if (function.takes(use.operands.size())) return function.call(arguments_of(use.operands, scope));
      usages.push_back(fmt::format("{}({})", function.name, function.parameters));
    }
    if (!usages.empty()) fail_on_count(use, join(usages, " or "));
    fail_on_name(use, scope);
  }

  [[noreturn]] void fail_on_name(const Expression& use, const Scope& scope) const {
    Words values = keys_of(own_values_);
    Words functions = {scatter_name};
    for (const auto& local : scope.locals) values.push_back(local.first);
    for (const Function& function : built_in_functions()) {
      if (functions.back() != function.name) functions.push_back(function.name);
    }
    for (const Definitions* set = scope.definitions; set != nullptr; set = set->outer()) {
      for (const auto& [name, definition] : set->own())
        (definition.parameters.empty() ? values : functions).push_back(name);
    }
    if (use.form == Form::name) {
      const bool is_of_scatter = std::ranges::count(Words{"dx", "dy", "luck", "room"}, use.word) > 0;
      fail_at(use, "unknown name " + in_quotes(use.word),
              is_of_scatter ? "only the shape of a scatter has it; pass it to a definition as a parameter"
                            : suggest(use.word, values));
    }
    if (std::ranges::count(values, use.word) > 0)
      fail_at(use, use.word + " is a value, not a function", R"(a product needs "*")");
    fail_at(use, "unknown function " + in_quotes(use.word), suggest(use.word, functions));
  }

  std::vector<Value> arguments_of(std::span<const Expression> expressions, const Scope& scope) {
    std::vector<Value> values;
    values.reserve(expressions.size());
    for (const Expression& expression : expressions) values.push_back(evaluate(expression, scope));
    return values;
  }

  Value expand(const Found& found, const Expression& use, const Scope& scope) {
    const Definition& definition = *found.definition;
    if (use.operands.size() != definition.parameters.size()) {
      fail_on_count(use, fmt::format("{}({})", definition.name, join(definition.parameters, ", ")));
    }
    Scope inner{found.owner};
    Use key{&definition, {}};
    for (size_t i = 0; i < use.operands.size(); ++i) {
      const Value& argument = inner.locals[definition.parameters[i]] = evaluate(use.operands[i], scope);
      key.second.push_back(argument.is_color ? 1 : 0);
      for (const Number part : argument.parts) key.second.push_back(part.node);
    }
    if (const auto known = expanded_.find(key); known != expanded_.end()) return known->second;

    if (auto link = std::ranges::find(open_, &definition); link != open_.end()) {
      std::string cycle;
      for (; link != open_.end(); ++link) cycle += (*link)->name + " -> ";
      fail_at(use, fmt::format("{} is defined by itself: {}{}", use.word, cycle, use.word), "formulas cannot recurse");
    }
    open_.push_back(&definition);
    const Value value = evaluate(definition.body, inner);
    open_.pop_back();
    return expanded_[key] = value;
  }

  /// A cell's point and its room. They are kept, since a scatter inside another asks for the same ones many times.
  std::pair<Dot, Number> scattered_dot(const Lattice& lattice, Point offset) {
    const DotKey key(lattice.x.node, lattice.y.node, lattice.seed, lattice.period, offset);
    if (const auto known = dots_.find(key); known != dots_.end()) return known->second;
    const Dot dot = dot_at(lattice, offset);
    return dots_[key] = {dot, room_at(lattice, offset)};
  }

  /// The shape is evaluated for every point that could lie within the radius, so no cell's edge can cut one.
  Value scatter(const Expression& call, const Scope& scope) {
    if (call.operands.size() != 6 && call.operands.size() != 8) fail_on_count(call, std::string(scatter_usage));
    const std::vector<Value> given = arguments_of(std::span(call.operands).first(5), scope);
    const float spacing = given[2].fixed("spacing");
    const float radius = given[3].fixed("radius");
    const bool is_in_reach = spacing > 0 && radius > 0 && radius / spacing <= largest_radius;
    if (!is_in_reach) {
      fail_at(call.operands[3],
              fmt::format("the radius must be above 0 and at most {} times the spacing", largest_radius));
    }
    const Number x = given[0].number() / spacing;
    const Lattice lattice = read_lattice(x, given[1].number() / spacing, given[4],
                                         arguments_of(std::span(call.operands).subspan(6), scope));
    Number result = graph_.constant(0);
    Scope inner = scope;
    for_cells_within(static_cast<int>(std::ceil(radius / spacing)), [&](Point offset) {
      const auto [dot, room] = scattered_dot(lattice, offset);
      inner.locals["dx"] = value_of(dot.dx * spacing);
      inner.locals["dy"] = value_of(dot.dy * spacing);
      inner.locals["luck"] = value_of(dot.luck);
      inner.locals["room"] = value_of(room * spacing);
      const Number shape = evaluate(call.operands[5], inner).number();
      result = most(result, choose(less(dot.distance * spacing, radius), shape, 0.F));
    });
    return value_of(result);
  }

  Graph graph_;
  std::map<std::string_view, Number> own_values_;
  std::map<Use, Value> expanded_;
  std::map<DotKey, std::pair<Dot, Number>> dots_;
  std::vector<const Definition*> open_;
  int depth_ = 0;
  size_t parts_ = 0;
};

}  // namespace

SharedProgram compile(const Formula& formula, Size size, const Inputs& inputs) {
  try {
    Compiler compiler(size);
    Scope scope{formula.definitions};
    for (const auto& [name, input] : inputs)
      scope.locals[name] = compiler.evaluate(*input.expression, {input.definitions});
    const Value result = compiler.evaluate(*formula.expression, scope);
    return std::make_shared<const Program>(compiler.graph().finish(result.color(), size));
  } catch (const Error& error) {
    // A limit is passed by the formula as a whole.
    if (error.diagnostic().position.file.empty()) throw error.at(formula.expression->place.position());
    throw;
  }
}

}  // namespace spritebake::formula
