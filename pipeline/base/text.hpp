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

/// Returns a hint for a mistyped word.
/// It is `did you mean "padding"?` if one of `known` is similar, and otherwise a list of some of the known words.
std::string suggest(std::string_view word, const Words& known);

/// The keys of a map, for `suggest`.
template <class Map>
Words keys_of(const Map& map) {
  Words keys;
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

/// Does the job of `suggest` for many mistyped words against the same list. It is thread-safe.
///
/// For a short list, the result is that of `suggest`. In a long list, a word is compared only with the known words
/// whose start or end is most like its own, so each mistake costs about the same however long the list is.
class Suggester {
 public:
  Suggester();

  /// Returns a hint for `word`. `list` supplies the known words.
  /// It is called only for the first mistake, and must not start a parallel loop.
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
/// Replaces every occurrence of `mark`, which must not be empty.
std::string with_all_replaced(std::string text, std::string_view mark, std::string_view replacement);

/// Lowers the case of ASCII letters only, whatever the locale. Use it for keywords and file extensions.
std::string to_lower(std::string_view text);
/// Folds case by Unicode's rules, for comparing users' names.
/// Two names give the same result if they differ only in letter case or in how their accents are encoded.
std::string fold_case(std::string_view text);

/// Normalises text to NFC. macOS stores an accent apart from its letter, and most other systems as one character.
std::string composed(std::string_view text);
/// Normalises text to NFD, in which each accent follows its letter.
std::string decomposed(std::string_view text);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// The characters of UTF-8 text. A byte that is not UTF-8 is left out.
std::u32string code_points(std::string_view text);
std::string to_utf8(std::u32string_view characters);
/// Decodes UTF-16 surrogate pairs into code points, and drops unpaired surrogates.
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
/// Parses a number. Returns nullopt unless all of `text` is a decimal number in the range of `Float` (float or double).
template <class Float>
std::optional<Float> parse_number(std::string_view text);

/// Parses exactly `digits` hexadecimal digits, which may be at most eight. Returns nullopt for any other text.
std::optional<uint32_t> parse_hex(std::string_view text, size_t digits);

std::string to_base64(std::string_view bytes);
/// Decodes base64. It skips any character that is not a base64 digit, such as padding and line ends.
std::string from_base64(std::string_view text);
/// "1 page", "5,782 sprites".
std::string count_of(uint64_t count, std::string_view noun);
/// "912 bytes", "7.1 MB".
std::string byte_size(uint64_t bytes);

}  // namespace spritebake
