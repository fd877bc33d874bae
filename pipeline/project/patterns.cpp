#include "kinds/sprites/patterns.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace spritebake {
namespace {

size_t literal_hash(std::string_view text) { return std::hash<std::string_view>()(text); }

void sort_without_repeats(std::vector<size_t>& rows) {
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
}

}  // namespace

Patterns::Patterns(const Json& value) {
  for (const Json& item : value.one_or_many()) {
    std::string_view text = item.string();
    const bool negated = text.starts_with('!');
    if (negated) text.remove_prefix(1);
    if (text.empty()) item.fail("this pattern is empty", R"(write "*" for everything)");
    if (negated && patterns_.empty()) {
      item.fail(R"("!" takes back what an earlier pattern matched, and there is none)",
                R"(put "*" before it, or write "\\!" for a name that starts with "!")");
    }
    patterns_.push_back({Glob(text), &item, negated});
  }
}

void Patterns::warn_of_unmatched(std::string_view noun, std::string_view example, Diagnostics& diagnostics) const {
  for (const Pattern& pattern : patterns_) {
    if (pattern.matched) continue;
    const std::string& text = pattern.value->string();
    std::string remedy = "correct or remove it";
    if (text.find_first_of("[{\\") != std::string::npos) {
      remedy += R"(; the wildcards are *, ? and **, and "/" stands between folders)";
    } else if (!example.empty()) {
      remedy += "; it is compared, letter case included, with paths such as " + in_quotes(example);
    }
    diagnostics.warn(pattern.value->position(), fmt::format("the pattern {} matches no {}", in_quotes(text), noun),
                     remedy);
  }
}

PatternTable::PatternTable(std::span<Patterns* const> lists) {
  std::unordered_map<size_t, size_t> uses;
  for (size_t list = 0; list < lists.size(); ++list) {
    if (lists[list] == nullptr) continue;
    for (Patterns::Pattern& pattern : lists[list]->patterns_) {
      rows_.push_back({list, &pattern});
      for (const std::string& literal : pattern.glob.literals()) ++uses[literal_hash(literal)];
    }
  }
  const auto rarest_then_longest = [&](const std::string& literal) {
    return std::pair(uses.at(literal_hash(literal)), -std::ssize(literal));
  };
  for (size_t row = 0; row < rows_.size(); ++row) {
    const std::vector<std::string> literals = rows_[row].pattern->glob.literals();
    const std::string& literal = *std::ranges::min_element(literals, {}, rarest_then_longest);
    filed_[literal_hash(literal)].push_back(row);
    lengths_[literal.front()].insert(literal.size());
  }
}

PatternTable::PatternTable(Patterns& list) : PatternTable(std::array{&list}) {}

std::vector<size_t> PatternTable::candidates(const Words& path) const {
  std::string text = "/";
  for (const std::string_view part : path) text.append(part).push_back('/');
  std::vector<size_t> rows;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    const auto lengths = lengths_.find(rest.front());
    if (lengths == lengths_.end()) continue;
    for (const size_t length : lengths->second) {
      if (length > rest.size()) break;
      const auto found = filed_.find(literal_hash(rest.substr(0, length)));
      if (found != filed_.end()) rows.insert(rows.end(), found->second.begin(), found->second.end());
    }
  }
  sort_without_repeats(rows);
  return rows;
}

std::vector<size_t> PatternTable::selecting(const Aliases& aliases) {
  std::vector<size_t> matched;
  for (const Words& alias : aliases) {
    for (const size_t row : candidates(alias)) {
      if (rows_[row].pattern->glob.matches(alias)) matched.push_back(row);
    }
  }
  sort_without_repeats(matched);
  std::vector<size_t> lists;
  for (size_t i = 0; i < matched.size(); ++i) {
    const Row& row = rows_[matched[i]];
    row.pattern->matched = true;
    const bool decides = i + 1 == matched.size() || rows_[matched[i + 1]].list != row.list;
    if (decides && !row.pattern->negated) lists.push_back(row.list);
  }
  return lists;
}

}  // namespace spritebake
