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
  Motion motion{directions != nullptr || moves != nullptr,
                directions != nullptr,
                {Direction::south, Direction::east, Direction::north, Direction::west},
                {{"stand"}}};
  if (directions != nullptr) diagnostics.attempt([&] { motion.directions = read_directions(*directions); });
  if (moves != nullptr) diagnostics.attempt([&] { read_moves(*moves, motion.moves, diagnostics); });
  if (moves == nullptr)
    motion.moves.push_back({.name = std::string(walk_move), .template_id = usual_template(walk_move)});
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
  if (!motion.is_by_move) {
    description.loose_images.push_back({fmt::format("{}/{}.png", figure, sheet.name), sheet.recipe, sheet.origin});
    return;
  }
  for (size_t move = 0; move < motion.moves.size(); ++move) {
    std::vector<Layer> cells;
    Point at;
    for (const Direction direction : motion.directions) {
      for (Recipe& frame : shown_frames(sheet.recipe, layout, direction, move)) {
        cells.push_back({.recipe = std::move(frame), .at = at});
        at.x += layout.cell;
      }
      at = {0, at.y + layout.cell};
    }
    if (cells.empty()) continue;
    description.loose_images.push_back({fmt::format("{}/{}/{}.png", figure, motion.moves[move].name, sheet.name),
                                        stacked({layout.width(move) * layout.cell, at.y}, std::move(cells)),
                                        sheet.origin});
  }
}

}  // namespace spritebake::characters
