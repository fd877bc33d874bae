#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_text.hpp"

namespace spritebake {
namespace {

constexpr size_t longest_quote = 200;
constexpr size_t most_listed = 12;

/// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment).
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old = older;
  std::vector<size_t> row = older;
  for (size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, const Words& known) {
  if (known.empty()) return {};
  const std::string typed = to_lower(word.substr(0, longest_quote));
  size_t least = std::max<size_t>(2, typed.size() / 3) + 1;
  const std::string_view* nearest = nullptr;
  for (const std::string_view& candidate : known) {
    const size_t distance = edit_distance(typed, to_lower(candidate.substr(0, longest_quote)));
    if (distance < least && distance < std::max(typed.size(), candidate.size())) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean {}?", in_quotes(*nearest));
  std::vector<std::string> listed;
  for (size_t i = 0; i < std::min(known.size(), most_listed); ++i) listed.push_back(in_quotes(known[i]));
  if (known.size() > most_listed) listed.push_back(fmt::format("and {} more", known.size() - most_listed));
  return "the choices are " + join(listed, ", ");
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_quote) return json_string(text);
  size_t end = longest_quote;
  while (end > 0 && is_utf8_continuation(text[end])) --end;
  return json_string(std::string(text.substr(0, end)) + "...");
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

Words split(std::string_view text, char separator) {
  Words parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string count_of(uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string byte_size(uint64_t bytes) {
  if (bytes < 1000) return count_of(bytes, "byte");
  const auto size = static_cast<double>(bytes);
  return bytes < 999'950 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

}  // namespace spritebake
