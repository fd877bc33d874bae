// The describe stage: finds a rule's units, and has its kind describe those whose inputs changed.
#pragma once

#include <array>
#include <mutex>

#include "bake/table.hpp"
#include "bake/workspace.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// How the units differ from those of the last bake.
struct UnitDelta {
  static constexpr uint32_t described = UINT32_MAX;

  /// For each unit, the number that it had, or `described` if it is new or was described again.
  std::vector<uint32_t> earlier;
  /// Whether a unit came or went, or has another summary.
  bool is_reshaped = false;
};

class Describer {
 public:
  /// All of these outlive it. Mistakes in the kind's own keys go to `diagnostics`.
  Describer(const Rule& rule, UnitTable& table, Workspace& work, Diagnostics& diagnostics);

  /// Brings the table up to date. `rule_key` is its new `rule`. Mistakes in the art are left in the summaries, but it
  /// throws an Error for an atlas that is past a limit.
  UnitDelta update(const Digest& rule_key, bool reads_atlases);
  /// Runs the adjust stage on the table's summaries.
  Assembly assemble() const;

  /// A unit's recipes. They are not stored, so a unit that `update` kept is described now. Safe from any thread.
  std::span<const NamedRecipe> items(uint32_t unit);
  std::span<const MapKind> maps() const { return reader_->maps; }
  std::span<const WatchedJob> jobs() const { return jobs_; }
  /// Whether the whole rule is one unit.
  bool is_whole() const { return rule_.kind.open == nullptr; }
  size_t described_count() const { return described_; }

 private:
  UnitDelta survey();
  /// Sets the unit's summary and inputs, and returns its items.
  std::vector<NamedRecipe> describe(Unit& unit);
  void describe_due(UnitDelta& delta);

  const Rule& rule_;
  UnitTable& table_;
  Workspace& work_;
  std::unique_ptr<UnitReader> reader_;
  /// Later steps are told of these, so that they do not warn of what a mistake in the rule has lost.
  std::vector<Diagnostic> rule_errors_;
  /// Empty for a unit that has not been described.
  std::vector<std::vector<NamedRecipe>> items_;
  std::array<std::mutex, 64> mutexes_;
  size_t described_ = 0;
  /// Of a whole rule. Its jobs and its section may point into the JSON files that it read.
  std::unique_ptr<Reading> reading_;
  std::vector<WatchedJob> jobs_;
  Section section_;
};

}  // namespace spritebake
