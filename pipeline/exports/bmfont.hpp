// Exports each font of an atlas in AngelCode's BMFont format, which most engines read.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

enum class FontForm : uint8_t { text, xml };

/// Plans NAME.fnt or NAME.xml for each font. `suffix` is the scale's file name suffix.
/// The manifest must outlive the returned files.
std::vector<ExportedFile> plan_font_files(const Manifest& manifest, std::string_view suffix, FontForm form);

}  // namespace spritebake
