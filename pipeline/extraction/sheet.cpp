#include "extraction/sheet.hpp"

#include <algorithm>

namespace spritebake::extraction {

Direction opposite_side(Direction direction) {
  using enum Direction;
  constexpr std::array opposites{south, west, north, east, south_west, north_west, north_east, south_east};
  return opposites[static_cast<size_t>(direction)];
}

bool faces_away(Direction direction) { return name_of(direction).starts_with("north"); }

int SheetLayout::length(Direction direction, size_t move) const {
  const auto row = std::ranges::find(rows, direction, &Row::direction);
  return row == rows.end() ? 0 : row->lengths[move];
}

int SheetLayout::width(size_t move) const {
  int longest = 0;
  for (const Row& row : rows) longest = std::max(longest, row.lengths[move]);
  return longest;
}

int SheetLayout::first_column(size_t move) const {
  int column = 0;
  for (size_t earlier = 0; earlier < move; ++earlier) column += width(earlier);
  return column;
}

std::vector<Pose> SheetLayout::poses() const {
  std::vector<Pose> poses;
  for (const Row& row : rows) {
    for (size_t move = 0; move < row.lengths.size(); ++move) {
      const int first = first_column(move);
      for (int frame = 0; frame < row.lengths[move]; ++frame)
        poses.push_back({row.direction, first + frame, move, frame});
    }
  }
  return poses;
}

Point SheetLayout::corner(Pose pose) const {
  const auto row = std::ranges::find(rows, pose.direction, &Row::direction) - rows.begin();
  return {pose.column * cell, static_cast<int>(row) * cell};
}

Digest SheetLayout::digest() const {
  Digest digest = hash_of(cell);
  for (const Row& row : rows) digest = hash_of(digest, row.direction, bytes_of(std::span(row.lengths)));
  return digest;
}

}  // namespace spritebake::extraction
