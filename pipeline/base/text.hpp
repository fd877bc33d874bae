// Text: UTF-8, numbers, and the wording of messages.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

using Words = std::vector<std::string_view>;

/// A remedy for a mistyped word: `did you mean "padding"?` if one of `known` is near, else a list of some of them.
std::string suggest(std::string_view word, const Words& known);

/// The keys of a map, for `suggest`.
template <class Map>
Words keys_of(const Map& map) {
  Words keys;
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

/// `suggest` for one list that any number of words may be missing from. It is safe from any thread.
///
/// A short list gives what `suggest` gives. In a long one, a word is compared only with those that start or end most
/// like it, so a mistake costs about the same however long the list is.
class Suggester {
 public:
  Suggester();

  /// `list` gives the known words. It is called for the first mistake only, and must start no parallel loop.
  std::string among(std::string_view word, const std::function<Words()>& list) const;

  template <class Map>
  std::string among_keys(std::string_view word, const Map& map) const {
    return among(word, [&] { return keys_of(map); });
  }

 private:
  struct Index;

  std::shared_ptr<Index> index_;
};

/// A user's text in quotes for a message, shortened if it is very long.
std::string in_quotes(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
Words split(std::string_view text, char separator);
/// `mark` is not empty.
std::string with_all_replaced(std::string text, std::string_view mark, std::string_view replacement);

/// For keywords and file extensions. It changes ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);
/// For users' names. The result is equal for two that differ only in letter case or in how their accents are encoded.
std::string fold_case(std::string_view text);

/// Unicode's NFC. macOS stores an accent apart from its letter, and most other systems as one character.
std::string composed(std::string_view text);
/// Unicode's NFD, in which each accent follows its letter.
std::string decomposed(std::string_view text);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// The characters of UTF-8 text. A byte that is not UTF-8 is left out.
std::u32string code_points(std::string_view text);
std::string to_utf8(std::u32string_view characters);
/// Turns UTF-16's pairs of units into the characters that they stand for, and drops a half that has no partner.
std::u32string with_surrogates_joined(std::u32string_view units);
inline bool is_utf8_continuation(char c) { return (c & 0xC0) == 0x80; }
inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// A text file's bytes with no byte-order mark and no CR. Throws an Error about `file` unless they are UTF-8.
std::string plain_text(std::string_view bytes, const std::string& file);

/// The text in quotes, with JSON's escapes. A byte that is not UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);
void append_json_string(std::string& out, std::string_view text);

/// The length of the decimal number that starts `text`, or 0.
size_t number_length(std::string_view text);
/// Nothing unless all of `text` is a decimal number in the range of `Float`, which is float or double.
template <class Float>
std::optional<Float> parse_number(std::string_view text);

/// Nothing unless `text` is exactly so many hexadecimal digits, which are at most eight.
std::optional<uint32_t> parse_hex(std::string_view text, size_t digits);

std::string to_base64(std::string_view bytes);
/// Skips whatever is no digit, such as padding and line ends.
std::string from_base64(std::string_view text);
/// "1 page", "5,782 sprites".
std::string count_of(uint64_t count, std::string_view noun);
/// "912 bytes", "7.1 MB".
std::string byte_size(uint64_t bytes);

}  // namespace spritebake
