// A rule file: the keys that every kind shares, and readers for the values that kinds have in common.
#pragma once

#include <map>
#include <set>
#include <string>

#include "atlas/settings.hpp"
#include "base/json.hpp"
#include "sources/kind.hpp"
#include "sources/patterns.hpp"
#include "sources/sources.hpp"

namespace spritebake {

struct Rule {
  std::string name;
  /// The whole file. Its top-level keys have been checked against the kind's.
  const Json& json;
  const Kind& kind;
  AtlasSettings atlas;
  /// The entries of `export`, by their formats. Only "template" may come more than once.
  std::multimap<std::string_view, const Json*> exports;
  /// How many sprites each one that the kind describes will become, with its variants.
  size_t copies = 1;
  /// The paths of the images that the variants read for their colours, which are no art.
  std::set<std::string> palette_files;
  /// The rule's `exclude`, or null. A kind may try it on its files. The patterns that match none are tried on sprites.
  Patterns* exclude = nullptr;

  /// For `pack`, the folder above the art as it was typed, which tells two packs of one name apart.
  std::string home;

  bool exports_to(std::string_view format) const { return exports.contains(format); }
};

/// "#RRGGBB" or "#RRGGBBAA"; anything else is an Error at the value.
Rgba read_color(const Json& value);

/// How long a frame lasts.
int read_frame_ms(const Json& value);

}  // namespace spritebake
