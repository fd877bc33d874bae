// A Hedgewars hat: its four layouts, the recipes that are made from its cells, and the faults in its pixels.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "image/image.hpp"
#include "recipe/recipe.hpp"
#include "sources/kind.hpp"

namespace spritebake::hats {

// The four layouts of a Hedgewars hat, and how the game moves a hat on its wearer.

constexpr int cell_side = 32;
constexpr Size cell_size{cell_side, cell_side};
constexpr int frame_count = 19;
constexpr int frame_ms = 128;
/// How many pixels above its wearer the game draws a hat.
constexpr int lift = 5;

/// Returns how many pixels lower the wearer's head is in this frame than in frame 0.
constexpr int bounce(int frame) {
  if (frame == 2 || frame == 7 || frame == 12) return 1;
  return frame == 16 ? -1 : 0;
}

/// Cells are numbered down each column. A team hat has a second half of the same layout, which holds its overlay.
struct Format {
  std::string_view name;
  bool animated = false;
  bool team = false;

  int frames() const { return animated ? frame_count : 1; }
  int rows() const { return animated ? 16 : 1; }
  /// The number of cells in one half. It is also the offset from a frame's cell to the cell of its overlay.
  int half() const { return animated ? 32 : 1; }
  int cells() const { return team ? 2 * half() : half(); }
  Size size() const { return {cells() / rows() * cell_side, rows() * cell_side}; }

  Rect area_of(int cell) const { return rect_of(cell_size, {cell / rows() * cell_side, cell % rows() * cell_side}); }
  int cell_at(Point pixel) const { return pixel.x / cell_side * rows() + pixel.y / cell_side; }
  int frame_of(int cell) const { return cell % half(); }
  bool is_used(int cell) const { return frame_of(cell) < frames(); }
  bool is_overlay(int cell) const { return cell >= half(); }
};

constexpr Format static_format{"static", false, false};
constexpr Format static_team_format{"static-team", false, true};
constexpr Format animated_format{"animated", true, false};
constexpr Format animated_team_format{"animated-team", true, true};
inline constexpr std::array formats{static_format, static_team_format, animated_format, animated_team_format};

/// Both return the format of an image of this size. If none fits, they throw an Error at `file` that lists the valid
/// sizes.
Format hat_format(Size size, const std::string& file);
Format wearer_format(Size size, const std::string& file);

// The recipes that are made from a hat's cells.

struct HatSheet {
  Format format;
  /// Indexed by the game's cell numbers. Unused cells are included.
  std::vector<Recipe> cells;

  const Recipe& cell(int number) const { return cells[static_cast<size_t>(number)]; }
};

/// The sheet as one image.
Recipe whole(const HatSheet& sheet);
/// A frame as the game draws it. Only a team hat reads `team_color`.
Recipe finished(const HatSheet& hat, int frame, Rgba team_color);
/// Draws a finished hat on one frame of a wearer, `dy` pixels below its usual place. The result has room at the top for
/// the highest bounce.
Recipe worn(Recipe hat, Recipe wearer, int dy);
/// Moves a cell's content down by `dy` pixels. Pixels that leave the cell are cut off.
Recipe lowered(Recipe cell, int dy);
/// Turns a static hat into an animated sheet that follows the wearer's bounce.
HatSheet bouncing(const HatSheet& hat);

// Checks for faults in a hat's pixels that the game accepts, but that the artist is unlikely to have intended.

/// Returns a job that outputs no images. Its notes become warnings at `file`.
WatchedJob pixel_checks(const HatSheet& hat, const std::string& file);

/// `hat animate` and `hat template`, from workbench.cpp.
std::vector<KindCommand> commands();

}  // namespace spritebake::hats
