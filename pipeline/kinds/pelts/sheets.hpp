// The sheets that dicts/*_data.json describe, and the groups on each. A PNG file is read when it is first drawn from.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sources/sources.hpp"

namespace spritebake::pelts {

// Where each pose lies on a sheet. A sheet is a grid of blocks, one for each group, and a block has a cell for each
// pose.

struct Pose {
  std::string_view name;
  /// The pose's column and row within a block.
  Point cell;
};

struct SheetLayout {
  /// The size of a cell, in pixels.
  Size cell;
  /// The size of a block, in cells.
  Size block;
  /// The named poses. Cells with an empty name are skipped, and a repeated name keeps its first cell.
  std::vector<Pose> poses;
};

/// Reads the layout from dicts/pose_sprite_data.json and the width of lineart.png. Throws an Error if either is
/// unusable.
SheetLayout read_layout(const SourcePath& source, Sources& sources);

/// All calls are safe from any thread.
class Sheets {
 public:
  /// Reports the files that it cannot read. Throws an Error if it cannot learn the layout.
  Sheets(SourcePath source, Sources& sources);

  const SheetLayout& layout() const { return layout_; }

  /// False if a file that may describe more sheets was reported as unreadable.
  bool is_complete() const { return complete_; }
  /// Returns the sheet's group names in sorted order. The list is empty if no file describes the sheet.
  Words groups(std::string_view sheet) const;
  /// Returns the group's JSON entry in its row of the sheet's list, or null if there is no such group.
  const Json* find(std::string_view sheet, std::string_view group) const;

  /// Throws an Error at `place` unless the sheet is described, or may be in a file that was reported as unreadable.
  void require(std::string_view sheet, const Json& place) const;
  /// The cell of `group` on the first of `sheets` that has it; a cell off the sheet is blank, with a warning.
  /// An unknown group is an Error at `place`. The result is null after a mistake that has been reported already.
  Recipe cell(std::span<const std::string_view> sheets, std::string_view group, const Pose& pose,
              const Json& place) const;

 private:
  struct Group {
    /// The group's entry in a `sprite_list`.
    const Json* place;
    /// The column and row of the group's block on the sheet.
    Point block;
  };
  struct Entry {
    /// The value that names the sheet.
    const Json* name = nullptr;
    std::map<std::string_view, Group> groups;
    mutable std::mutex mutex;
    mutable bool opened = false;
    mutable std::optional<Sheet> pixels;
  };

  /// The spelling suggesters for unknown groups: one for each list of sheets that was searched in vain.
  struct GroupSuggesters {
    std::mutex mutex;
    std::map<std::vector<std::string>, Suggester> by_sheets;
  };

  void read_groups(const Json& file);
  std::string suggest_group(std::string_view group, const std::vector<std::string>& sheets) const;
  const Sheet* open(const Entry& sheet) const;
  Recipe cut(const Entry& sheet, std::string_view name, const Group& group, const Pose& pose) const;

  SourcePath source_;
  Sources* sources_;
  SheetLayout layout_;
  std::map<std::string_view, Entry> sheets_;
  Suggester sheet_suggester_;
  std::unique_ptr<GroupSuggesters> group_suggesters_ = std::make_unique<GroupSuggesters>();
  bool complete_ = true;
};

}  // namespace spritebake::pelts
