#include "exports/escapes.hpp"

#include <utility>
#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

/// Copies `text` byte by byte. `replace` returns the replacement for a byte, or "" to keep the byte.
template <class Replace>
std::string replacing_bytes(std::string_view text, Replace replace) {
  std::string out;
  for (const char c : text) {
    const std::string other = replace(c, static_cast<int>(static_cast<unsigned char>(c)));
    out += other.empty() ? std::string_view(&c, 1) : other;
  }
  return out;
}

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
}

/// Returns the code point of a UTF-8 character that JSON allows in a string, but that ends the line in C# or is
/// forbidden in YAML. Returns 0 for any other character.
unsigned code_to_escape(std::string_view letter) {
  if (letter.size() < 2 || letter.size() > 3) return 0;
  unsigned code = static_cast<unsigned char>(letter.front()) & (letter.size() == 2 ? 0x1FU : 0x0FU);
  for (const char c : letter.substr(1)) code = code << 6 | (static_cast<unsigned char>(c) & 0x3FU);
  return code < 0xA0 || code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE ? code : 0;
}

}  // namespace

std::string json_escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    size_t length = 1;
    while (length < text.size() && is_utf8_continuation(text[length])) ++length;
    const std::string_view letter = text.substr(0, length);
    text.remove_prefix(length);
    if (const unsigned code = code_to_escape(letter); code != 0) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      // Write a carriage return as \r, because Java would read its Unicode escape as the end of the line.
      const std::string quoted = letter == "\r" ? R"("\r")" : json_string(letter);
      out.append(quoted, 1, quoted.size() - 2);
    }
  }
  return out;
}

std::string c_escaped(std::string_view text) {
  return replacing_bytes(text, [](char c, int byte) {
    // "?" could start a trigraph.
    if (c == '"' || c == '\\' || c == '?') return std::string{'\\', c};
    return byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : "";
  });
}

std::string lua_escaped(std::string_view text) {
  return replacing_bytes(text, [](char c, int byte) {
    if (c == '"' || c == '\\' || c == '\'') return std::string{'\\', c};
    return byte < ' ' ? fmt::format("\\{:03}", byte) : "";
  });
}

std::string xml_escaped(std::string_view text) {
  for (const auto& [bytes, code] : {std::pair("\xEF\xBF\xBE", "U+FFFE"), std::pair("\xEF\xBF\xBF", "U+FFFF")}) {
    if (text.find(bytes) != std::string_view::npos)
      throw Error({}, fmt::format("XML cannot hold the character {} in {}", code, in_quotes(text)), "rename it");
  }
  return replacing_bytes(text, [&](char c, int byte) -> std::string {
    switch (c) {
      case '&': return "&amp;";
      case '<': return "&lt;";
      case '>': return "&gt;";
      case '"': return "&quot;";
      case '\'': return "&apos;";
      case '\t':
      case '\n':
      case '\r': return fmt::format("&#{};", byte);
      default: break;
    }
    if (byte < ' ')
      throw Error({}, fmt::format("XML cannot hold the control character in {}", in_quotes(text)), "rename it");
    return "";
  });
}

std::string css_escaped(std::string_view text) {
  bool is_first = true;
  return replacing_bytes(text, [&](char c, int byte) {
    const bool needs_escape = std::exchange(is_first, false) && (c == '-' || (c >= '0' && c <= '9'));
    return needs_escape || (byte < 128 && !is_word_character(c)) ? fmt::format("\\{:x} ", byte) : "";
  });
}

std::string url_escaped(std::string_view path) {
  return replacing_bytes(path, [](char c, int byte) {
    return is_word_character(c) || c == '.' || c == '/' || c == ':' ? "" : fmt::format("%{:02X}", byte);
  });
}

}  // namespace spritebake
