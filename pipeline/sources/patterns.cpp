#include "sources/patterns.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "base/json_writer.hpp"

namespace spritebake {
namespace {

struct GlobCursor {
  size_t pattern = 0;
  size_t text = 0;
};

/// Matches a pattern that has stars against a sequence of characters or of path parts. After a mismatch only the last
/// star needs to take more text, since it can take whatever an earlier star could. `step` moves the cursor past one
/// element and returns whether it matched. `next` returns the start of the text's next element.
template <class IsStar, class Step, class Next>
bool match_with_stars(GlobCursor end, IsStar is_star, Step step, Next next) {
  GlobCursor at;
  std::optional<GlobCursor> after_star;
  while (at.text < end.text) {
    if (at.pattern < end.pattern && is_star(at.pattern)) {
      ++at.pattern;
      after_star = at;
    } else if (at.pattern == end.pattern || !step(at)) {
      if (!after_star) return false;
      after_star->text = next(after_star->text);
      at = *after_star;
    }
  }
  while (at.pattern < end.pattern && is_star(at.pattern)) ++at.pattern;
  return at.pattern == end.pattern;
}

bool part_matches(std::string_view pattern, std::string_view text) {
  const auto next = [&](size_t i) {
    ++i;
    while (i < text.size() && is_utf8_continuation(text[i])) ++i;
    return i;
  };
  const auto step = [&](GlobCursor& at) {
    if (pattern[at.pattern] == '?') {
      at = {at.pattern + 1, next(at.text)};
      return true;
    }
    if (pattern[at.pattern] == '\\' && at.pattern + 1 < pattern.size()) ++at.pattern;
    return pattern[at.pattern++] == text[at.text++];
  };
  const auto is_star = [&](size_t i) { return pattern[i] == '*'; };
  return match_with_stars({pattern.size(), text.size()}, is_star, step, next);
}

}  // namespace

Glob::Glob(std::string_view pattern) {
  const bool folders_only = pattern.ends_with('/');
  if (folders_only) pattern.remove_suffix(1);
  if (pattern.find('/') == std::string_view::npos) parts_.emplace_back("**");
  for (const std::string_view part : split(pattern, '/')) {
    if (!part.empty() && part != ".") parts_.emplace_back(part);
  }
  if (folders_only || pattern.ends_with("/**")) parts_.emplace_back("*");
  parts_.emplace_back("**");
}

bool Glob::matches(const Words& path) const {
  const auto is_star = [&](size_t i) { return parts_[i] == "**"; };
  const auto step = [&](GlobCursor& at) { return part_matches(parts_[at.pattern++], path[at.text++]); };
  return match_with_stars({parts_.size(), path.size()}, is_star, step, [](size_t i) { return i + 1; });
}

std::vector<std::string> Glob::literals() const {
  std::vector<std::string> found{"/"};
  for (const std::string& part : parts_) {
    for (size_t i = 0; i < part.size(); ++i) {
      if (part[i] == '*' || part[i] == '?') {
        if (!found.back().empty()) found.emplace_back();
        continue;
      }
      if (part[i] == '\\' && i + 1 < part.size()) ++i;
      found.back() += part[i];
    }
    found.back() += '/';
  }
  // A lone slash is in every path, so it tells nothing.
  std::erase(found, "/");
  if (found.empty()) found.emplace_back("/");
  return found;
}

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
    patterns_.push_back({Glob(composed(text)), &item, negated});
  }
}

std::string Patterns::matches() const {
  std::string flags;
  for (const Pattern& pattern : patterns_) flags += pattern.matched ? '1' : '0';
  return flags;
}

void Patterns::add_matches(std::string_view matches) {
  for (size_t i = 0; i < matches.size(); ++i) patterns_[i].matched = patterns_[i].matched || matches[i] == '1';
}

void Patterns::drop_matched() {
  std::erase_if(patterns_, [](const Pattern& pattern) { return pattern.matched && !pattern.negated; });
}

void Patterns::warn_of_unmatched(std::string_view noun, std::string_view example, Diagnostics& diagnostics) const {
  if (diagnostics.has_errors()) return;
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
  for (const Words& given : aliases) {
    // Patterns are in NFC, and a name may not be yet.
    std::vector<std::string> parts;
    if (!std::ranges::all_of(given, is_ascii)) std::ranges::transform(given, std::back_inserter(parts), composed);
    const Words respelled(parts.begin(), parts.end());
    const Words& alias = parts.empty() ? given : respelled;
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

std::string pattern_for(std::string_view path) {
  std::string pattern = "/";
  for (const char c : path) {
    if (c == '*' || c == '?' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace spritebake
