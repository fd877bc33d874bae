#include "fonts/typeface.hpp"

#include <fmt/core.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MODULE_H
#include <hb.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

using Library = std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)>;

Library start_freetype() {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  return {library, FT_Done_FreeType};
}

/// The face lives as long as the library.
FT_Face open_face(const Library& library, std::string_view file) {
  using namespace std::string_view_literals;
  if (file.starts_with("version https://git-lfs"))
    throw Error({}, "this is a Git LFS pointer, not the font itself", "run `git lfs pull`");
  if (file.starts_with("wOF")) throw Error({}, "this is a compressed web font (WOFF)", "convert it to TTF or OTF");
  const Words signatures = {"\0\1\0\0"sv, "OTTO", "true", "ttcf"};
  FT_Face face = nullptr;
  if (std::ranges::count(signatures, file.substr(0, 4)) == 0 ||
      FT_New_Memory_Face(library.get(), reinterpret_cast<const FT_Byte*>(file.data()),
                         static_cast<FT_Long>(file.size()), 0, &face) != 0)
    throw Error({}, "this is no TrueType or OpenType font, or it is damaged", "restore it from version control");
  return face;
}

/// Rounds FreeType's 26.6 fixed-point value to the nearest pixel.
int whole_pixels(FT_Pos length) { return static_cast<int>((length + 32) >> 6); }

Image white_glyph(const FT_Bitmap& bitmap) {
  Image image = Image::uninitialised({static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows)});
  for (int y = 0; y < image.height(); ++y) {
    const unsigned char* row = bitmap.buffer + static_cast<ptrdiff_t>(y) * bitmap.pitch;
    for (int x = 0; x < image.width(); ++x) {
      const int alpha = bitmap.pixel_mode == FT_PIXEL_MODE_MONO ? (row[x / 8] >> (7 - x % 8) & 1) * 255 : row[x];
      image.at(x, y) = {255, 255, 255, static_cast<uint8_t>(alpha)};
    }
  }
  return image;
}

/// Renders a glyph into the face's glyph slot.
void render(FT_Face face, FT_UInt index, char32_t character, const GlyphStyle& style) {
  // Light hinting moves edges only up and down, which keeps small text crisp and its spacing true.
  // A distance field is displayed at other sizes, so it gets no hinting.
  // A pixel font needs no auto-hinting, so only its own hinting instructions are used.
  const FT_Int32 hinting = style.spread > 0  ? static_cast<FT_Int32>(FT_LOAD_NO_HINTING)
                           : style.antialias ? static_cast<FT_Int32>(FT_LOAD_TARGET_LIGHT)
                                             : static_cast<FT_Int32>(FT_LOAD_TARGET_MONO | FT_LOAD_NO_AUTOHINT);
  FT_GlyphSlot slot = face->glyph;
  bool is_drawn = FT_Load_Glyph(face, index, hinting | static_cast<FT_Int32>(FT_LOAD_NO_BITMAP)) == 0;
  if (is_drawn) check_image_size(slot->metrics.width >> 6, slot->metrics.height >> 6);
  is_drawn = is_drawn && FT_Render_Glyph(slot, style.antialias ? FT_RENDER_MODE_NORMAL : FT_RENDER_MODE_MONO) == 0;
  // The distance field is made from the bitmap and not from the outline, so that it is right where contours overlap.
  if (is_drawn && style.spread > 0 && slot->bitmap.width > 0 && slot->bitmap.rows > 0)
    is_drawn = FT_Render_Glyph(slot, FT_RENDER_MODE_SDF) == 0;
  if (!is_drawn)
    throw Error({}, fmt::format("this font's glyph for U+{:04X} is damaged", static_cast<uint32_t>(character)),
                "leave that character out");
}

}  // namespace

bool has_typeface_name(std::string_view path) {
  const std::string ending = extension_of(path);
  return ending == ".ttf" || ending == ".otf" || ending == ".ttc";
}

std::string family_of_typeface(std::string_view file) {
  const Library library = start_freetype();
  const char* family = open_face(library, file)->family_name;
  return family != nullptr ? family : "";
}

FontMetrics draw_glyphs(std::string_view file, std::u32string_view characters, const GlyphStyle& style,
                        const std::function<void(Image)>& sink) {
  const Library library = start_freetype();
  FT_Face face = open_face(library, file);
  if (FT_HAS_COLOR(face))
    throw Error({}, "this is a colour font, and only plain outlines are drawn", "export its glyphs as a BMFont file");
  const auto size = static_cast<FT_F26Dot6>(std::max(std::round(style.size * 64), 64.0));
  if (!FT_IS_SCALABLE(face) || FT_Set_Char_Size(face, 0, size, 72, 72) != 0)
    throw Error({}, "this font has no outlines to draw", "export it as a BMFont file");
  if (style.spread > 0) FT_Property_Set(library.get(), "bsdf", "spread", &style.spread);

  const auto scaled = [&](FT_Long units) { return whole_pixels(FT_MulDiv(units, size, face->units_per_EM)); };
  FontMetrics font{.size = whole_pixels(size),
                   .line_height = std::max(scaled(face->height), 1),
                   .base = scaled(face->ascender),
                   .spread = style.spread};
  font.padding.fill(style.spread);
  uint64_t pixels = 0;
  for (const char32_t character : characters) {
    stop_if_interrupted();
    const FT_UInt index = FT_Get_Char_Index(face, character);
    if (index == 0) continue;
    render(face, index, character, style);
    const FT_GlyphSlotRec& slot = *face->glyph;
    const Rect box{slot.bitmap_left, font.base - slot.bitmap_top, static_cast<int>(slot.bitmap.width),
                   static_cast<int>(slot.bitmap.rows)};
    pixels += box.size().area();
    if (pixels > limits::movie_pixels)
      throw Error({}, "this font's glyphs are past the limit of " + count_of(limits::movie_pixels, "pixel"),
                  "take fewer characters, or a smaller size");
    const int advance = whole_pixels(style.antialias ? slot.linearHoriAdvance >> 10 : slot.advance.x);
    const bool is_blank = box.empty() || slot.outline.n_contours == 0;
    font.glyphs.push_back({character, is_blank ? Rect{} : box, advance});
    sink(is_blank ? Image({1, 1}) : white_glyph(slot.bitmap));
  }
  return font;
}

std::vector<std::pair<std::string, std::string>> font_library_versions() {
  std::array<FT_Int, 3> version{};
  FT_Library_Version(start_freetype().get(), version.data(), &version[1], &version[2]);
  return {{"freetype", fmt::format("{}.{}.{}", version[0], version[1], version[2])}, {"harfbuzz", hb_version_string()}};
}

}  // namespace spritebake
