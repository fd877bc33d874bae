#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

using namespace std::chrono_literals;

constexpr auto first_bar = 200ms;
constexpr auto between_bars = 50ms;
constexpr auto between_lines = 2s;
constexpr size_t bar_width = 30;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar() : columns_(terminal_columns()) {}

void ProgressBar::begin_atlas(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::string escaped = json_string(name);
  atlas_ = escaped.substr(1, escaped.size() - 2);
  next_draw_ = Clock::now() + (columns_ > 0 ? first_bar : between_lines);
}

void ProgressBar::begin_stage(std::string_view stage, size_t total) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
  total_ = total;
  done_ = 0;
}

void ProgressBar::advance() {
  const size_t done = ++done_;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + (columns_ > 0 ? between_bars : between_lines);
  draw(std::min(done, total_));
}

void ProgressBar::draw(size_t done) {
  if (columns_ == 0) {
    std::fputs(fmt::format("{}: {} {}/{}\n", atlas_, stage_, done, total_).c_str(), stderr);
    return;
  }
  const std::string bar(bar_width * done / std::max<size_t>(total_, 1), '#');
  std::string line = fmt::format("{}: {:9} [{:.<{}}] {}/{}", atlas_, stage_, bar, bar_width, done, total_);
  line.resize(std::min(line.size(), static_cast<size_t>(columns_) - 1));  // a line that wraps cannot be redrawn
  std::fputs((erase_line + line).c_str(), stderr);
  on_screen_ = true;
}

void ProgressBar::waiting_for(const std::string& folder) {
  clear();
  std::fputs(fmt::format("waiting for another spritebake to finish with {}\n", json_string(folder)).c_str(), stderr);
}

void ProgressBar::clear() {
  const std::scoped_lock lock(mutex_);
  if (on_screen_) std::fputs(erase_line, stderr);
  on_screen_ = false;
}

namespace {

constexpr size_t most_alike_shown = 10;

/// Returns the key by which similar diagnostics are grouped: the severity and the text, without quoted parts, numbers
/// and paths.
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

/// Escapes control characters. File names may contain them, and a terminal would run them as commands.
std::string printable(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_control = (static_cast<unsigned char>(c) < 0x20 && c != '\n') || c == 0x7F;
    line += is_control ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return line;
}

void write_line(std::FILE* stream, std::string line) {
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

}  // namespace

Console::Console(ResultFormat format)
    : format_(format), colors_(terminal_columns() > 0 && std::getenv("NO_COLOR") == nullptr) {
  const JsonWriter::Layout layout = format == ResultFormat::json_line ? JsonWriter::one_line : JsonWriter::lines;
  json_.object(layout);
  diagnostics_.array(layout);
  atlases_.object(layout);
}

void Console::print(std::string_view line) {
  progress_.clear();
  if (format_ == ResultFormat::text) write_line(stdout, printable(line));
}

bool Console::record(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::error) conclude(Result::error);
  if (!reported_.insert(diagnostic).second) return false;
  if (format_ != ResultFormat::text) diagnostics_.value(diagnostic);
  return true;
}

void Console::report(const Diagnostic& diagnostic) {
  if (!record(diagnostic)) return;
  if (diagnostic.severity == Severity::error) return errors_.push_back(diagnostic);
  Alike& alike = alike_[pattern_of(diagnostic)];
  if (++alike.count <= most_alike_shown) announce(diagnostic);
  if (alike.count == most_alike_shown + 1) alike.first_left_out = diagnostic;
}

void Console::announce(const Diagnostic& note) {
  progress_.clear();
  std::string text = printable(to_string(note));
  const std::string label = fmt::format("{}:", to_string(note.severity));
  if (colors_) {
    const int color = label == "error:" ? 31 : label == "warning:" ? 33 : 36;
    text.replace(text.find(": " + label) + 2, label.size(), fmt::format("\x1b[1;{}m{}\x1b[0m", color, label));
  }
  write_line(stderr, std::move(text));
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

void Console::finish() {
  flush();
  progress_.clear();
  if (format_ == ResultFormat::text || (!started_ && result_ == Result::ok)) return;
  json_.member("result", result_ == Result::ok ? "ok" : result_ == Result::differs ? "differs" : "error");
  json_.key("atlases").raw(atlases_.take()).key("diagnostics").raw(diagnostics_.take());
  write_line(stdout, json_.take());
}

}  // namespace spritebake
