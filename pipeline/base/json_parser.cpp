// Builds a JsonFile from RapidJSON's events, adding what RapidJSON lacks: positions and a bound on nesting.
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <unordered_map>

#include "base/json.hpp"
#include "base/limits.hpp"

namespace spritebake {
namespace {

constexpr unsigned parse_flags = rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
                                 rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;

/// Stops at the first value past the limit, or where nesting is too deep.
struct ValueCounter : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueCounter> {
  size_t limit = 0;
  size_t values = 0;
  int depth = 0;

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON names its events.
  bool Default() { return ++values <= limit; }
  static bool Key(const char* /*text*/, unsigned /*length*/, bool /*copy*/) { return true; }
  bool StartArray() { return Default() && ++depth <= limits::nesting; }
  bool EndArray(unsigned /*count*/) { return depth-- > 0; }
  bool StartObject() { return StartArray(); }
  bool EndObject(unsigned count) { return EndArray(count); }
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace

void check_value_count(const std::string& name, std::string_view text, size_t limit) {
  if (text.size() <= limit) return;
  text = without_byte_order_mark(text);
  rapidjson::MemoryStream stream(text.data(), text.size());
  ValueCounter counter{.limit = limit};
  rapidjson::Reader().Parse<parse_flags>(stream, counter);
  if (counter.values <= limit) return;
  throw Error({name}, fmt::format("this file holds more than the limit of {}", count_of(limit, "value")));
}

class JsonParser : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonParser> {
 public:
  JsonParser(JsonFile& file, const Words& only)
      : file_(file), only_(only), stream_(file.text_.data(), file.text_.size()) {}

  void parse() {
    if (const size_t zero = file_.text_.find('\0'); zero != std::string::npos) {
      throw Error(file_.position(zero), "this file holds zero bytes, as UTF-16 text does", "save it as UTF-8");
    }
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<parse_flags>(stream_, *this);
    if (result.IsError()) throw syntax_error(result);
    if (file_.root_.is_object()) {
      std::erase_if(file_.root_.children_, [](const Json& member) { return member.key_ == "$schema"; });
    }
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON names its events.
  bool Null() {
    add(Json::Type::null);
    return true;
  }
  bool Bool(bool value) {
    add(Json::Type::boolean).number_ = value ? 1 : 0;
    return true;
  }
  bool RawNumber(const char* text, unsigned length, bool /*copy*/) {
    const std::optional<double> number = parse_number<double>({text, length});
    add(Json::Type::number).number_ = number.value_or(0);
    return number.has_value();
  }
  bool String(const char* text, unsigned length, bool /*copy*/) {
    add(Json::Type::string).string_.assign(text, length);
    return true;
  }
  bool Key(const char* text, unsigned length, bool /*copy*/) {
    if (open_.size() > 1 && skipping_) return true;
    key_offset_ = token_start();
    key_.assign(text, length);
    if (open_.size() == 1) skipping_ = !only_.empty() && std::find(only_.begin(), only_.end(), key_) == only_.end();
    return true;
  }
  bool StartObject() { return open(Json::Type::object); }
  bool StartArray() { return open(Json::Type::array); }
  bool EndObject(unsigned /*count*/) {
    merge_duplicates(open_.back()->children_);
    return close();
  }
  bool EndArray(unsigned /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  /// Where the token that was just read begins: past the separators and comments that follow the one before it.
  uint32_t token_start() {
    const std::string_view text = file_.text_;
    size_t start = text.find_first_not_of(" \t\r\n,:", token_end_);
    while (text[start] == '/') {
      const size_t end = text[start + 1] == '/' ? text.find('\n', start) : text.find("*/", start + 2) + 2;
      start = text.find_first_not_of(" \t\r\n,:", end);
    }
    token_end_ = stream_.Tell();
    return last_token_ = static_cast<uint32_t>(start);
  }

  Json& add(Json::Type type) {
    if (open_.size() > 1 && skipping_) return skipped_;
    Json& value = open_.empty() ? file_.root_ : open_.back()->children_.emplace_back();
    value.file_ = &file_;
    value.type_ = type;
    value.offset_ = token_start();
    const bool member = !open_.empty() && open_.back()->is_object();
    value.key_offset_ = member ? key_offset_ : value.offset_;
    if (member) value.key_ = key_;
    return value;
  }

  bool open(Json::Type type) {
    open_.push_back(&add(type));
    return open_.size() <= limits::nesting;
  }

  bool close() {
    token_end_ = stream_.Tell();
    open_.back()->children_.shrink_to_fit();
    open_.pop_back();
    return true;
  }

  void merge_duplicates(std::vector<Json>& members) {
    keys_.clear();
    for (const Json& member : members) keys_.emplace_back(member.key_);
    std::sort(keys_.begin(), keys_.end());
    if (std::adjacent_find(keys_.begin(), keys_.end()) == keys_.end()) return;
    std::unordered_map<std::string, size_t> places;
    std::vector<Json> merged;
    for (Json& member : members) {
      const auto [place, is_new] = places.emplace(member.key_, merged.size());
      if (is_new) {
        merged.push_back(std::move(member));
        continue;
      }
      if (file_.duplicate_keys_.size() < most_duplicates) {
        file_.duplicate_keys_.push_back({member.key_position(), Severity::error,
                                         fmt::format("the key {} is given twice", in_quotes(member.key_)),
                                         "remove one of them"});
      }
      merged[place->second] = std::move(member);
    }
    members = std::move(merged);
  }

  Error syntax_error(const rapidjson::ParseResult& result) const {
    const Position position = file_.position(std::min(result.Offset(), file_.text_.size()));
    if (open_.size() > limits::nesting) {
      return {file_.position(last_token_), fmt::format("nesting is deeper than the limit of {}", limits::nesting)};
    }
    for (const std::string_view marker : {"<<<<<<< ", "\n<<<<<<< "}) {
      const size_t found = file_.text_.find(marker);
      if (found == std::string::npos || (marker[0] == '<' && found != 0)) continue;
      return {file_.position(found + marker.find('<')), "this file holds merge-conflict markers",
              "resolve the conflict and remove the markers"};
    }
    switch (result.Code()) {
      case rapidjson::kParseErrorDocumentEmpty: return {position, "this file is empty", "it must hold JSON"};
      case rapidjson::kParseErrorStringInvalidEncoding: return {position, "this text is not UTF-8", "save it as UTF-8"};
      case rapidjson::kParseErrorTermination: return {file_.position(last_token_), "this number is out of range"};
      case rapidjson::kParseErrorStringEscapeInvalid:
        return {position, "this string holds a line break, a tab or a backslash that starts no escape",
                R"(write paths with "/", and keep a string on one line)"};
      case rapidjson::kParseErrorObjectMissName:
      case rapidjson::kParseErrorValueInvalid:
        return {position, "this is not valid JSON", R"(keys and text go in straight double quotes, "like this")"};
      default: break;
    }
    std::string reason = rapidjson::GetParseError_En(result.Code());
    reason.pop_back();  // its full stop
    return {position, "this is not valid JSON: " + to_lower(reason)};
  }

  static constexpr size_t most_duplicates = 100;

  JsonFile& file_;
  const Words& only_;
  bool skipping_ = false;
  Json skipped_;
  rapidjson::MemoryStream stream_;
  std::vector<Json*> open_;
  std::string key_;
  Words keys_;
  uint32_t key_offset_ = 0;
  uint32_t last_token_ = 0;
  size_t token_end_ = 0;
};

JsonFile::JsonFile(std::string name, std::string text, const Words& only)
    : name_(std::move(name)), text_(std::move(text)) {
  text_.erase(0, text_.size() - without_byte_order_mark(text_).size());
  line_starts_.push_back(0);
  for (size_t end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1)) {
    line_starts_.push_back(static_cast<uint32_t>(end + 1));
  }
  text_ += '\n';  // RapidJSON ends a // comment only at a line break.
  JsonParser(*this, only).parse();
}

}  // namespace spritebake
