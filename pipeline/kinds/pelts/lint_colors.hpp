// Compares the colours that recipes name with those that palettes hold.
#pragma once

#include <map>
#include <set>

#include "kinds/pelts/lint_report.hpp"
#include "kinds/pelts/palettes.hpp"
#include "kinds/pelts/pelt_recipe.hpp"

namespace spritebake::pelts {

/// When a recipe's own steps, or those of an exception, apply.
struct Reach {
  /// The palettes in which they are drawn or, if they never are, for which they were written.
  std::set<std::string_view> palettes;
  bool wins = false;
  /// Whether they belong to an exception with "colors".
  bool color_specific = false;
};

class ColorLint {
 public:
  explicit ColorLint(const Palettes& palettes) : palettes_(palettes) {}

  void add_use(const Name& color, const Reach& reach);
  void report(LintReport& report) const;

 private:
  /// One place in a recipe that names a colour.
  struct Use {
    std::set<std::string_view> lacking;
    bool wins = false;
    /// Whether it is drawn without a condition on the palette, so that every palette should have the colour.
    bool general = false;
  };
  using Uses = std::map<const Json*, Use>;

  std::set<std::string_view> palettes_without(std::string_view color) const;
  void report_used(std::string_view color, const Uses& uses, LintReport& report) const;
  void report_unused(LintReport& report) const;
  Diagnostic gap(std::string_view color, const std::set<std::string_view>& lacking) const;

  const Palettes& palettes_;
  std::map<std::string_view, Uses> uses_;
  /// A cat's field may name any colour.
  bool reads_field_ = false;
};

}  // namespace spritebake::pelts
