// Parts of a new rule that several importers write alike.
#pragma once

#include <map>
#include <set>

#include "atlas/settings.hpp"
#include "switching/importers.hpp"

namespace spritebake {

/// The folders and single files of a rule's `source`, by the prefix of their sprites' names.
using PrefixedSources = std::map<std::string, std::set<std::string>>;

/// Writes `source` in its shortest form.
void write_source(const PrefixedSources& sources, JsonWriter& rule);

/// Adds `include` for the files that a packer takes, if there is other art among `files`.
void write_include(std::span<const std::string> files, bool (*is_packed)(const std::string& file), JsonWriter& rule);

/// Adds nothing for the one scale 1 with no suffix.
void write_scales(std::span<const AtlasScale> scales, bool is_nearest, JsonWriter& atlas);

/// Text that stands for itself in a rule's `rename`.
std::string with_doubled_braces(std::string_view text);

/// Warns that a file or a folder which the settings list is left out, since it is missing or of a type that is not
/// read.
void warn_of_lost_art(const SettingsFile& file, const std::string& path, Diagnostics& diagnostics);

/// The Error for settings that list no art which can be found.
Error no_art_error(const SettingsFile& file);

}  // namespace spritebake
