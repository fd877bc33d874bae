// Each font of an atlas as a file of AngelCode's BMFont, which most engines read.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

enum class FontForm : uint8_t { text, xml };

/// NAME.fnt or NAME.xml for each font. `suffix` is the scale's. The manifest outlives the files.
std::vector<ExportedFile> plan_font_files(const Manifest& manifest, std::string_view suffix, FontForm form);

}  // namespace spritebake
