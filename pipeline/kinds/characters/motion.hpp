// The directions and moves that a rule asks of its figures, and where each of their frames lies on a figure's sheets.
//
// A rule with neither `directions` nor `moves` has the plain form: its figures stand and walk, on one sheet.
// `read_motion` turns both forms into a `Motion`, whose members hold all that differs between them.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/json.hpp"
#include "extraction/sheet.hpp"
#include "sources/kind.hpp"

namespace spritebake::characters {

using namespace extraction;

constexpr std::string_view walk_move = "walk";
constexpr std::string_view own_walk_folder = "walk4";

struct Move {
  std::string name;
  /// The move's folder under animations/. Empty unless the rule names one.
  std::string folder;
  /// The PixelLab animation template that `generate` requests. Empty if the move has none.
  std::string template_id;
  int frame_ms = default_frame_ms;
  /// How many times the animation plays. 0 means that it loops for ever.
  int repeat = 0;
  /// `home` is the subfolder of a figure in which `generate` puts the move's frames. `generated_frames` is how many
  /// frames each direction must get, or 0 for any number.
  std::string home;
  size_t generated_frames = 0;
  /// Whether a look gets an animation for this move, besides its sprites.
  bool is_animated = true;
  bool is_needed_by_npcs = false;

  const std::string& folder_or_name() const { return folder.empty() ? name : folder; }
};

/// Moves that lie side by side in one sheet file, and whose sprites are numbered together.
struct MoveGroup {
  /// The "MOVE/" part of the names of the group's files and sprites. Empty in the plain form.
  std::string prefix;
  size_t first_move = 0;
  size_t end_move = 0;

  std::string file_of(std::string_view figure, std::string_view sheet) const {
    return fmt::format("{}/{}{}.png", figure, prefix, sheet);
  }
  /// Returns the column at which a move starts in the group's files. Passing `end_move` gives their width in cells.
  int column_of(size_t move, const SheetLayout& layout) const {
    return layout.first_column(move) - layout.first_column(first_move);
  }
};

struct Motion {
  /// Whether the rule lists its directions. If not, west is east mirrored even where a body has frames for it.
  bool lists_directions = false;
  std::vector<Direction> directions;
  /// The first move is `stand`, whose frames are in the rotations folder.
  std::vector<Move> moves;
  std::vector<MoveGroup> groups;
  /// The directions that have a row in the sheet files.
  std::vector<Direction> rows;
  /// Whether an item's frames must be files numbered along `rows`. If not, they may also lie in folders as the body's
  /// do.
  bool numbers_items = false;
  /// Whether `generate` may add moves to a figure, and make an item in several requests.
  bool is_made_in_parts = true;
  /// The remedies for a move with no frames, and for a body that is too large for one edit.
  std::string_view if_move_is_missing;
  std::string_view if_body_is_large;

  bool has_one_sheet() const { return groups.front().prefix.empty(); }
  bool reads(Direction direction) const { return lists_directions || direction != Direction::west; }
};

/// Returns the PixelLab template for a move of this name, or an empty string if there is no obvious one.
std::string usual_template(std::string_view move);

/// Reads the rule's `directions` and `moves`. Reports each mistake.
Motion read_motion(const Json& rule, Diagnostics& diagnostics);

/// Returns how many frames a move has in a direction. A mirrored direction has as many as the opposite side.
int shown_length(const SheetLayout& layout, Direction direction, size_t move);
/// Cuts the frames of a move in a direction from `sheet`. If the direction has none, it mirrors the opposite side's.
std::vector<Recipe> shown_frames(const Recipe& sheet, const SheetLayout& layout, Direction direction, size_t move);

/// Adds the files that hold a sheet: one for each group of moves that the figure has.
void add_sheet_files(const std::string& figure, const NamedRecipe& sheet, const SheetLayout& layout,
                     const Motion& motion, Description& description);

}  // namespace spritebake::characters
