// "Did you mean ...?": the known word that is nearest to a mistyped one.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace spritebake {
namespace {

/// Words are compared by this many bytes at most.
constexpr size_t longest_word = 200;
constexpr size_t most_listed = 12;
/// A `Suggester` searches the whole of a list up to this length.
constexpr size_t longest_short_list = 512;
/// In a longer list, it looks this far to each side of the place where the word would be sorted.
constexpr std::ptrdiff_t window_reach = 8;

/// A word as it is compared.
std::string folded_word(std::string_view word) {
  return fold_case(word.substr(0, longest_word)).substr(0, longest_word);
}

/// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment) between two folded words.
/// It gives up once the distance is sure to reach `limit`, and then returns `limit` or more.
size_t edit_distance(std::string_view a, std::string_view b, size_t limit) {
  if (a.size() < b.size()) std::swap(a, b);
  if (a.size() - b.size() >= limit) return limit;
  while (!b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }
  static_assert(longest_word <= UINT8_MAX);
  std::array<std::array<uint8_t, longest_word + 1>, 3> rows{};
  uint8_t* older = rows[0].data();
  uint8_t* old = rows[1].data();
  uint8_t* row = rows[2].data();
  for (size_t j = 0; j <= b.size(); ++j) row[j] = static_cast<uint8_t>(j);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = static_cast<uint8_t>(i);
    size_t least = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      int cost = std::min(std::min(old[j], row[j - 1]) + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) cost = std::min(cost, older[j - 2] + 1);
      row[j] = static_cast<uint8_t>(cost);
      least = std::min<size_t>(least, row[j]);
    }
    if (least >= limit) return limit;
  }
  return row[b.size()];
}

/// The first of the nearest candidates, if any is near enough to be what was meant.
std::optional<std::string_view> nearest_word(std::string_view word, const Words& candidates) {
  const std::string typed = folded_word(word);
  size_t least = std::max<size_t>(2, typed.size() / 3) + 1;
  std::optional<std::string_view> nearest;
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(typed, folded_word(candidate), least);
    if (distance < least && distance < std::max(typed.size(), candidate.size())) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

/// `candidates` are those of `known` that are worth comparing with the word.
std::string suggest_from(std::string_view word, const Words& candidates, const Words& known) {
  if (known.empty()) return {};
  if (const auto nearest = nearest_word(word, candidates)) return fmt::format("did you mean {}?", in_quotes(*nearest));
  std::vector<std::string> listed;
  for (size_t i = 0; i < std::min(known.size(), most_listed); ++i) listed.push_back(in_quotes(known[i]));
  if (known.size() > most_listed) listed.push_back(fmt::format("and {} more", known.size() - most_listed));
  return "the choices are " + join(listed, ", ");
}

}  // namespace

std::string suggest(std::string_view word, const Words& known) { return suggest_from(word, known, known); }

/// A slip late in a word leaves it near the right one when words are sorted from their starts. A slip early in it
/// does so when they are sorted from their ends.
struct Suggester::Index {
  /// Folded words, each with its place in `known`.
  using Sorted = std::vector<std::pair<std::string, size_t>>;

  void fill(const Words& words) {
    copies.assign(words.begin(), words.end());
    known.assign(copies.begin(), copies.end());
    is_filled = true;
    if (known.size() <= longest_short_list) return;
    for (size_t place = 0; place < known.size(); ++place) {
      const std::string folded = folded_word(known[place]);
      forwards.emplace_back(folded, place);
      backwards.emplace_back(std::string(folded.rbegin(), folded.rend()), place);
    }
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
  }

  /// In the order of `known`, so that ties fall as they do in a short list.
  Words neighbours_of(std::string_view word) const {
    std::vector<size_t> places;
    const auto add_window = [&](const Sorted& sorted, const std::string& key) {
      const auto middle = std::lower_bound(sorted.begin(), sorted.end(), std::pair(key, size_t{0}));
      const auto first = middle - std::min(window_reach, middle - sorted.begin());
      const auto last = middle + std::min(window_reach, sorted.end() - middle);
      for (auto entry = first; entry != last; ++entry) places.push_back(entry->second);
    };
    const std::string folded = folded_word(word);
    add_window(forwards, folded);
    add_window(backwards, {folded.rbegin(), folded.rend()});
    std::sort(places.begin(), places.end());
    Words neighbours;
    for (const size_t place : places) neighbours.push_back(known[place]);
    return neighbours;
  }

  std::mutex mutex;
  bool is_filled = false;
  std::vector<std::string> copies;
  Words known;
  /// Both are empty for a short list.
  Sorted forwards;
  Sorted backwards;
};

Suggester::Suggester() : index_(std::make_shared<Index>()) {}

std::string Suggester::among(std::string_view word, const std::function<Words()>& list) const {
  Index& index = *index_;
  {
    const std::scoped_lock lock(index.mutex);
    if (!index.is_filled) index.fill(list());
  }
  return index.forwards.empty() ? suggest(word, index.known)
                                : suggest_from(word, index.neighbours_of(word), index.known);
}

}  // namespace spritebake
