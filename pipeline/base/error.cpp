#include "base/error.hpp"

#include <algorithm>

namespace spritebake {

const char* to_string(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning:
    case Severity::lint: return "warning";
    case Severity::note:
    case Severity::advice: break;
  }
  return "note";
}

std::string to_string(const Position& position) {
  if (position.line == 0) return position.file;
  return fmt::format("{}:{}:{}", position.file, position.line, position.column);
}

std::string to_string(const Diagnostic& diagnostic) {
  const std::string place = diagnostic.position.file.empty() ? "spritebake" : to_string(diagnostic.position);
  std::string text = fmt::format("{}: {}: {}", place, to_string(diagnostic.severity), diagnostic.message);
  if (!diagnostic.note.empty()) text += "\n  note: " + diagnostic.note;
  return text;
}

void Diagnostics::add(Diagnostic diagnostic) {
  const std::scoped_lock lock(mutex_);
  has_errors_ = has_errors_ || diagnostic.severity == Severity::error;
  found_.insert(std::move(diagnostic));
}

void Diagnostics::error(Position position, std::string message, std::string note) {
  add({std::move(position), Severity::error, std::move(message), std::move(note)});
}

void Diagnostics::warn(Position position, std::string message, std::string note) {
  add({std::move(position), Severity::warning, std::move(message), std::move(note)});
}

bool Diagnostics::has_errors() const {
  const std::scoped_lock lock(mutex_);
  return has_errors_;
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  const std::scoped_lock lock(mutex_);
  return {found_.begin(), found_.end()};
}

bool has_failure(std::span<const Diagnostic> diagnostics, bool strict) {
  return std::ranges::any_of(diagnostics, [&](const Diagnostic& one) {
    return one.severity == Severity::error || (strict && one.severity == Severity::warning);
  });
}

}  // namespace spritebake
