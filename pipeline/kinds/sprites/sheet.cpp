#include "kinds/sprites/sheet.hpp"

#include <algorithm>
#include <map>

#include "atlas/settings.hpp"
#include "base/limits.hpp"

namespace spritebake {
namespace {

/// Returns 0x0 if `value` is null.
Size optional_extent(const Json* value, int least) { return value != nullptr ? read_extent(*value, least) : Size{}; }

SheetGrid read_sheet_grid(const Json& entry) {
  SheetGrid grid;
  grid.cell = optional_extent(entry.find("cell"), 1);
  grid.margin = optional_extent(entry.find("margin"), 0);
  grid.spacing = optional_extent(entry.find("spacing"), 0);
  const Json* columns = entry.find("columns");
  const Json* rows = entry.find("rows");
  const bool counted = columns != nullptr || rows != nullptr;
  if (counted == (grid.cell.w > 0)) {
    entry.fail(counted ? "this sheet has its grid twice" : "this sheet has no grid",
               R"(give either "cell", or "columns" and "rows", or another way to cut it in "by")");
  }
  const auto count = [](const Json* value) { return value != nullptr ? value->integer(1, limits::image_side) : 1; };
  if (counted) grid.count = {count(columns), count(rows)};
  return grid;
}

SheetPlan read_sheet_plan(const Json& entry, Diagnostics& diagnostics) {
  const Json* given = entry.find("by");
  const auto by = static_cast<CutBy>(given != nullptr ? given->choice({"grid", "slices", "layers", "islands"}) : 0);
  Words keys = {"match", "by"};
  const Json* tileset = by == CutBy::grid ? entry.find("tileset") : nullptr;
  const bool is_tileset = tileset != nullptr && tileset->boolean();
  if ((by == CutBy::grid && !is_tileset) || by == CutBy::islands)
    keys.insert(keys.end(), {"names", "animations", "keep_empty"});
  if (by == CutBy::grid) keys.insert(keys.end(), {"cell", "columns", "rows", "margin", "spacing", "tileset"});
  entry.check_keys(keys, diagnostics);
  const SheetGrid grid = by == CutBy::grid ? read_sheet_grid(entry) : SheetGrid();
  const Json* keep = entry.find("keep_empty");
  const bool keep_empty = is_tileset || (keep != nullptr && keep->boolean());
  Patterns match(entry.at("match"));
  return {std::move(match), &entry, by, grid, keep_empty, entry.find("names"), entry.find("animations"), is_tileset};
}

}  // namespace

std::vector<SheetPlan> read_sheet_plans(const Json& rule, Diagnostics& diagnostics) {
  std::vector<SheetPlan> plans;
  const Json* list = rule.find("sheets");
  if (list == nullptr) return plans;
  diagnostics.attempt([&] {
    for (const Json& entry : list->items()) {
      diagnostics.attempt([&] { plans.push_back(read_sheet_plan(entry, diagnostics)); });
    }
  });
  return plans;
}

namespace {

/// Throws an Error if the grid fits no column, or no row, on the sheet. `noun` is "column" or "row", and `side` is the
/// matching member of Size.
void check_grid_fits(const ArtFile& file, const Sheet& sheet, int found, int Size::*side, std::string_view noun) {
  if (found > 0) return;
  const SheetGrid& grid = file.sheet->grid;
  const auto pixels = [](int length) { return count_of(static_cast<uint64_t>(std::max(length, 0)), "pixel"); };
  const int past_margin = sheet.size.*side - grid.margin.*side;
  const int count = grid.count.*side;
  throw Error({file.source.path},
              count == 0 ? fmt::format("this sheet has {} for its {}s, too few for one of {}", pixels(past_margin),
                                       noun, grid.cell.*side)
                         : fmt::format("this sheet's {} cannot be cut into {} of one size",
                                       pixels(past_margin - grid.margin.*side - (count - 1) * grid.spacing.*side),
                                       count_of(static_cast<uint64_t>(count), noun)),
              R"(correct the grid in the rule's "sheets", its "margin" and "spacing" included)");
}

class SheetReader {
 public:
  SheetReader(const ArtFile& file, Sheet sheet) : file_(file), sheet_(std::move(sheet)) {}

  std::vector<std::pair<size_t, std::string>> cells_of_frames() {
    const SheetPlan& plan = *file_.sheet;
    if (plan.is_tileset) {
      plan.entry->at("tileset").fail(fmt::format("{} has several frames, and a tileset has one", file_.source.path),
                                     "save the frames side by side in one");
    }
    if (plan.animations != nullptr) {
      plan.animations->fail(fmt::format("{} has several frames, so its animations come from those", file_.source.path),
                            "tag them in the file, or save them side by side in one frame");
    }
    const size_t count = Size{sheet_.columns, sheet_.rows}.count();
    if (plan.names != nullptr) read_names(*plan.names, count);
    std::vector<std::pair<size_t, std::string>> cells;
    for (size_t cell = 0; cell < count; ++cell) {
      bool is_wanted = plan.keep_empty || file_.is_map || cell < names_.size();
      for (size_t in_frame = cell; in_frame < sheet_.cells.size(); in_frame += count)
        is_wanted = is_wanted || !is_empty(in_frame);
      if (is_wanted && !is_left_out(cell)) cells.emplace_back(cell, name_of(cell));
    }
    return cells;
  }

  FileArt read(int frame_ms, const SettingsOfCell& settings_of, Diagnostics& diagnostics) {
    const SheetPlan& plan = *file_.sheet;
    if (plan.names != nullptr) read_names(*plan.names, sheet_.cells.size());
    FileArt art{.sheet_size = sheet_.size, .tileset_columns = plan.is_tileset ? sheet_.columns : 0};
    if (plan.animations != nullptr && !file_.is_map) read_animations(*plan.animations, art, diagnostics);
    std::vector<bool> is_frame(sheet_.cells.size(), file_.is_map);
    for (const auto& [name, cells] : art.animations) {
      for (const uint32_t cell : cells) is_frame[cell] = true;
    }
    std::vector<uint32_t> sprite_of_cell(sheet_.cells.size());
    for (size_t cell = 0; cell < sheet_.cells.size(); ++cell) {
      if (is_left_out(cell) || (is_empty(cell) && !plan.keep_empty && !is_frame[cell] && cell >= names_.size()))
        continue;
      sprite_of_cell[cell] = static_cast<uint32_t>(art.sprites.size());
      art.sprites.push_back({name_of(cell), sheet_.cells[cell], file_.source.path});
      if (settings_of && !plan.is_tileset) art.sprites.back().settings = settings_of(cell);
    }
    for (auto& [name, frames] : art.animations) {
      for (uint32_t& frame : frames) frame = sprite_of_cell[frame];
    }
    art.durations.assign(art.sprites.size(), frame_ms);
    if (art.sprites.empty()) {
      diagnostics.warn({file_.source.path}, "this sheet gives no sprite", "draw in it, or exclude it");
    }
    return art;
  }

 private:
  std::string qualified(std::string_view name) const { return fmt::format("{}/{}", file_.name(), name); }
  std::string name_of(size_t cell) const {
    return qualified(cell < names_.size() ? names_[cell].string() : std::to_string(cell));
  }
  bool is_left_out(size_t cell) const { return cell < names_.size() && names_[cell].is_null(); }
  bool is_empty(size_t cell) const { return std::get<node::Cell>(sheet_.cells[cell]->operation).facts.box.w == 0; }

  void read_names(const Json& list, size_t cell_count) {
    names_ = list.items();
    if (names_.size() > cell_count) {
      list.fail(fmt::format("there are {} for the {} of {}", count_of(names_.size(), "name"),
                            count_of(cell_count, "cell"), file_.source.path),
                "remove some, or correct the grid");
    }
    for (size_t cell = 0; cell < names_.size(); ++cell) {
      const Json& name = names_[cell];
      if (name.is_null()) continue;
      if (name.string().empty()) name.fail("this name is empty", "write null to leave a cell out");
      if (!cells_by_name_.emplace(name.string(), cell).second) {
        name.fail("two cells are named " + in_quotes(name.string()), "rename one");
      }
    }
  }

  /// Reads the sheet's animations, with cell numbers as their frames. It stops early once the frames pass the limit,
  /// because the atlas will be refused anyway.
  void read_animations(const Json& object, FileArt& art, Diagnostics& diagnostics) const {
    size_t count = 0;
    for (const Json& value : object.members()) {
      if (count > limits::frames) return;
      diagnostics.attempt([&] {
        const std::vector<size_t> cells = animation_cells(value, diagnostics);
        std::vector<uint32_t>& frames = art.animations[qualified(value.key())];
        frames.reserve(cells.size());
        for (const size_t cell : cells) frames.push_back(static_cast<uint32_t>(cell));
        count += cells.size();
      });
    }
  }

  size_t index(const Json& value, size_t count, std::string_view noun) const {
    const auto number = static_cast<size_t>(value.integer(0, static_cast<int>(limits::sprites)));
    if (number < count) return number;
    value.fail(fmt::format("{} has no {} {}", file_.source.path, noun, number),
               fmt::format("it has {}, numbered from 0", count_of(count, noun)));
  }

  size_t cell_at(const Json& value) const {
    if (value.is_string()) {
      const auto found = cells_by_name_.find(value.string());
      if (found != cells_by_name_.end()) return found->second;
      value.fail("no cell is named " + in_quotes(value.string()),
                 cells_by_name_.empty() ? "write its number, without quotes"
                                        : suggester_.among_keys(value.string(), cells_by_name_));
    }
    const size_t cell = index(value, sheet_.cells.size(), "cell");
    if (is_left_out(cell)) value.fail(R"(this cell is null in "names", so it is no sprite)", "give it a name");
    return cell;
  }

  /// Returns the cells of a row or column. The rows of one sheet often differ in length, so empty cells at the end are
  /// dropped unless the rule keeps empty cells.
  std::vector<size_t> line_of_cells(size_t first, size_t step, size_t count) const {
    std::vector<size_t> cells;
    for (size_t i = 0; i < count; ++i) {
      if (!is_left_out(first + i * step)) cells.push_back(first + i * step);
    }
    while (!file_.sheet->keep_empty && !cells.empty() && is_empty(cells.back())) cells.pop_back();
    return cells;
  }

  std::vector<size_t> cells_between(size_t from, size_t to) const {
    std::vector<size_t> cells;
    for (size_t cell = from; cell != to; cell = from < to ? cell + 1 : cell - 1) {
      if (!is_left_out(cell)) cells.push_back(cell);
    }
    cells.push_back(to);
    return cells;
  }

  std::vector<size_t> span_of_cells(const Json& value, Diagnostics& diagnostics) const {
    value.check_keys({"row", "column", "from", "to"}, diagnostics);
    const auto columns = static_cast<size_t>(sheet_.columns);
    const auto rows = static_cast<size_t>(sheet_.rows);
    const size_t keys = value.members().size();
    if (const Json* row = value.find("row"); row != nullptr && keys == 1) {
      return line_of_cells(index(*row, rows, "row") * columns, 1, columns);
    }
    if (const Json* column = value.find("column"); column != nullptr && keys == 1) {
      return line_of_cells(index(*column, columns, "column"), columns, rows);
    }
    if (value.find("from") == nullptr || value.find("to") == nullptr || keys != 2) {
      value.fail("this does not say which cells are the frames",
                 R"(give one of: a list of cells, "row", "column", or "from" and "to")");
    }
    const size_t from = cell_at(value.at("from"));
    return cells_between(from, cell_at(value.at("to")));
  }

  std::vector<size_t> animation_cells(const Json& value, Diagnostics& diagnostics) const {
    if (value.key().empty()) throw Error(value.key_position(), "an animation needs a name");
    std::vector<size_t> cells;
    if (value.is_object()) {
      cells = span_of_cells(value, diagnostics);
    } else {
      for (const Json& item : value.items()) cells.push_back(cell_at(item));
    }
    if (cells.empty()) value.fail("this animation has no frame in " + file_.source.path, "choose cells that hold art");
    return cells;
  }

  const ArtFile& file_;
  Sheet sheet_;
  std::span<const Json> names_;
  std::map<std::string_view, size_t> cells_by_name_;
  Suggester suggester_;
};

}  // namespace

void check_sheet(const ArtFile& file, const Sheet& sheet, Diagnostics& diagnostics) {
  if (file.sheet->by != CutBy::grid) return;
  check_grid_fits(file, sheet, sheet.columns, &Size::w, "column");
  check_grid_fits(file, sheet, sheet.rows, &Size::h, "row");
  if (sheet.has_art_left_over) {
    diagnostics.warn({file.source.path},
                     fmt::format("cells of {} leave out art at the right or the bottom of this {} sheet",
                                 to_string(file.sheet->grid.cell), to_string(sheet.size)),
                     R"(correct "cell", "margin" or "spacing" in the rule's "sheets")");
  }
}

FileArt sheet_art(const ArtFile& file, Sheet sheet, int frame_ms, Diagnostics& diagnostics,
                  const SettingsOfCell& settings_of) {
  return SheetReader(file, std::move(sheet)).read(frame_ms, settings_of, diagnostics);
}

std::vector<std::pair<size_t, std::string>> named_cells(const ArtFile& file, Sheet sheet) {
  return SheetReader(file, std::move(sheet)).cells_of_frames();
}

}  // namespace spritebake
