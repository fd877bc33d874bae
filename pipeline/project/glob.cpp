#include "kinds/sprites/glob.hpp"

#include <optional>

#include "base/json_text.hpp"

namespace spritebake {
namespace {

struct GlobCursor {
  size_t pattern = 0;
  size_t text = 0;
};

/// After a mismatch only the last star needs to take more: whatever an earlier one could take, it can take instead.
/// `step` moves the cursor past one element that matches, and `next` gives the start of the text's next element.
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

}  // namespace spritebake
