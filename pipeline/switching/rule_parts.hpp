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

/// Adds an `include` that limits the rule to the file types that the other packer reads.
/// It adds nothing unless `files` has art that only spritebake would read.
void write_include(std::span<const std::string> files, bool (*is_packed)(const std::string& file), JsonWriter& rule);

/// Writes "scales" and "filter". It writes nothing if the only scale is 1 and has no suffix.
void write_scales(std::span<const AtlasScale> scales, bool is_nearest, JsonWriter& atlas);

/// Escapes braces, so that a rule's `rename` takes the text literally.
std::string with_doubled_braces(std::string_view text);

/// Warns that a file or a folder which the settings list is left out, since it is missing or of a type that is not
/// read.
void warn_of_lost_art(const SettingsFile& file, const std::string& path, Diagnostics& diagnostics);

/// The Error for a settings file none of whose art can be found.
Error no_art_error(const SettingsFile& file);

}  // namespace spritebake
