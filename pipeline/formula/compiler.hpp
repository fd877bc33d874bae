// Turns a formula into a program for one size. Definitions are written out, so no name or layout of text is left in it.
#pragma once

#include "formula/definitions.hpp"
#include "formula/program.hpp"

namespace spritebake::formula {

struct Formula {
  const Expression* expression = nullptr;
  const Definitions* definitions = nullptr;
};

/// Other formulas that a formula can use by name.
using Inputs = std::vector<std::pair<std::string_view, Formula>>;

/// The formula must give a colour. Throws an Error at the first mistake.
SharedProgram compile(const Formula& formula, Size size, const Inputs& inputs = {});

}  // namespace spritebake::formula
