// The files that hold formulas. More than one kind draws them.
#pragma once

#include "formula/compiler.hpp"
#include "sources/sources.hpp"

namespace spritebake {

/// A rule's `definitions`: an object of them, or the path of a file that holds one.
struct SharedDefinitions {
  /// Throws if the file cannot be read, and reports the mistakes in it.
  SharedDefinitions(const Json& rule, Sources& sources);

  /// Empty unless they are in a file of their own.
  std::string path;
  formula::Definitions definitions;
};

/// {"let": {...}, "color": "..."}
class TextureFile {
 public:
  /// `json` and `shared` outlive it. Throws if it has no colour that can be parsed, and reports its other mistakes.
  TextureFile(const Json& json, const formula::Definitions* shared, Diagnostics& diagnostics);

  bool is_sound() const { return definitions_.is_sound(); }
  formula::Formula formula() const { return {&color_, &definitions_}; }

 private:
  formula::Definitions definitions_;
  formula::Expression color_;
};

}  // namespace spritebake
