// TexturePacker's .tps file: XML in which each <key> is followed by its value. It is read into flat keys such as
// "algorithmSettings.forceSquared" and "autoSDSettings.0.scale".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "switching/importers.hpp"
#include "switching/old_settings.hpp"

namespace spritebake {

struct TpsLists {
  /// For each N, the files that the settings under "sprite.N" apply to.
  std::vector<std::vector<std::string>> sprite_groups;
  /// The keys under which sheets list their files and folders.
  std::vector<std::string> file_lists;
};

/// Stores each of the file's keys in `settings`. Throws an Error at the first mistake.
TpsLists read_tps(const SettingsFile& file, OldSettings& settings);

/// Replaces each of TexturePacker's page placeholders ({n}, {n0} and {n1}) in a file name with `page`.
std::string with_page(std::string name, std::string_view page);

}  // namespace spritebake
