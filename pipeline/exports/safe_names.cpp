#include "exports/safe_names.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/hash.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

/// File systems allow 255 bytes, which must also hold a tag, an ending and the marks of a temporary file.
constexpr size_t longest_path_part = 160;
constexpr size_t name_tag_digits = 8;

struct Spelling {
  std::string text;
  /// Equal for spellings that clash.
  std::string key;
  bool needs_tag = false;
};

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter_or_digit(char c) { return is_ascii_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_beyond_ascii(char c) { return (c & 0x80) != 0; }

/// It has no dot, so a folder cannot have the name of a file, nor an untagged file that of a tagged one.
std::string safe_path_part(std::string_view part) {
  size_t length = std::min(part.size(), longest_path_part);
  while (length > 0 && length < part.size() && is_utf8_continuation(part[length])) --length;
  std::string safe(part.substr(0, length));
  for (char& c : safe) {
    const bool is_mark = std::string_view("-@+() ").find(c) != std::string_view::npos;
    if (!is_letter_or_digit(c) && !is_beyond_ascii(c) && !is_mark) c = '_';
  }
  if (safe.starts_with(' ')) safe.front() = '_';
  if (safe.ends_with(' ')) safe.back() = '_';
  if (safe.empty() || is_windows_device(safe)) safe += '_';
  return safe;
}

std::vector<std::string> tag_clashes(const Words& names, const std::vector<Spelling>& spellings, char separator) {
  std::map<std::string_view, int> uses;
  for (const Spelling& spelling : spellings) uses[spelling.key] += spelling.needs_tag ? 0 : 1;
  std::set<std::string> tagged;
  std::vector<std::string> distinct;
  distinct.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const Spelling& spelling = spellings[i];
    distinct.push_back(spelling.text);
    if (!spelling.needs_tag && uses[spelling.key] == 1) continue;
    const std::string full_tag = separator + to_hex(hash_bytes(names[i]));
    const std::string tag = full_tag.substr(0, 1 + name_tag_digits);
    const bool is_free = !uses.contains(spelling.key + tag) && tagged.insert(spelling.key + tag).second;
    distinct.back() += is_free ? tag : full_tag;
  }
  return distinct;
}

}  // namespace

std::vector<std::string> safe_paths(const Words& names) {
  std::vector<Spelling> spellings;
  for (const std::string_view name : names) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(name, '/')) parts.push_back(safe_path_part(part));
    const std::string path = join(parts, "/");
    // Which other letters count as equal is up to the file system, so a name that has any is always tagged.
    spellings.push_back({path, to_lower(path), path != name || std::ranges::any_of(name, is_beyond_ascii)});
  }
  return tag_clashes(names, spellings, '.');
}

std::string identifier_for(std::string_view prefix, std::string_view name) {
  std::string identifier(prefix);
  bool in_word = false;
  for (const char c : name) {
    if (is_letter_or_digit(c)) {
      if (!in_word) identifier += '_';
      identifier += c;
    }
    in_word = is_letter_or_digit(c);
  }
  return identifier;
}

std::vector<std::string> safe_identifiers(std::string_view prefix, const Words& names) {
  std::vector<Spelling> spellings;
  for (const std::string_view name : names) {
    const std::string identifier = identifier_for(prefix, name);
    spellings.push_back({identifier, identifier, identifier == prefix || std::ranges::any_of(name, is_beyond_ascii)});
  }
  return tag_clashes(names, spellings, '_');
}

}  // namespace spritebake
