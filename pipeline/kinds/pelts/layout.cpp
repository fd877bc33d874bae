#include "kinds/pelts/layout.hpp"

#include <set>

#include "base/limits.hpp"

namespace spritebake::pelts {
namespace {

Size read_block(const Json& value) {
  if (!value.is_array() || value.items().size() != 2) {
    value.fail(R"("sheet_layout" must be two numbers)", "give the columns and rows of poses, as in [3, 9]");
  }
  return {value.items()[0].integer(1, limits::image_side), value.items()[1].integer(1, limits::image_side)};
}

std::vector<Pose> read_poses(const Json& list, int columns) {
  std::vector<Pose> poses;
  std::set<std::string_view> seen;
  int index = 0;
  for (const Json& pose : list.items()) {
    const std::string& name = pose.string();
    if (!name.empty() && seen.insert(name).second) poses.push_back({name, {index % columns, index / columns}});
    ++index;
  }
  if (poses.empty()) list.fail("there are no poses", "name the cells of a block, row by row");
  return poses;
}

}  // namespace

SheetLayout read_layout(const SourcePath& source, Sources& sources) {
  const Json& file = sources.json(source / "dicts/pose_sprite_data.json", DuplicateKeys::last_wins);
  const Json& grid = file.at("sheet_layout");
  const Size block = read_block(grid);
  std::vector<Pose> poses = read_poses(file.at("poses"), block.w);
  const int width = sources.image(source / "lineart.png")->size.w;
  if (width < block.w) {
    grid.fail(fmt::format("lineart.png is {} pixels wide, too narrow for {} columns", width, block.w),
              "a cell's side is that width over the number of columns");
  }
  return {{width / block.w, width / block.w}, block, std::move(poses)};
}

}  // namespace spritebake::pelts
