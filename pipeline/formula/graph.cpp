#include "formula/graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "base/text.hpp"

namespace spritebake::formula {
namespace {

constexpr size_t most_operations = 100'000;
/// Pixels times the cost of one. It takes some seconds.
constexpr uint64_t most_work = 50'000'000'000;

std::span<const uint32_t> inputs_of(const Instruction& instruction) {
  const std::span inputs = instruction.inputs;
  switch (instruction.op) {
    case Op::x:
    case Op::y:
    case Op::constant: return {};
    case Op::floor:
    case Op::abs:
    case Op::sqrt:
    case Op::sin: return inputs.first(1);
    case Op::select: return inputs;
    default: return inputs.first(2);
  }
}

void check_work(const Program& program) {
  uint64_t cost = 0;
  for (const Instruction& step : program.steps) cost += step.op == Op::perlin ? 20 : step.op >= Op::sin ? 5 : 1;
  if (cost * program.size.area() <= most_work) return;
  throw Error({},
              fmt::format("at {} this formula takes {}, past the limit of {}", to_string(program.size),
                          count_of(cost * program.size.area(), "step"), count_of(most_work, "step")),
              "use a smaller size, fewer octaves or a smaller scatter radius");
}

}  // namespace

std::optional<float> Number::constant() const { return graph->constant_at(node); }

std::optional<float> Graph::constant_at(uint32_t node) const {
  if (nodes_[node].op != Op::constant) return std::nullopt;
  return std::bit_cast<float>(nodes_[node].argument);
}

Number Graph::constant(float value) { return add({.op = Op::constant, .argument = std::bit_cast<uint32_t>(value)}); }

// By the kernels themselves, so that folding cannot change a result.
std::optional<float> Graph::folded(const Instruction& instruction) {
  const std::span<const uint32_t> inputs = inputs_of(instruction);
  if (inputs.empty() || !std::ranges::all_of(inputs, [&](uint32_t node) { return constant_at(node).has_value(); })) {
    return std::nullopt;
  }
  for (size_t i = 0; i < inputs.size(); ++i) scratch_[i].values[0] = *constant_at(inputs[i]);
  Instruction once = instruction;
  once.inputs = {0, 1, 2};
  once.output = 3;
  run(once, scratch_.data(), 1);
  return scratch_[3].values[0];
}

Number Graph::add(const Instruction& instruction) {
  if (const std::optional<float> value = folded(instruction)) return constant(*value);
  const auto [a, b, c] = instruction.inputs;
  const Op op = instruction.op;
  if (op == Op::select && (b == c || constant_at(a))) return {this, constant_at(a) == 0.F ? c : b};
  if ((op == Op::add || op == Op::subtract) && constant_at(b) == 0.F) return {this, a};
  if ((op == Op::multiply || op == Op::divide) && constant_at(b) == 1.F) return {this, a};

  const auto [found, is_new] = known_.emplace(instruction, static_cast<uint32_t>(nodes_.size()));
  if (is_new) nodes_.push_back(instruction);
  if (nodes_.size() > most_operations) {
    throw Error({}, "this formula is past the limit of " + count_of(most_operations, "operation"),
                "use fewer octaves, or a smaller scatter radius");
  }
  return {this, found->second};
}

Program Graph::finish(const std::array<Number, 4>& channels, Size size) const {
  // Inputs come before their users, so 0 can stand for "never used".
  std::vector<size_t> last_use(nodes_.size());
  for (const Number channel : channels) last_use[channel.node] = nodes_.size();
  for (size_t i = nodes_.size(); i-- > 0;) {
    if (last_use[i] == 0) continue;
    for (const uint32_t input : inputs_of(nodes_[i])) last_use[input] = std::max(last_use[input], i);
  }

  Program program{size};
  std::vector<uint32_t> row_of(nodes_.size());
  std::vector<uint32_t> free_rows;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    if (last_use[i] == 0) continue;
    Instruction step = nodes_[i];
    const std::span<const uint32_t> inputs = inputs_of(nodes_[i]);
    for (size_t k = 0; k < inputs.size(); ++k) {
      step.inputs[k] = row_of[inputs[k]];
      if (last_use[inputs[k]] != i || constant_at(inputs[k])) continue;
      free_rows.push_back(step.inputs[k]);
      last_use[inputs[k]] = 0;  // or a * a would free its row twice
    }
    if (step.op == Op::constant || free_rows.empty()) free_rows.push_back(program.rows++);
    row_of[i] = step.output = free_rows.back();
    free_rows.pop_back();
    (step.op == Op::constant ? program.constants : program.steps).push_back(step);
  }
  std::ranges::transform(channels, program.channels.begin(), [&](Number channel) { return row_of[channel.node]; });
  check_work(program);
  return program;
}

Number apply(Op op, Operand a, Operand b, Operand c) {
  const std::array operands{a, b, c};
  Graph* graph = a.number.graph != nullptr   ? a.number.graph
                 : b.number.graph != nullptr ? b.number.graph
                                             : c.number.graph;
  assert(graph != nullptr);
  Instruction instruction{op};
  for (size_t i = 0; i < inputs_of(instruction).size(); ++i) {
    const Operand& operand = operands[i];
    instruction.inputs[i] = (operand.number.graph != nullptr ? operand.number : graph->constant(operand.value)).node;
  }
  return graph->add(instruction);
}

namespace {

enum Stream : int { dot_x = 1, dot_y, dot_luck, first_octave };

uint32_t stream_seed(const Lattice& at, int stream) {
  return static_cast<uint32_t>(hash_bytes(fmt::format("{} {}", at.seed, stream)).low);
}

Lattice cell_at(Lattice at, Point offset) {
  const auto moved = [](Number coordinate, int by, int period) {
    const Number cell = whole_part(coordinate) + static_cast<float>(by);
    return period == 0 ? cell : modulo(cell, static_cast<float>(period));
  };
  at.x = moved(at.x, offset.x, at.period.w);
  at.y = moved(at.y, offset.y, at.period.h);
  return at;
}

template <class Octave>
Number sum_octaves(Lattice at, int octaves, Octave octave) {
  Number sum = octave(at, first_octave);
  float weight = 1;
  for (int i = 1; i < octaves; ++i) {
    at = {at.x * 2.F, at.y * 2.F, at.seed, {2 * at.period.w, 2 * at.period.h}};
    weight /= 2;
    sum = sum + octave(at, first_octave + i) * weight;
  }
  return sum / (2 - weight);
}

/// From the corner of the pixel's cell.
std::pair<Number, Number> point_at(const Lattice& at, Point offset) {
  const Lattice cell = cell_at(at, offset);
  return {random_of(cell, dot_x) + static_cast<float>(offset.x), random_of(cell, dot_y) + static_cast<float>(offset.y)};
}

}  // namespace

Number random_of(const Lattice& at, int stream) {
  return at.x.graph->add({Op::random, {at.x.node, at.y.node}, stream_seed(at, stream)});
}

Number noise_2d(const Lattice& at, int octaves) {
  return sum_octaves(at, octaves, [](const Lattice& scaled, int stream) {
    return scaled.x.graph->add(
        {Op::perlin, {scaled.x.node, scaled.y.node}, stream_seed(scaled, stream), scaled.period});
  });
}

Number noise_1d(const Lattice& at, int octaves) {
  return sum_octaves(at, octaves, [](const Lattice& scaled, int stream) {
    const Number t = scaled.x - whole_part(scaled.x);
    const auto slope = [&](int side) {
      return (random_of(cell_at(scaled, {side, 0}), stream) * 4.F - 2.F) * (t - static_cast<float>(side));
    };
    return slope(0) + (slope(1) - slope(0)) * (t * t * t * (t * (t * 6.F - 15.F) + 10.F));
  });
}

Dot dot_at(const Lattice& at, Point offset) {
  const auto [x, y] = point_at(at, offset);
  const Number dx = at.x - whole_part(at.x) - x;
  const Number dy = at.y - whole_part(at.y) - y;
  return {dx, dy, length(dx, dy), random_of(cell_at(at, offset), dot_luck)};
}

Number room_at(const Lattice& at, Point offset) {
  const std::pair<Number, Number> own = point_at(at, offset);
  Number least_square = at.x.graph->constant(1);
  for_cells_within(1, [&](Point step) {
    if (step == Point{}) return;
    const auto [x, y] = point_at(at, {offset.x + step.x, offset.y + step.y});
    least_square = least(least_square, (x - own.first) * (x - own.first) + (y - own.second) * (y - own.second));
  });
  return apply(Op::sqrt, least_square);
}

// The two nearest points can lie two cells away. Searching only the eight neighbours would show the grid as seams.
Cellular cellular(const Lattice& at) {
  Cellular found{dot_at(at, {}), at.x.graph->constant(3)};
  for_cells_within(2, [&](Point offset) {
    if (offset == Point{}) return;
    const Dot dot = dot_at(at, offset);
    const Dot& best = found.nearest;
    const Number wins = less(dot.distance, best.distance);
    found = {{choose(wins, dot.dx, best.dx), choose(wins, dot.dy, best.dy), least(dot.distance, best.distance),
              choose(wins, dot.luck, best.luck)},
             least(found.second_distance, most(dot.distance, best.distance))};
  });
  return found;
}

void for_cells_within(int reach, const std::function<void(Point)>& visit) {
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) visit({x, y});
  }
}

}  // namespace spritebake::formula
