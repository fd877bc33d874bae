#include "cli/depfile.hpp"

#include <algorithm>

namespace spritebake {
namespace {

/// Ninja ends a name at the first nine. To make, the rest are separators, assignments, patterns or wildcards.
constexpr std::string_view misread_characters = "\"&'*<>?^`\\|;:=%[";

std::string depfile_word(std::string_view path) {
  std::string word;
  for (const char c : path) {
    if (c == ' ' || c == '#') word += '\\';
    if (c == '$') word += '$';
    word += c;
  }
  return word;
}

}  // namespace

std::string_view depfile_obstacle(std::string_view path) {
  const auto found = std::find_if(path.begin(), path.end(), [](char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7F || misread_characters.find(c) != std::string_view::npos;
  });
  if (found != path.end()) return {found, found + 1};
  // make takes "a(b)" for a member of an archive, and drops a space at the end of a line.
  return path.ends_with(')') || path.ends_with(' ') ? path.substr(path.size() - 1) : std::string_view();
}

std::string depfile_text(std::string_view target, const std::set<std::string>& dependencies) {
  std::string rule = depfile_word(target) + ":";
  std::string empty_rules;
  for (const std::string& path : dependencies) {
    const std::string word = depfile_word(path);
    rule.append(" \\\n  ").append(word);
    empty_rules.append(word).append(":\n");
  }
  return rule + "\n" + empty_rules;
}

bool is_our_depfile(std::string_view start) {
  // A compiler's depfile has a dependency on its first line.
  return start.empty() || start.substr(0, start.find('\n')).ends_with(": \\");
}

}  // namespace spritebake
