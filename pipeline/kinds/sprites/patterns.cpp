#include "kinds/sprites/patterns.hpp"

#include <algorithm>

namespace spritebake {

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

bool Patterns::selects(const Aliases& aliases) {
  bool selected = false;
  for (Pattern& pattern : patterns_) {
    if (std::ranges::none_of(aliases, [&](const Words& alias) { return pattern.glob.matches(alias); })) continue;
    pattern.matched = true;
    selected = !pattern.negated;
  }
  return selected;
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

}  // namespace spritebake
