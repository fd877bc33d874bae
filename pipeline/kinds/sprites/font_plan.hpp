// The rule's `fonts`: what each entry asks for, and which of the rule's files it reads.
#pragma once

#include <set>

#include "fonts/typeface.hpp"
#include "kinds/sprites/art_file.hpp"
#include "sources/rule.hpp"

namespace spritebake {

struct FontPlan {
  /// The font's entry in `fonts`. Its key is the font's name.
  const Json* entry = nullptr;
  bool is_bitmap = false;
  GlyphStyle style;
  Rgba color = white_pixel;
  Effects effects;
};

/// Reports each mistake, and leaves that entry out.
std::vector<FontPlan> read_font_plans(const Rule& rule, Diagnostics& diagnostics);

struct FontFiles {
  /// The index of the plan.
  uint32_t plan = 0;
  SourcePath font;
  /// The text files that `characters_from` selects.
  std::vector<SourcePath> texts;
};

/// Finds each plan's files. `listed` holds every file under the rule's `source`, and this removes the page images of
/// bitmap fonts from it. A plan that has a mistake is reported and left out.
std::vector<FontFiles> find_font_files(std::span<const FontPlan> plans, std::vector<ArtFile>& listed, Sources& sources);

/// Returns the path of the image that a bitmap font names as a page.
SourcePath page_of_font(const SourcePath& font, const std::string& page);

}  // namespace spritebake
