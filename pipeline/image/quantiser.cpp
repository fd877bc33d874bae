// The palette is found in three steps: splitting the histogram into several times as many boxes as are wanted, merging
// those by Ward's method, and moving the means by Lloyd's method.
#include "image/quantiser.hpp"

#include <algorithm>
#include <queue>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

constexpr size_t most_cells = 1 << 15;
constexpr int slot_bits = 16;
constexpr size_t boxes_for_each_tone = 3;

struct Sample {
  Tone tone;
  int64_t weight;
};

bool is_opaque(const Tone& tone) { return tone[3] == opaque_tone; }

/// What merging two clusters adds to the squared error.
int64_t merging_cost(int distance, int64_t a, int64_t b) { return distance * (16 * a * b / (a + b)); }

struct Box {
  std::span<Sample> samples;
  Cluster all;
  /// The box's squared error. `widest` is the channel that contributes most to it.
  int64_t error = 0;
  size_t widest = 0;

  explicit Box(std::span<Sample> own) : samples(own) {
    for (const Sample& sample : samples) all.add(sample.tone, sample.weight);
    const Tone mean = all.mean();
    std::array<int64_t, 4> errors{};
    for (const Sample& sample : samples) {
      for (size_t i = 0; i < errors.size(); ++i)
        errors[i] += sample.weight * ((sample.tone[i] - mean[i]) * (sample.tone[i] - mean[i]));
    }
    widest = static_cast<size_t>(std::ranges::max_element(errors) - errors.begin());
    error = errors[0] + errors[1] + errors[2] + errors[3];
  }

  /// Orders boxes by error. Ties are broken by position, so that no two boxes compare equal.
  bool operator<(const Box& other) const {
    return std::pair(error, samples.data()) < std::pair(other.error, other.samples.data());
  }

  /// Partitions the samples in two. It cuts at the mean of the widest channel, and then moves the cut midway between
  /// the means of the two halves. Returns the size of the first part. Neither part is empty.
  size_t split() const {
    const auto is_low = [&](const Sample& sample) { return sample.tone[widest] * all.weight <= all.sum[widest]; };
    std::array<Cluster, 2> halves;
    for (const Sample& sample : samples) halves[is_low(sample) ? 0 : 1].add(sample.tone, sample.weight);
    const Tone low = halves[0].mean();
    const Tone high = halves[1].mean();
    const auto count_first = [&](auto is_first) {
      return static_cast<size_t>(std::ranges::partition(samples, is_first).begin() - samples.begin());
    };
    const size_t first = count_first(
        [&](const Sample& one) { return squared_distance(one.tone, low) < squared_distance(one.tone, high); });
    return first > 0 && first < samples.size() ? first : count_first(is_low);
  }
};

/// Splits the samples into up to `count` boxes, and returns each box's cluster. No box mixes opaque and translucent
/// samples. The result is sorted, so it does not depend on the order of the samples within a box.
std::vector<Cluster> split_into_boxes(std::span<Sample> samples, size_t count) {
  const auto opaque =
      static_cast<size_t>(std::ranges::partition(samples, is_opaque, &Sample::tone).begin() - samples.begin());
  std::priority_queue<Box> boxes;
  for (const std::span<Sample> some : {samples.first(opaque), samples.subspan(opaque)}) {
    if (!some.empty()) boxes.emplace(some);
  }
  while (boxes.size() < count && boxes.top().error > 0) {
    const Box box = boxes.top();
    boxes.pop();
    const size_t first = box.split();
    boxes.emplace(box.samples.first(first));
    boxes.emplace(box.samples.subspan(first));
  }
  std::vector<Cluster> clusters;
  for (; !boxes.empty(); boxes.pop()) clusters.push_back(boxes.top().all);
  return clusters;
}

/// Merges clusters by Ward's method: each step merges the pair that adds the least error.
class Merger {
 public:
  explicit Merger(std::span<const Cluster> clusters) {
    for (const Cluster& cluster : clusters) nodes_.push_back({cluster, cluster.mean()});
    for (size_t i = 0; i < nodes_.size(); ++i) find_partner(i);
  }

  std::vector<Tone> merge_down_to(size_t count) {
    while (nodes_.size() > count) {
      const auto first = static_cast<size_t>(std::ranges::min_element(nodes_, {}, &Node::cost) - nodes_.begin());
      // A merge can only raise the other nodes' costs. So a stale cost is recomputed only when it is the lowest.
      if (nodes_[first].is_outdated) {
        find_partner(first);
      } else {
        merge(first, nodes_[first].partner);
      }
    }
    std::vector<Tone> tones(nodes_.size());
    std::ranges::transform(nodes_, tones.begin(), &Node::mean);
    return tones;
  }

 private:
  struct Node {
    Cluster cluster;
    Tone mean;
    int64_t cost = 0;
    size_t partner = 0;
    bool is_outdated = false;
  };

  void find_partner(size_t index) {
    Node& node = nodes_[index];
    node.cost = INT64_MAX;
    node.is_outdated = false;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& other = nodes_[i];
      const int distance = squared_distance(node.mean, other.mean);
      if (distance * (8 * std::min(node.cluster.weight, other.cluster.weight)) >= node.cost || i == index) continue;
      // An opaque cluster and a translucent one merge only if nothing else is left.
      const int64_t cost = is_opaque(node.mean) != is_opaque(other.mean)
                               ? INT64_MAX - 1
                               : merging_cost(distance, node.cluster.weight, other.cluster.weight);
      if (cost >= node.cost) continue;
      node.cost = cost;
      node.partner = i;
    }
  }

  void merge(size_t kept, size_t gone) {
    Node& node = nodes_[kept];
    if (is_opaque(node.mean) == is_opaque(nodes_[gone].mean)) {
      node.cluster.add(nodes_[gone].cluster);
    } else if (!is_opaque(node.mean)) {
      node.cluster = nodes_[gone].cluster;
    }
    node.mean = node.cluster.mean();
    const size_t last = nodes_.size() - 1;
    for (Node& other : nodes_) {
      other.is_outdated = other.is_outdated || other.partner == kept || other.partner == gone;
      if (other.partner == last) other.partner = gone;
    }
    nodes_[gone] = nodes_[last];
    nodes_.pop_back();
  }

  std::vector<Node> nodes_;
};

/// Runs one round of Lloyd's method on the first `count` palette entries. Each entry moves to its cluster's mean, and
/// then past it by `overshoot` eighths of the distance, which converges in fewer rounds.
void move_to_means(std::span<Tone> palette, size_t count, std::span<const Tone> tones, std::span<const Sample> samples,
                   int overshoot) {
  constexpr size_t run = 4096;
  const NearestFinder finder(palette);
  std::vector<uint8_t> nearest(tones.size());
  parallel_for((tones.size() + run - 1) / run, [&](size_t i) {
    const size_t length = std::min(run, tones.size() - i * run);
    finder.find(tones.subspan(i * run, length), std::span(nearest).subspan(i * run, length));
  });
  std::vector<Cluster> clusters(palette.size());
  for (size_t i = 0; i < tones.size(); ++i) clusters[nearest[i]].add(tones[i], samples[i].weight);
  for (size_t i = 0; i < count; ++i) {
    if (clusters[i].weight == 0) continue;
    const Tone mean = clusters[i].mean();
    const auto moved = [&](size_t channel, int most) {
      return static_cast<int16_t>(
          std::clamp(mean[channel] + (mean[channel] - palette[i][channel]) * overshoot / 8, 0, most));
    };
    const int16_t alpha = is_opaque(palette[i]) ? opaque_tone : moved(3, opaque_tone - tone_steps);
    palette[i] = {moved(0, alpha), moved(1, alpha), moved(2, alpha), alpha};
  }
}

}  // namespace

Tone Cluster::mean() const {
  Tone tone;
  for (size_t i = 0; i < tone.size(); ++i) tone[i] = static_cast<int16_t>((sum[i] + weight / 2) / weight);
  return tone;
}

Histogram::Histogram() : slots_(size_t{1} << slot_bits) { cells_.reserve(most_cells + 1); }

Cluster& Histogram::cell_for(const Tone& tone) {
  uint64_t key = is_opaque(tone) ? 1 : 0;
  for (const int16_t channel : tone) key = key << 8 | static_cast<uint64_t>(channel >> width_bits_);
  auto slot = static_cast<size_t>(key * 0x9E3779B97F4A7C15U >> (64 - slot_bits));
  for (; slots_[slot] != 0; slot = (slot + 1) % (size_t{1} << slot_bits)) {
    if (slots_[slot] >> 24 == key) return cells_[static_cast<size_t>(slots_[slot] & 0xFFFFFF) - 1];
  }
  slots_[slot] = key << 24 | (cells_.size() + 1);
  return cells_.emplace_back();
}

void Histogram::add(const Tone& tone, int64_t count) {
  cell_for(tone).add(tone, count);
  while (cells_.size() > most_cells) {
    ++width_bits_;
    std::ranges::fill(slots_, 0);
    const std::vector<Cluster> finer = cells_;
    cells_.clear();
    for (const Cluster& cell : finer) cell_for(cell.mean()).add(cell);
  }
}

std::vector<Tone> choose_tones(const Histogram& histogram, size_t count, bool has_clear, int rounds) {
  std::vector<Sample> samples;
  for (const Cluster& cell : histogram.cells()) samples.push_back({cell.mean(), cell.weight});
  if (samples.empty()) return {};
  std::vector<Tone> palette = Merger(split_into_boxes(samples, boxes_for_each_tone * count)).merge_down_to(count);
  count = palette.size();
  if (has_clear) palette.emplace_back();
  std::vector<Tone> tones(samples.size());
  std::ranges::transform(samples, tones.begin(), &Sample::tone);
  for (int left = rounds; left-- > 0;) move_to_means(palette, count, tones, samples, left > 1 ? 6 : 0);
  palette.resize(count);
  return palette;
}

}  // namespace spritebake
