#include "base/json_text.hpp"

#include <fmt/core.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

#include "base/text.hpp"

namespace spritebake {
namespace {

/// The length of the UTF-8 sequence that starts `text`, or 0 if it is none.
size_t sequence_length(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  unsigned code_point = 0;
  return rapidjson::UTF8<>::Decode(stream, &code_point) ? stream.Tell() : 0;
}

void append_string(std::string& out, std::string_view text) {
  out += '"';
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80) {
      const size_t length = sequence_length(text.substr(i));
      out += length == 0 ? "\\ufffd" : text.substr(i, length);
      i += std::max<size_t>(length, 1) - 1;
    } else if (byte < 0x20 || byte == 0x7F) {
      out += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", byte);
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  out += '"';
}

std::string line_start(int depth) { return "\n" + std::string(static_cast<size_t>(depth) * 2, ' '); }

std::string write_members(JsonMembers& members, std::string_view first, std::string_view between,
                          std::string_view last) {
  if (members.empty()) return "{}";
  if (!std::is_sorted(members.begin(), members.end())) std::sort(members.begin(), members.end());
  std::string out = "{";
  for (const auto& [key, value] : members) {
    out += out.size() == 1 ? first : between;
    append_string(out, key);
    out += ": ";
    out += value;
  }
  out += last;
  out += '}';
  return out;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string out;
  append_string(out, text);
  return out;
}

std::string json_strings(std::span<const std::string> texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(json_string(text));
  return json_array(items);
}

std::string json_array(std::span<const std::string> items) { return "[" + join(items, ", ") + "]"; }

std::string json_object(JsonMembers members) { return write_members(members, "", ", ", ""); }

std::string json_array_lines(std::span<const std::string> items, int depth) {
  if (items.empty()) return "[]";
  const std::string inner = line_start(depth + 1);
  return "[" + inner + join(items, "," + inner) + line_start(depth) + "]";
}

std::string json_object_lines(JsonMembers members, int depth) {
  const std::string inner = line_start(depth + 1);
  return write_members(members, inner, "," + inner, line_start(depth));
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = static_cast<unsigned char>(text[0]) < 0x80 ? 1 : sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace spritebake
