#include "switching/pack_json.hpp"

#include <algorithm>

namespace spritebake {
namespace {

class PackJsonReader {
 public:
  PackJsonReader(const std::string& path, std::string text, int line)
      : path_(path), text_(std::move(text)), line_(line) {}

  void read(OldSettings& settings) {
    skip(" \t\n");
    if (at_ == text_.size()) return;
    if (!take('{')) fail(R"(this file must start with "{")");
    read_members("", 0, settings);
  }

  void read_value(const std::string& key, const Position& where, int depth, OldSettings& settings) {
    constexpr int deepest = 8;
    if (depth > deepest) fail(fmt::format("this is nested past the limit of {} levels", deepest));
    skip(" \t\n");
    if (take('{')) return read_members(key + ".", depth + 1, settings);
    if (!take('[')) return settings.set(key, {word(",}\n")}, where);
    std::vector<std::string> values;
    size_t objects = 0;
    for (skip(separators); !take(']'); skip(separators)) {
      if (take('{')) {
        read_members(fmt::format("{}.{}.", key, objects++), depth + 1, settings);
      } else {
        values.push_back(word(",]\n"));
      }
    }
    if (objects == 0) settings.set(key, std::move(values), where);
  }

 private:
  static constexpr std::string_view separators = " \t\n,";

  void read_members(const std::string& prefix, int depth, OldSettings& settings) {
    for (skip(separators); !take('}'); skip(separators)) {
      const Position where = position();
      const std::string key = word(":\n");
      skip(" \t\n");
      if (!take(':')) fail(fmt::format(R"({} must be followed by ":")", in_quotes(key)));
      read_value(prefix + key, where, depth, settings);
    }
  }

  std::string_view rest() const { return std::string_view(text_).substr(at_); }
  bool starts_comment() const { return rest().starts_with("//") || rest().starts_with("/*"); }

  Position position() {
    line_ += static_cast<int>(std::count(&text_[counted_], &text_[at_], '\n'));
    counted_ = at_;
    return {path_, line_, static_cast<int>(at_ - (std::string_view(text_).substr(0, at_).rfind('\n') + 1)) + 1};
  }
  [[noreturn]] void fail(std::string message) { throw Error(position(), std::move(message)); }

  bool take(char c) {
    if (at_ == text_.size()) fail("this file ends too soon");
    if (text_[at_] != c) return false;
    ++at_;
    return true;
  }

  /// Skips these characters, and comments.
  void skip(std::string_view characters) {
    while (at_ < text_.size()) {
      if (starts_comment()) {
        const std::string_view end = rest().starts_with("//") ? "\n" : "*/";
        at_ = std::min(std::min(text_.find(end, at_ + 2), text_.size()) + end.size(), text_.size());
      } else if (characters.find(text_[at_]) != std::string_view::npos) {
        ++at_;
      } else {
        return;
      }
    }
  }

  /// Reads a quoted string, or else bare text up to one of the characters in `ends` or a comment.
  std::string word(std::string_view ends) {
    std::string text;
    if (take('"')) {
      while (!take('"')) {
        if (take('\\') && take('"')) {
          text += '"';
        } else {
          text += text_[at_++];
        }
      }
      return text;
    }
    if (rest().starts_with('{') || rest().starts_with('[')) fail("no setting has a value of this form");
    while (at_ < text_.size() && ends.find(text_[at_]) == std::string_view::npos && !starts_comment())
      text += text_[at_++];
    text.erase(text.find_last_not_of(" \t") + 1);
    if (text.empty()) fail("a word is missing here");
    return text;
  }

  const std::string& path_;
  std::string text_;
  size_t at_ = 0;
  /// The line number at the offset `counted_`.
  int line_;
  size_t counted_ = 0;
};

}  // namespace

void read_pack_json(const std::string& path, std::string_view bytes, OldSettings& settings) {
  PackJsonReader(path, plain_text(bytes, path), 1).read(settings);
}

void read_lenient_value(const std::string& key, std::string_view text, const Position& where, OldSettings& settings) {
  PackJsonReader(where.file, std::string(text), where.line).read_value(key, where, 0, settings);
}

}  // namespace spritebake
