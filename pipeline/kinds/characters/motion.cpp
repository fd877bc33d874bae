#include "kinds/characters/motion.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "kinds/characters/wardrobe.hpp"
#include "sources/rule.hpp"

namespace spritebake::characters {
namespace {

constexpr size_t most_moves = 256;

std::vector<Direction> read_directions(const Json& list) {
  if (list.one_or_many().empty()) list.fail("this list is empty", "add to it, or leave the key out for the default");
  std::vector<Direction> directions;
  for (const Json& item : list.one_or_many()) {
    const auto direction = static_cast<Direction>(item.choice(Words(direction_names.begin(), direction_names.end())));
    if (std::ranges::count(directions, direction) > 0) item.fail("this direction is listed twice", "keep one");
    directions.push_back(direction);
  }
  return directions;
}

void read_move_options(const Json& options, Move& move, Diagnostics& diagnostics) {
  options.check_keys({"frame_ms", "repeat", "folder", "template"}, diagnostics);
  if (const Json* value = options.find("frame_ms")) move.frame_ms = read_frame_ms(*value);
  if (const Json* value = options.find("repeat")) move.repeat = value->integer(0, limits::repeat);
  if (const Json* value = options.find("template")) move.template_id = value->string();
  if (const Json* value = options.find("folder")) check_folder_name(move.folder = value->string(), value->position());
}

void read_moves(const Json& value, std::vector<Move>& moves, Diagnostics& diagnostics) {
  const std::span<const Json> entries = value.is_object() ? value.members() : value.one_or_many();
  if (entries.size() > most_moves)
    value.fail(fmt::format("a rule has at most {} moves", most_moves), "split it into several");
  for (const Json& entry : entries) {
    diagnostics.attempt([&] {
      const std::string& name = value.is_object() ? entry.key() : entry.string();
      check_folder_name(name, value.is_object() ? entry.key_position() : entry.position());
      const bool is_stand = name == moves.front().name;
      if (!is_stand && std::ranges::count(moves, name, &Move::name) > 0)
        entry.fail("this move is listed twice", "keep one");
      Move& move =
          is_stand ? moves.front() : moves.emplace_back(Move{.name = name, .template_id = usual_template(name)});
      if (value.is_object()) read_move_options(entry, move, diagnostics);
    });
  }
}

void set_plain_form(Motion& motion) {
  motion.moves.front().is_animated = false;
  Move& walk = motion.moves.back();
  walk.home = own_walk_folder;
  walk.generated_frames = 4;
  walk.is_needed_by_npcs = true;
  motion.groups = {{"", 0, motion.moves.size()}};
  motion.rows = {Direction::south, Direction::east, Direction::north};
  motion.numbers_items = true;
  motion.is_made_in_parts = false;
  motion.if_move_is_missing =
      R"(put frame_0.png, frame_1.png and so on in this folder; an export's animation needs "walk" in its name)";
  motion.if_body_is_large = R"(its items need "moves" in the rule, and then take several requests each)";
}

void set_form_by_move(Motion& motion) {
  for (size_t index = 0; index < motion.moves.size(); ++index) {
    Move& move = motion.moves[index];
    move.home = "animations/" + move.folder_or_name();
    motion.groups.push_back({move.name + "/", index, index + 1});
  }
  motion.rows = motion.directions;
  motion.if_move_is_missing =
      R"(put frame_0.png, frame_1.png and so on in this folder, name the move's "folder", or buy it with `spritebake generate`)";
  motion.if_body_is_large = "its items take more requests each";
}

}  // namespace

std::string usual_template(std::string_view move) {
  constexpr std::pair<std::string_view, const char*> templates[] = {{"idle", "breathing-idle"},
                                                                    {"jump", "jumping-1"},
                                                                    {"punch", "cross-punch"},
                                                                    {"run", "running-8-frames"},
                                                                    {"walk", "walking-4-frames"}};
  const auto* found = std::ranges::find(templates, move, [](const auto& row) { return row.first; });
  return found != std::end(templates) ? found->second : "";
}

Motion read_motion(const Json& rule, Diagnostics& diagnostics) {
  const Json* directions = rule.find("directions");
  const Json* moves = rule.find("moves");
  Motion motion{
      directions != nullptr, {Direction::south, Direction::east, Direction::north, Direction::west}, {{"stand"}}};
  if (directions != nullptr) diagnostics.attempt([&] { motion.directions = read_directions(*directions); });
  if (moves != nullptr) diagnostics.attempt([&] { read_moves(*moves, motion.moves, diagnostics); });
  if (moves == nullptr)
    motion.moves.push_back({.name = std::string(walk_move), .template_id = usual_template(walk_move)});
  directions == nullptr&& moves == nullptr ? set_plain_form(motion) : set_form_by_move(motion);
  return motion;
}

int shown_length(const SheetLayout& layout, Direction direction, size_t move) {
  const int own = layout.length(direction, move);
  return own > 0 ? own : layout.length(opposite_side(direction), move);
}

std::vector<Recipe> shown_frames(const Recipe& sheet, const SheetLayout& layout, Direction direction, size_t move) {
  const bool is_mirrored = layout.length(direction, move) == 0;
  Pose pose{is_mirrored ? opposite_side(direction) : direction, layout.first_column(move)};
  std::vector<Recipe> frames(static_cast<size_t>(layout.length(pose.direction, move)));
  for (Recipe& frame : frames) {
    frame = cropped(sheet, rect_of({layout.cell, layout.cell}, layout.corner(pose)));
    if (is_mirrored) frame = mirrored(std::move(frame));
    ++pose.column;
  }
  return frames;
}

void add_sheet_files(const std::string& figure, const NamedRecipe& sheet, const SheetLayout& layout,
                     const Motion& motion, Description& description) {
  for (const MoveGroup& group : motion.groups) {
    std::vector<Layer> cells;
    int y = 0;
    for (const Direction direction : motion.rows) {
      for (size_t move = group.first_move; move < group.end_move; ++move) {
        int column = group.column_of(move, layout);
        for (Recipe& frame : shown_frames(sheet.recipe, layout, direction, move))
          cells.push_back({.recipe = std::move(frame), .at = {column++ * layout.cell, y}});
      }
      y += layout.cell;
    }
    if (cells.empty()) continue;
    const Size size{group.column_of(group.end_move, layout) * layout.cell, y};
    description.loose_images.push_back(
        {group.file_of(figure, sheet.name), stacked(size, std::move(cells)), sheet.origin});
  }
}

}  // namespace spritebake::characters
