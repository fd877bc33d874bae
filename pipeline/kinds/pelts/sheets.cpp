#include "kinds/pelts/sheets.hpp"

#include <algorithm>
#include <set>
#include <utility>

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

namespace {

/// The column or row of a cell. One that lies beyond every image stops at the limit, so that nothing overflows.
int cell_index(int block, int cells_per_block, int within) {
  return static_cast<int>(std::min<int64_t>(int64_t{block} * cells_per_block + within, limits::image_side));
}

}  // namespace

Sheets::Sheets(SourcePath source, Sources& sources) : source_(std::move(source)), sources_(&sources) {
  const SourcePath dicts = source_ / "dicts";
  for (const FolderEntry& entry : sources.list(dicts)) {
    if (entry.kind == FileKind::folder || !entry.name.ends_with("_data.json")) continue;
    const auto read = [&] { read_groups(sources.json(dicts / entry.name, DuplicateKeys::last_wins)); };
    if (!sources.diagnostics().attempt(read)) complete_ = false;
  }
  layout_ = read_layout(source_, sources);
}

void Sheets::read_groups(const Json& file) {
  if (!file.is_object()) return;
  const Json* rows = file.find("sprite_list");
  // The groups of the collars' sheet are styles, each with its list of colours.
  if (rows == nullptr) rows = file.find("style_data");
  if (rows == nullptr) return;
  for (const Json& name : file.at("spritesheet").one_or_many()) {
    Entry& sheet = sheets_[name.string()];
    sheet.name = &name;
    Point block;
    for (const Json& row : rows->items()) {
      for (const Json& group : row.is_object() ? row.members() : row.items()) {
        if (row.is_object() || !group.is_null()) {
          sheet.groups[row.is_object() ? group.key() : group.string()] = {&group, block};
        }
        ++block.x;
      }
      block = {0, block.y + 1};
    }
  }
}

Words Sheets::groups(std::string_view sheet) const {
  const auto found = sheets_.find(sheet);
  return found != sheets_.end() ? keys_of(found->second.groups) : Words();
}

const Json* Sheets::find(std::string_view sheet, std::string_view group) const {
  const auto entry = sheets_.find(sheet);
  if (entry == sheets_.end()) return nullptr;
  const auto found = entry->second.groups.find(group);
  return found != entry->second.groups.end() ? found->second.place : nullptr;
}

void Sheets::require(std::string_view sheet, const Json& place) const {
  if (sheets_.contains(sheet) || !complete_) return;
  place.fail(fmt::format("no dicts/*_data.json file lists the groups of sheet {}", in_quotes(sheet)),
             sheet_suggester_.among_keys(sheet, sheets_));
}

Recipe Sheets::cell(std::span<const std::string_view> sheets, std::string_view group, const Pose& pose,
                    const Json& place) const {
  bool all_described = true;
  for (const std::string_view name : sheets) {
    const auto sheet = sheets_.find(name);
    all_described = all_described && sheet != sheets_.end();
    if (sheet == sheets_.end()) continue;
    const auto found = sheet->second.groups.find(group);
    if (found != sheet->second.groups.end()) return cut(sheet->second, group, found->second, pose);
  }
  if (!complete_ && !all_described) return nullptr;
  const std::vector<std::string> searched(sheets.begin(), sheets.end());
  place.fail(fmt::format("there is no group {} on sheet {}", in_quotes(group), join(searched, " or ")),
             suggest_group(group, searched));
}

std::string Sheets::suggest_group(std::string_view group, const std::vector<std::string>& sheets) const {
  std::unique_lock lock(group_suggesters_->mutex);
  const Suggester& suggester = group_suggesters_->by_sheets[sheets];
  lock.unlock();
  return suggester.among(group, [&] {
    Words known;
    for (const std::string& name : sheets) std::ranges::copy(groups(name), std::back_inserter(known));
    return known;
  });
}

const Sheet* Sheets::open(const Entry& sheet) const {
  // Reading one sheet starts no parallel loop, so this thread cannot take on a task that wants the same lock.
  const std::scoped_lock lock(sheet.mutex);
  if (!std::exchange(sheet.opened, true)) {
    const SourcePath file = source_ / (sheet.name->string() + ".png");
    if (sources_->kind_of(file) == FileKind::absent) {
      sheet.name->fail(fmt::format("the sheet {} does not exist", file.path), "add the image, or correct this name");
    }
    sheet.pixels = sources_->sheet(file, {.cell = layout_.cell}, HiddenColor::kept);
  }
  return sheet.pixels ? &*sheet.pixels : nullptr;
}

Recipe Sheets::cut(const Entry& sheet, std::string_view name, const Group& group, const Pose& pose) const {
  const Sheet* pixels = open(sheet);
  if (pixels == nullptr) return nullptr;
  const int column = cell_index(group.block.x, layout_.block.w, pose.cell.x);
  const int row = cell_index(group.block.y, layout_.block.h, pose.cell.y);
  if (Recipe found = pixels->cell(column, row)) return found;
  sources_->diagnostics().warn(group.place->key_position(),
                               fmt::format("group {} has cells outside {}.png, which is {}; they are drawn blank",
                                           in_quotes(name), sheet.name->string(), to_string(pixels->size)),
                               R"(enlarge the image, or correct "sprite_list" or "sheet_layout")");
  return solid(layout_.cell, clear_pixel);
}

}  // namespace spritebake::pelts
