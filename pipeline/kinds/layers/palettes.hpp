// The rule's palettes, and what a colour in a layer means: "#RRGGBB", "#RRGGBBAA" or "palette.entry".
#pragma once

#include <exception>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "image/image.hpp"

namespace spritebake::layers {

/// Thrown on meeting something whose mistake has its message already, so that what depends on it fails in silence.
struct Reported : std::exception {};

class Palettes {
 public:
  Palettes(const Json& rule, Diagnostics& diagnostics);

  /// One colour, or the several of an entry that is a list. Throws an Error at `where`, or Reported.
  std::vector<Rgba> colors(const std::string& text, const Position& where) const;
  Rgba color(const std::string& text, const Position& where) const;

 private:
  struct Palette {
    /// An entry with a mistake has no colours.
    std::map<std::string, std::vector<Rgba>> entries;
    Suggester suggester;
  };

  std::map<std::string, Palette> palettes_;
  Suggester suggester_;
  std::set<std::string> broken_;
};

}  // namespace spritebake::layers
