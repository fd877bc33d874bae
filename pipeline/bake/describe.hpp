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

  /// For each unit, its index in the last bake, or `described` if it is new or was described again.
  std::vector<uint32_t> earlier;
  /// Whether a unit was added, removed or moved, or its summary changed.
  bool is_reshaped = false;
};

class Describer {
 public:
  /// All arguments must outlive this object. Mistakes in the kind's own keys go to `diagnostics`.
  Describer(const Rule& rule, UnitTable& table, Workspace& work, Diagnostics& diagnostics);

  /// Brings the table up to date, and sets `UnitTable::rule` to `rule_key`.
  /// Mistakes in the art are recorded in the summaries. Throws an Error if the atlas exceeds a limit.
  UnitDelta update(const Digest& rule_key, bool reads_atlases);
  /// Runs the adjust stage on the table's summaries.
  Assembly assemble() const;

  /// Returns a unit's recipes. Recipes are not cached, so a unit that `update` skipped is described now.
  /// Safe from any thread.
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
  /// The errors in the rule. They are passed to later steps, so that those do not warn about things that are missing
  /// only because of these errors.
  std::vector<Diagnostic> rule_errors_;
  /// Empty for a unit that has not been described.
  std::vector<std::vector<NamedRecipe>> items_;
  std::array<std::mutex, 64> mutexes_;
  size_t described_ = 0;
  /// Kept only if the whole rule is one unit. `jobs_` and `section_` may point into the JSON files that this has read.
  std::unique_ptr<Reading> reading_;
  std::vector<WatchedJob> jobs_;
  Section section_;
};

}  // namespace spritebake
