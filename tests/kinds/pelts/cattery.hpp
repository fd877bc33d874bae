// A ClanGen folder whose cells are one pixel each, so that a sprite is a single colour.
//
// Palettes: GINGER and GREY, each with "base" and "stripe". Poses: kit and adult. Groups: FULL is white, HALF is white
// at alpha 128, and HIDDEN is grey at alpha 0. There are no recipes until a test adds them.
#pragma once

#include "support/test_project.hpp"

namespace spritebake {

constexpr Rgba ginger{200, 100, 50, 255};
constexpr Rgba ginger_stripe{100, 40, 10, 255};
constexpr Rgba grey{128, 128, 128, 255};

class Cattery {
 public:
  Cattery();

  /// pelt_parts_masks.png as it starts.
  static Image masks();

  /// Rewrites the rule with these keys added.
  void rule(std::string_view keys);
  /// Writes a file under dicts/.
  void dict(std::string_view file, std::string text);
  void sheet(std::string_view name, const Image& image);
  /// Adds or replaces a pelt and its recipe. The order is on line 2 of its file and the layers are on line 3.
  void recipe(std::string_view pelt, std::string_view order, std::string_view layers,
              std::string_view exceptions = "[]");

  // Each of these bakes.
  AtlasReport bake() { return project_.bake("cats"); }
  std::set<std::string> names();
  Rgba pixel(const std::string& sprite);
  /// Requires that the bake fails with exactly one diagnostic.
  std::string only_error();

 private:
  TestProject project_;
  std::set<std::string> pelts_;
};

}  // namespace spritebake
