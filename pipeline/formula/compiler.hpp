// Turns a formula into a program for one size. Definitions are written out, so no name or layout of text is left in it.
#pragma once

#include <map>

#include "formula/program.hpp"
#include "formula/syntax.hpp"

namespace spritebake::formula {

// Named values and functions: {"grain": "noise(x, y, 1, 1)", "ring(r, width)": "abs(r) < width"}.

struct Definition {
  std::string name;
  /// Empty for a value.
  std::vector<std::string> parameters;
  Expression body;
};

/// They may use each other in any order, and those of the outer set, which they hide.
class Definitions {
 public:
  /// `object` and `outer` may be null, and outlive this. Reports every mistake of syntax.
  Definitions(const Json* object, const Definitions* outer, Diagnostics& diagnostics);

  const Definitions* outer() const { return outer_; }
  const std::map<std::string, Definition>& own() const { return own_; }
  /// False after a mistake here or further out. Compiling with them would only add errors that follow from it.
  bool is_sound() const { return is_sound_ && (outer_ == nullptr || outer_->is_sound()); }

 private:
  void add(const Json& member);

  const Definitions* outer_;
  std::map<std::string, Definition> own_;
  bool is_sound_ = true;
};

struct Formula {
  const Expression* expression = nullptr;
  const Definitions* definitions = nullptr;
};

/// Other formulas that a formula can use by name.
using Inputs = std::vector<std::pair<std::string_view, Formula>>;

/// The formula must give a colour. Throws an Error at the first mistake.
SharedProgram compile(const Formula& formula, Size size, const Inputs& inputs = {});

}  // namespace spritebake::formula
