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
  /// Its folder under animations/, if the rule names one.
  std::string folder;
  /// What `generate` asks the service for. Empty if there is none.
  std::string template_id;
  int frame_ms = default_frame_ms;
  /// 0 for ever.
  int repeat = 0;
  /// Where `generate` puts its frames in a figure's folder, and how many there must be in a direction; 0 for any.
  std::string home;
  size_t generated_frames = 0;
  /// Whether a look has an animation of it, besides the sprites.
  bool is_animated = true;
  bool is_needed_by_npcs = false;

  const std::string& folder_or_name() const { return folder.empty() ? name : folder; }
};

/// Moves that lie side by side in one sheet file, and whose sprites are numbered together.
struct MoveGroup {
  /// The part "MOVE/" of its files' and sprites' names. Empty in the plain form.
  std::string prefix;
  size_t first_move = 0;
  size_t end_move = 0;

  std::string file_of(std::string_view figure, std::string_view sheet) const {
    return fmt::format("{}/{}{}.png", figure, prefix, sheet);
  }
  /// Where a move starts in the group's files. That of `end_move` is their width.
  int column_of(size_t move, const SheetLayout& layout) const {
    return layout.first_column(move) - layout.first_column(first_move);
  }
};

struct Motion {
  /// Whether the rule lists its directions. If not, west is east mirrored even where a body has frames for it.
  bool lists_directions = false;
  std::vector<Direction> directions;
  /// The first is `stand`, the rotations.
  std::vector<Move> moves;
  std::vector<MoveGroup> groups;
  /// The directions that have a row in the sheet files.
  std::vector<Direction> rows;
  /// Whether an item's frames can only be numbered along those rows, and not lie in folders as the body's do.
  bool numbers_items = false;
  /// Whether `generate` may add moves to a figure, and make an item in several requests.
  bool is_made_in_parts = true;
  /// The remedies for a move with no frames, and for a body that is too large for one edit.
  std::string_view if_move_is_missing;
  std::string_view if_body_is_large;

  bool has_one_sheet() const { return groups.front().prefix.empty(); }
  bool reads(Direction direction) const { return lists_directions || direction != Direction::west; }
};

/// The service's template for a move of this name, or empty if there is no obvious one.
std::string usual_template(std::string_view move);

/// From the rule's `directions` and `moves`. Reports each mistake.
Motion read_motion(const Json& rule, Diagnostics& diagnostics);

/// How many frames a figure shows of a move, be they mirrored.
int shown_length(const SheetLayout& layout, Direction direction, size_t move);
/// Those frames, cut from a sheet of that layout.
std::vector<Recipe> shown_frames(const Recipe& sheet, const SheetLayout& layout, Direction direction, size_t move);

/// Adds the files that hold a sheet: one for each group of moves that the figure has.
void add_sheet_files(const std::string& figure, const NamedRecipe& sheet, const SheetLayout& layout,
                     const Motion& motion, Description& description);

}  // namespace spritebake::characters
