// The directions and moves that a rule asks of its figures, and where each of their frames lies on a figure's sheets.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "extraction/sheet.hpp"
#include "sources/kind.hpp"

namespace spritebake::characters {

using namespace extraction;

constexpr std::string_view walk_move = "walk";

struct Move {
  std::string name;
  /// Its folder under animations/, if the rule names one.
  std::string folder;
  /// What `generate` asks the service for. Empty if there is none.
  std::string template_id;
  int frame_ms = default_frame_ms;
  /// 0 for ever.
  int repeat = 0;

  const std::string& folder_or_name() const { return folder.empty() ? name : folder; }
};

struct Motion {
  /// Whether each move has sheets and sprites of its own. Otherwise one sheet holds the standing frames and the walks.
  bool is_by_move = false;
  /// Whether the rule lists its directions. If not, west is east mirrored even where a body has frames for it.
  bool lists_directions = false;
  std::vector<Direction> directions;
  /// The first is `stand`, the rotations.
  std::vector<Move> moves;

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

/// Adds the files that hold a sheet: FIGURE/NAME.png, or FIGURE/MOVE/NAME.png for each move that the figure has.
void add_sheet_files(const std::string& figure, const NamedRecipe& sheet, const SheetLayout& layout,
                     const Motion& motion, Description& description);

}  // namespace spritebake::characters
