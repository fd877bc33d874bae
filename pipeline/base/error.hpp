// Errors and warnings. A message names the place and the fault; its note gives the remedy.
#pragma once

#include <fmt/core.h>

#include <compare>
#include <exception>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace spritebake {

/// A file, and a place in it if it is text. Lines and columns count from 1; 0 means the whole file.
struct Position {
  std::string file;
  int line = 0;
  int column = 0;

  auto operator<=>(const Position&) const = default;
};

/// A note never fails a command. Advice and lint come from a kind and only `check` prints them: advice as a note, and
/// lint as a warning.
enum class Severity { error, warning, note, advice, lint };

/// Whether a bake leaves it out.
inline bool is_advice(Severity severity) { return severity == Severity::advice || severity == Severity::lint; }

struct Diagnostic {
  Position position;
  Severity severity = Severity::error;
  std::string message;
  std::string note;

  auto operator<=>(const Diagnostic&) const = default;
};

const char* to_string(Severity severity);
std::string to_string(const Position& position);
/// "rules/cats.json:3:14: error: ...", and the note on a second line.
std::string to_string(const Diagnostic& diagnostic);

/// Bad input or a failed call on the system. A programmer's mistake is an assertion instead.
class Error : public std::exception {
 public:
  Error(Position position, std::string message, std::string note = {})
      : diagnostic_{std::move(position), Severity::error, std::move(message), std::move(note)} {}

  const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  const Diagnostic& diagnostic() const { return diagnostic_; }
  /// The same error at another place, for callers that know more than the code that threw it.
  Error at(Position position) const { return {std::move(position), diagnostic_.message, diagnostic_.note}; }

 private:
  Diagnostic diagnostic_;
};

/// A mistake on the command line that the parser could not see.
class UsageError : public Error {
 public:
  explicit UsageError(std::string message, std::string note = {}) : Error({}, std::move(message), std::move(note)) {}
};

/// Collects diagnostics from any thread. Equal ones are kept once, so a mistake that breaks many sprites is one error.
class Diagnostics {
 public:
  void add(Diagnostic diagnostic);
  void error(Position position, std::string message, std::string note = {});
  void warn(Position position, std::string message, std::string note = {});

  /// Runs `work`. If it throws an Error, adds that and returns false, so that one run can report every mistake.
  template <class Work>
  bool attempt(Work&& work) {
    try {
      std::forward<Work>(work)();
      return true;
    } catch (const Error& failure) {
      add(failure.diagnostic());
      return false;
    }
  }

  bool has_errors() const;
  /// In order of file and line, whichever thread found them first.
  std::vector<Diagnostic> sorted() const;

 private:
  mutable std::mutex mutex_;
  std::set<Diagnostic> found_;
  bool has_errors_ = false;
};

/// Whether there is an error among them or, if `strict`, a warning.
bool has_failure(std::span<const Diagnostic> diagnostics, bool strict = false);

}  // namespace spritebake
