// The settings of libGDX's packer, which a pack.json and a project of gdx-texture-packer-gui both hold.
#pragma once

#include "base/json_writer.hpp"
#include "switching/old_settings.hpp"

namespace spritebake {

/// What libGDX and spritebake can both set for each folder.
struct FolderChoices {
  bool trims = false;
  bool is_ignored = false;
  bool is_flattened = false;
  bool combines = false;
  std::vector<std::string> filter;
  std::string wrap;
  std::string pixel_format;

  bool samples_like(const FolderChoices& other) const {
    return filter == other.filter && wrap == other.wrap && pixel_format == other.pixel_format;
  }
};

FolderChoices read_folder_choices(OldSettings& old);

bool is_packed_by_libgdx(const std::string& file);

/// Writes the rule's "atlas" settings. `all` has the settings of each folder, the top one first.
/// All pages of an atlas share these settings, so sizes and gaps are the largest that any folder asks for.
void write_libgdx_atlas(std::span<OldSettings* const> all, bool trims, bool trims_any, JsonWriter& atlas);

/// Writes the options of the libgdx export. `name` is the name of the .atlas file, without its extension.
void write_libgdx_export(OldSettings& old, const FolderChoices& choices, const std::string& name, JsonWriter& options);
void write_sampling(const FolderChoices& choices, JsonWriter& options);

/// Whether a setting that is not carried over changes nothing that a game sees.
bool is_harmless_in_libgdx(const std::string& key, const std::string& value);

}  // namespace spritebake
