// The optional files of combos: names that stand for several patches drawn one over another.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/sources.hpp"

namespace spritebake::pelts {

/// In the order in which the game searches them.
constexpr std::array<std::string_view, 4> white_sheets = {"patches_white_mostly", "patches_white_high",
                                                          "patches_white_mid", "patches_white_little"};

/// One such file.
struct ComboFile {
  /// The sheets on which its names apply, in the order in which they are searched for a part.
  Words sheets;
  /// An object from a name to its list of parts; null if the file has been reported as unreadable.
  const Json* combos = nullptr;
};

class Combos {
 public:
  /// Reports the files that it cannot read.
  Combos(const SourcePath& dicts, Sources& sources);

  /// Null if the sheet has no combos.
  const ComboFile* file_for(std::string_view sheet) const;

 private:
  void read(const SourcePath& path, Words sheets, Sources& sources);

  std::vector<ComboFile> files_;
};

}  // namespace spritebake::pelts
