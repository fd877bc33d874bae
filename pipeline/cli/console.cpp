#include "cli/console.hpp"

#include <cstdio>

#include "base/diagnostic_json.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

constexpr size_t most_alike_shown = 10;

/// The words of a diagnostic, without quoted text, numbers and paths.
std::string pattern_of(const Diagnostic& diagnostic) {
  std::string unquoted;
  bool quoted = false;
  const std::string text = diagnostic.message + " " + diagnostic.note;
  for (size_t i = 0; i < text.size(); ++i) {
    if (quoted && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted) {
      unquoted += text[i];
    }
  }
  std::string pattern = to_string(diagnostic.severity);
  for (std::string_view word : split(unquoted, ' ')) {
    if (word.ends_with('s')) word.remove_suffix(1);  // "1 pixel" is like "2 pixels"
    if (word.find_first_of("0123456789/.") == std::string_view::npos) pattern += word;
  }
  return pattern;
}

/// File names may hold control characters, which must not reach a terminal as commands.
void write_line(std::FILE* stream, std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_control = (static_cast<unsigned char>(c) < 0x20 && c != '\n') || c == 0x7F;
    line += is_control ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

}  // namespace

void Console::print(std::string_view line) {
  progress_.clear();
  if (!json_) write_line(stdout, line);
}

void Console::report(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::error) conclude(Result::error);
  if (!reported_.insert(diagnostic).second) return;
  diagnostics_.push_back(to_json(diagnostic));
  if (diagnostic.severity == Severity::error) return errors_.push_back(diagnostic);
  Alike& alike = alike_[pattern_of(diagnostic)];
  if (++alike.count <= most_alike_shown) announce(diagnostic);
  if (alike.count == most_alike_shown + 1) alike.first_left_out = diagnostic;
}

void Console::announce(const Diagnostic& note) {
  progress_.clear();
  write_line(stderr, to_string(note));
}

void Console::flush() {
  for (auto& [pattern, alike] : std::exchange(alike_, {})) {
    if (alike.count <= most_alike_shown) continue;
    if (const size_t more = alike.count - most_alike_shown - 1; more > 0) {
      const std::string noun = fmt::format("more {}", to_string(alike.first_left_out.severity));
      alike.first_left_out.note =
          fmt::format("and {} like this; `spritebake check --json` lists all", count_of(more, noun));
    }
    announce(alike.first_left_out);
  }
  for (const Diagnostic& error : std::exchange(errors_, {})) announce(error);
}

void Console::set_atlas(std::string name, JsonMembers members) {
  atlases_.emplace_back(std::move(name), json_object(std::move(members)));
}

void Console::finish() {
  flush();
  progress_.clear();
  if (!json_ || (!started_ && result_ == Result::ok)) return;
  set("result", json_string(result_ == Result::ok ? "ok" : result_ == Result::differs ? "differs" : "error"));
  set("diagnostics", json_array_lines(diagnostics_, 1));
  set("atlases", json_object_lines(atlases_, 1));
  write_line(stdout, json_object_lines(members_, 0));
}

}  // namespace spritebake
