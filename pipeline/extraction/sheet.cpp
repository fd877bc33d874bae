#include "extraction/sheet.hpp"

#include <algorithm>

namespace spritebake::extraction {

std::string_view name_of(Direction direction) {
  constexpr std::array<std::string_view, directions.size()> names{"south", "east", "north"};
  return names[static_cast<size_t>(direction)];
}

int SheetLayout::columns() const { return 1 + std::ranges::max(walks); }

Size SheetLayout::size() const { return {columns() * cell, static_cast<int>(directions.size()) * cell}; }

std::vector<Pose> SheetLayout::poses() const {
  std::vector<Pose> poses;
  for (const Direction direction : directions) {
    for (int column = 0; column <= walk(direction); ++column) poses.push_back({direction, column});
  }
  return poses;
}

Point SheetLayout::corner(Pose pose) const { return {pose.column * cell, static_cast<int>(pose.direction) * cell}; }

int SheetLayout::frame_number(Pose pose) const { return columns() * static_cast<int>(pose.direction) + pose.column; }

}  // namespace spritebake::extraction
