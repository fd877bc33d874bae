#include "base/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace spritebake {
namespace {

const char* type_name(Json::Type type) {
  switch (type) {
    case Json::Type::null: return "null";
    case Json::Type::boolean: return "true or false";
    case Json::Type::number: return "a number";
    case Json::Type::string: return "a string";
    case Json::Type::array: return "a list";
    case Json::Type::object: break;
  }
  return "an object";
}

/// How many bytes of UTF-8 the escape \uXXXX at `escape` stands for. Each half of a surrogate pair counts two.
size_t decoded_length(const char* escape) {
  unsigned unit = 0;
  std::from_chars(escape + 2, escape + 6, unit, 16);
  if (unit < 0x80) return 1;
  return unit < 0x800 || (unit >= 0xD800 && unit < 0xE000) ? 2 : 3;
}

}  // namespace

std::string Json::subject() const { return key_.empty() ? "this value" : in_quotes(key_); }

void Json::expect(Type type) const {
  if (type_ == type) return;
  const bool needless_quotes = is_string() && (type == Type::number || type == Type::boolean);
  fail(fmt::format("{} must be {}, not {}", subject(), type_name(type), type_name(type_)),
       needless_quotes ? "numbers, true and false are written without quotes" : "");
}

bool Json::boolean() const {
  expect(Type::boolean);
  return number_ != 0;
}

double Json::number() const {
  expect(Type::number);
  return number_;
}

double Json::number(double least, double most) const {
  if (number() < least || number_ > most) {
    fail(fmt::format("{} must be from {} to {}, not {}", subject(), least, most, number_));
  }
  return number_;
}

int Json::integer(int least, int most) const {
  if (number(least, most) != std::floor(number_)) {
    fail(fmt::format("{} must be a whole number, not {}", subject(), number_));
  }
  return static_cast<int>(number_);
}

const std::string& Json::string() const {
  expect(Type::string);
  return string_;
}

size_t Json::choice(const Words& words) const {
  const auto found = std::find(words.begin(), words.end(), string());
  if (found == words.end()) {
    fail(fmt::format("{} cannot be {}", subject(), in_quotes(string_)), suggest(string_, words));
  }
  return static_cast<size_t>(found - words.begin());
}

std::span<const Json> Json::items() const {
  expect(Type::array);
  return children_;
}

std::span<const Json> Json::members() const {
  expect(Type::object);
  return children_;
}

const Json* Json::find(std::string_view key) const {
  for (const Json& member : members()) {
    if (member.key_ == key) return &member;
  }
  return nullptr;
}

const Json& Json::at(std::string_view key) const {
  const Json* member = find(key);
  if (member == nullptr) fail(fmt::format("the key {} is missing", in_quotes(key)), "add it to this object");
  return *member;
}

void Json::check_keys(const Words& known, Diagnostics& diagnostics) const {
  for (const Json& member : members()) {
    if (std::find(known.begin(), known.end(), member.key_) != known.end()) continue;
    diagnostics.error(member.key_position(), "unknown key " + in_quotes(member.key_), suggest(member.key_, known));
  }
}

Json Json::emptied(Type type) const {
  Json copy;
  copy.file_ = file_;
  copy.type_ = type;
  copy.offset_ = offset_;
  copy.key_offset_ = key_offset_;
  copy.key_ = key_;
  return copy;
}

Json Json::with_key(std::string key) const {
  Json copy = *this;
  copy.key_ = std::move(key);
  return copy;
}

Json Json::with_string(std::string text) const {
  Json copy = emptied(Type::string);
  copy.string_ = std::move(text);
  return copy;
}

Json Json::with_children(Type type, std::vector<Json> children) const {
  Json copy = emptied(type);
  copy.children_ = std::move(children);
  return copy;
}

Position Json::position() const { return file_->position(offset_); }

Position Json::key_position() const { return file_->position(key_offset_); }

Position Json::position_within(size_t index) const {
  index = std::min(index, string().size());
  const std::string& text = file_->text_;
  size_t offset = offset_ + 1;
  for (size_t decoded = 0; decoded < index;) {
    const bool escape = text[offset] == '\\';
    const bool unicode = escape && text[offset + 1] == 'u';
    decoded += unicode ? decoded_length(&text[offset]) : 1;
    offset += unicode ? 6 : escape ? 2 : 1;
  }
  return file_->position(offset);
}

void Json::fail(std::string message, std::string note) const {
  throw Error(position(), std::move(message), std::move(note));
}

void Json::serialise(ByteWriter& out) const {
  out.put(type_, key_, number_, string_, static_cast<uint32_t>(children_.size()));
  for (const Json& child : children_) child.serialise(out);
}

Digest Json::digest() const {
  ByteWriter out;
  serialise(out);
  return hash_bytes(out.bytes());
}

Position JsonFile::position(size_t offset) const {
  const auto next_line = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  const size_t start = *(next_line - 1);
  constexpr size_t block = 256;
  const auto count = [&](size_t from, size_t to) {
    const std::string_view part = std::string_view(text_).substr(from, to - from);
    return static_cast<uint32_t>(std::ranges::count_if(part, [](char c) { return !is_utf8_continuation(c); }));
  };
  const auto characters_before = [&](size_t end) {
    std::call_once(blocks_counted_, [&] {
      block_characters_.push_back(0);
      for (size_t at = 0; at < text_.size(); at += block) {
        block_characters_.push_back(block_characters_.back() + count(at, at + block));
      }
    });
    return block_characters_[end / block] + count(end / block * block, end);
  };
  const uint32_t characters =
      offset - start < 2 * block ? count(start, offset) : characters_before(offset) - characters_before(start);
  return {name_, static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(characters) + 1};
}

}  // namespace spritebake
