#include "base/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace spritebake {

void JsonWriter::start_line() {
  out_ += '\n';
  out_.append(2 * static_cast<size_t>(depth_), ' ');
}

void JsonWriter::start_element() {
  Container& container = open_.back();
  if (!std::exchange(container.is_empty, false)) out_ += container.layout == lines ? "," : ", ";
  if (container.layout == lines) start_line();
}

void JsonWriter::start_value() {
  if (!open_.empty() && open_.back().bracket == '[') start_element();
}

JsonWriter& JsonWriter::open(char bracket, Layout layout) {
  start_value();
  out_ += bracket;
  open_.push_back({bracket, layout, members_.size()});
  if (layout == lines) ++depth_;
  return *this;
}

std::string_view JsonWriter::key_of(const Member& member) const {
  return std::string_view(keys_).substr(member.key_start, member.key_size);
}

JsonWriter& JsonWriter::key(std::string_view name) {
  Container& object = open_.back();
  if (!object.is_empty && name < key_of(members_.back())) object.is_sorted = false;
  start_element();
  members_.push_back({keys_.size(), name.size(), out_.size()});
  keys_ += name;
  append_json_string(out_, name);
  out_ += ": ";
  return *this;
}

void JsonWriter::sort_members(const Container& object) {
  const std::span members = std::span(members_).subspan(object.first_member);
  const size_t start = members.front().start;
  const size_t separator_size = object.layout == lines ? 2 + 2 * static_cast<size_t>(depth_) : 2;
  const std::string text = out_.substr(start);
  std::vector<std::pair<std::string_view, std::string_view>> texts_by_key;
  texts_by_key.reserve(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    const size_t stop = i + 1 < members.size() ? members[i + 1].start - separator_size : out_.size();
    texts_by_key.emplace_back(key_of(members[i]),
                              std::string_view(text).substr(members[i].start - start, stop - members[i].start));
  }
  const std::string_view separator = std::string_view(text).substr(texts_by_key.front().second.size(), separator_size);
  std::ranges::sort(texts_by_key);
  out_.resize(start);
  for (const auto& [name, member] : texts_by_key) out_.append(out_.size() == start ? "" : separator).append(member);
}

JsonWriter& JsonWriter::end() {
  const Container container = open_.back();
  open_.pop_back();
  if (!container.is_sorted && !container.keeps_order) sort_members(container);
  if (members_.size() > container.first_member) keys_.resize(members_[container.first_member].key_start);
  members_.resize(container.first_member);
  if (container.layout == lines) {
    --depth_;
    if (!container.is_empty) start_line();
  }
  out_ += container.bracket == '{' ? '}' : ']';
  return *this;
}

std::string JsonWriter::object_in_parallel(int depth, size_t count,
                                           const std::function<void(JsonWriter&, size_t)>& write) {
  constexpr size_t run = 1024;
  std::vector<std::string> runs(std::max<size_t>((count + run - 1) / run, 1));
  parallel_for(runs.size(), [&](size_t i) {
    JsonWriter json(depth);
    json.object(lines).keep_order();
    for (size_t index = i * run; index < std::min((i + 1) * run, count); ++index) write(json, index);
    runs[i] = json.take();
  });
  // Each run was written as a whole object.
  // To join two, replace the closing line of the first and the opening brace of the second by a comma.
  size_t bytes = 0;
  for (const std::string& text : runs) bytes += text.size();
  std::string all = std::move(runs.front());
  all.reserve(bytes);
  for (const std::string& text : std::span(runs).subspan(1)) all.erase(all.rfind('\n')).append(",").append(text, 1);
  return all;
}

JsonWriter& JsonWriter::keep_order() {
  open_.back().keeps_order = true;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view text) {
  start_value();
  out_ += text;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  start_value();
  append_json_string(out_, text);
  return *this;
}

JsonWriter& JsonWriter::value(double number) { return raw(fmt::format("{}", number)); }

JsonWriter& JsonWriter::integer(int64_t number) {
  std::array<char, 20> digits;
  const char* last = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  return raw({digits.data(), static_cast<size_t>(last - digits.data())});
}

JsonWriter& JsonWriter::value(const Diagnostic& diagnostic) {
  const Position& position = diagnostic.position;
  object().member("column", position.column).member("file", position.file).member("line", position.line);
  member("message", diagnostic.message).member("note", diagnostic.note);
  return member("severity", to_string(diagnostic.severity)).end();
}

std::string JsonWriter::take() {
  while (!open_.empty()) end();
  return std::exchange(out_, {});
}

}  // namespace spritebake
