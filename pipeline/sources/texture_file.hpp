// Reads the files that hold formulas. More than one rule kind uses them.
#pragma once

#include "formula/compiler.hpp"
#include "sources/sources.hpp"

namespace spritebake {

/// A rule's `definitions`, given as an object or as the path of a file that holds such an object.
struct SharedDefinitions {
  /// Throws an Error if the file cannot be read. Mistakes in the definitions are reported as diagnostics.
  SharedDefinitions(const Json& rule, Sources& sources);

  /// The path of the definitions' file, or empty if they are written in the rule.
  std::string path;
  formula::Definitions definitions;
};

/// A texture file, which has the form {"let": {...}, "color": "..."}.
class TextureFile {
 public:
  /// `json` and `shared` must outlive this object. Throws an Error if "color" is missing or cannot be parsed.
  /// Other mistakes are reported as diagnostics.
  TextureFile(const Json& json, const formula::Definitions* shared, Diagnostics& diagnostics);

  bool is_sound() const { return definitions_.is_sound(); }
  formula::Formula formula() const { return {&color_, &definitions_}; }

 private:
  formula::Definitions definitions_;
  formula::Expression color_;
};

}  // namespace spritebake
