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
/// How far above its wearer the game draws a hat.
constexpr int lift = 5;

/// How far down the wearer's head is in this frame, from where it is in frame 0.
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
  /// The cells of one half, and so the step from a frame's cell to its overlay's.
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

/// Both throw an Error at `file` that says which sizes would do.
Format hat_format(Size size, const std::string& file);
Format wearer_format(Size size, const std::string& file);

// The recipes that are made from a hat's cells.

struct HatSheet {
  Format format;
  /// By the game's numbers, the unused ones included.
  std::vector<Recipe> cells;

  const Recipe& cell(int number) const { return cells[static_cast<size_t>(number)]; }
};

/// The sheet as one image.
Recipe whole(const HatSheet& sheet);
/// A frame as the game draws it. Only a team hat reads `team_color`.
Recipe finished(const HatSheet& hat, int frame, Rgba team_color);
/// A finished hat on one frame of a wearer, `dy` below its usual place, with room above for the highest bounce.
Recipe worn(Recipe hat, Recipe wearer, int dy);
/// A cell with its content `dy` lower. What leaves the cell is cut off.
Recipe lowered(Recipe cell, int dy);
/// The animated sheet in which a static hat follows the bounce.
HatSheet bouncing(const HatSheet& hat);

// Faults in a hat's pixels that the game accepts, though its maker hardly meant them.

/// A job with no images, whose notes become warnings at `file`.
WatchedJob pixel_checks(const HatSheet& hat, const std::string& file);

/// `hat animate` and `hat template`, from workbench.cpp.
std::vector<KindCommand> commands();

}  // namespace spritebake::hats
