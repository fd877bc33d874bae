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
  /// The files that each entry "sprite.N" is for.
  std::vector<std::vector<std::string>> sprite_groups;
  /// The keys under which sheets list their files and folders.
  std::vector<std::string> file_lists;
};

/// Sets each of the file's keys. Throws an Error at the first mistake.
TpsLists read_tps(const SettingsFile& file, OldSettings& settings);

/// The name of a file that TexturePacker writes, with `page` in place of each placeholder for a page.
std::string with_page(std::string name, std::string_view page);

}  // namespace spritebake
