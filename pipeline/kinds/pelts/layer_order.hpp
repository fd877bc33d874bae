// Reads a recipe's `layer_order` and `layers` as the game does, quirks included, or as its document says.
#pragma once

#include "kinds/pelts/pelt_definition.hpp"

namespace spritebake::pelts {

// The rule's "blending": what a step's mode and opacity mean to the game, and what they mean to its document.

Blending read_blending(const Json& rule);

/// The word in a layer's mode: "normal" if `value` is null, and empty, which is no mode, if it is not a string.
std::string_view mode_word(const Json* value);

/// Sets how one step is blended, and gives it a warning wherever the game is followed against its document.
class StepStyle {
 public:
  StepStyle(Step& step, Blending blending) : step_(step), blending_(blending) {}

  /// For input on which the two differ: whether to follow the document. If not, it warns of `fault`.
  /// `documented` says what the other mode would do.
  bool departs(Position place, std::string fault, std::string_view remedy, std::string_view documented);

  // These throw an Error for a value that cannot be drawn. The mode must be set first.
  void set_mode(std::string_view word, const Position& place);
  void set_opacity(double percent, const Position& place);
  void set_opacity(const Json& percent);

 private:
  bool heeds_opacity(const Position& place);

  Step& step_;
  Blending blending_;
};

/// The steps of `recipe` with one of its exceptions applied, or with none if that is null. It does not throw, and a
/// mistake gets the same diagnostic under every exception that inherits it.
Steps parse_steps(const Json& recipe, const Json* exception, Blending blending);

}  // namespace spritebake::pelts
