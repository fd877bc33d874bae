// Where the linter's findings go.
#pragma once

#include <set>

#include "base/error.hpp"

namespace spritebake::pelts {

/// Keeps quiet about the places that drawing has complained of, so that a mistake is reported once.
class LintReport {
 public:
  explicit LintReport(Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const Diagnostic& found : diagnostics.sorted()) reported_.insert(found.position);
  }

  bool has_errors() const { return diagnostics_.has_errors(); }
  bool was_reported(const Position& place) const { return reported_.contains(place); }

  /// Whatever its severity, it becomes lint.
  void add(const Diagnostic& finding) { add(finding.position, finding.message, finding.note); }
  void add(const Position& place, const std::string& message, const std::string& note) {
    if (!was_reported(place)) diagnostics_.add({place, Severity::lint, message, note});
  }

  /// Runs `work`, and adds the Error that it throws, if any.
  template <class Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const Error& mistake) {
      add(mistake.diagnostic());
    }
  }

 private:
  Diagnostics& diagnostics_;
  std::set<Position> reported_;
};

}  // namespace spritebake::pelts
