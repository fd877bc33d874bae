#include "base/text.hpp"
#include "base/error.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <memory>
#include <numeric>

namespace spritebake {
namespace {

constexpr size_t longest_quote = 200;
constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool is_ascii_byte(char c) { return (c & 0x80) == 0; }

const utf8proc_uint8_t* utf8_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Returns the length of the UTF-8 sequence at the start of `text`, or 0 if that sequence is invalid.
size_t sequence_length(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  return static_cast<size_t>(
      std::max<utf8proc_ssize_t>(utf8proc_iterate(utf8_bytes(text), std::ssize(text), &code_point), 0));
}

/// Applies utf8proc's mapping with these options. Text that is not valid UTF-8 is returned unchanged.
std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(utf8_bytes(text), std::ssize(text), &result, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
  return std::string(length < 0 ? text
                                : std::string_view(reinterpret_cast<const char*>(result), static_cast<size_t>(length)));
}

}  // namespace

bool is_ascii(std::string_view text) {
  return is_ascii_byte(std::accumulate(text.begin(), text.end(), '\0', std::bit_or<>()));
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
}

std::string decomposed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : mapped(text, UTF8PROC_DECOMPOSE | UTF8PROC_STABLE);
}

std::u32string code_points(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(utf8_bytes(text), std::ssize(text), &code_point);
    if (length > 0) characters += static_cast<char32_t>(code_point);
    text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  }
  return characters;
}

std::string to_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

std::u32string with_surrogates_joined(std::u32string_view units) {
  const auto is_half = [&](size_t i, char32_t first) { return i < units.size() && units[i] >> 10 == first >> 10; };
  std::u32string characters;
  for (size_t i = 0; i < units.size(); ++i) {
    if (is_half(i, 0xD800) && is_half(i + 1, 0xDC00)) {
      characters += static_cast<char32_t>(0x10000 + ((units[i] & 0x3FF) << 10 | (units[i + 1] & 0x3FF)));
    } else if (!is_half(i, 0xD800) && !is_half(i, 0xDC00)) {
      characters += units[i];
    }
  }
  return characters;
}

std::optional<uint32_t> parse_hex(std::string_view text, size_t digits) {
  uint32_t value = 0;
  const char* end = text.data() + text.size();
  return text.size() == digits && std::from_chars(text.data(), end, value, 16).ptr == end ? std::optional(value)
                                                                                          : std::nullopt;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    const size_t length = is_ascii_byte(text.front()) ? 1 : sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string fold_case(std::string_view text) {
  // Every sprite's name is folded in every bake, and for ASCII this is much faster.
  if (is_ascii(text)) return to_lower(text);
  return mapped(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_STABLE);
}

void append_json_string(std::string& out, std::string_view text) {
  // A table is faster than four comparisons, and a large atlas writes megabytes of names.
  static constexpr std::array<bool, 256> plain_bytes = [] {
    std::array<bool, 256> table{};
    for (size_t c = ' '; c < 0x7F; ++c) table[c] = c != '"' && c != '\\';
    return table;
  }();
  const auto is_plain = [](char c) { return plain_bytes[static_cast<uint8_t>(c)]; };
  out += '"';
  while (true) {
    const auto plain = static_cast<size_t>(std::find_if_not(text.begin(), text.end(), is_plain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const char c = text.front();
    const size_t length = sequence_length(text);
    if (!is_ascii_byte(c)) {
      out += length == 0 ? "\\ufffd" : text.substr(0, length);
    } else if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else {
      out += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<int>(c));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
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

std::string with_all_replaced(std::string text, std::string_view mark, std::string_view replacement) {
  for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += replacement.size())
    text.replace(at, mark.size(), replacement);
  return text;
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

size_t number_length(std::string_view text) {
  double ignored = 0;
  const auto [end, failure] = fast_float::from_chars(text.data(), text.data() + text.size(), ignored);
  return failure == std::errc::invalid_argument ? 0 : static_cast<size_t>(end - text.data());
}

template <class Float>
std::optional<Float> parse_number(std::string_view text) {
  Float value = 0;
  const auto [end, failure] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  const bool is_too_small = value == 0 && text.find_first_of("123456789") < text.find_first_of("eE");
  return is_too_small ? std::nullopt : std::optional(value);
}

template std::optional<float> parse_number(std::string_view text);
template std::optional<double> parse_number(std::string_view text);

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  const auto byte = [&](size_t at) { return at < bytes.size() ? size_t{static_cast<unsigned char>(bytes[at])} : 0; };
  char* next = text.data();
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t bits = byte(at) << 16 | byte(at + 1) << 8 | byte(at + 2);
    for (const int shift : {18, 12, 6, 0}) *next++ = base64_digits[bits >> shift & 63];
  }
  std::fill(next - (3 - bytes.size() % 3) % 3, next, '=');
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes;
  size_t bits = 0;
  int held = 0;
  for (const char c : text) {
    const size_t digit = base64_digits.find(c);
    if (digit == std::string_view::npos) continue;
    bits = bits << 6 | digit;
    for (held += 6; held >= 8; held -= 8) bytes += static_cast<char>(bits >> (held - 8));
  }
  return bytes;
}

std::string plain_text(std::string_view bytes, const std::string& file) {
  std::string text(without_byte_order_mark(bytes));
  if (!is_utf8(text) || text.find('\0') != std::string::npos)
    throw Error({file}, "this text is not UTF-8", "save it as UTF-8");
  std::erase(text, '\r');
  return text;
}

}  // namespace spritebake
