#include "cli/console.hpp"

#include <cstdio>

#include "base/diagnostic_json.hpp"

namespace spritebake {
namespace {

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
  progress_.clear();
  write_line(stderr, to_string(diagnostic));
  diagnostics_.push_back(to_json(diagnostic));
}

void Console::set_atlas(std::string name, JsonMembers members) {
  atlases_.emplace_back(std::move(name), json_object(std::move(members)));
}

void Console::finish() {
  progress_.clear();
  if (!json_ || (!started_ && result_ == Result::ok)) return;
  set("result", json_string(result_ == Result::ok ? "ok" : result_ == Result::differs ? "differs" : "error"));
  set("diagnostics", json_array_lines(diagnostics_, 1));
  set("atlases", json_object_lines(atlases_, 1));
  write_line(stdout, json_object_lines(members_, 0));
}

}  // namespace spritebake
