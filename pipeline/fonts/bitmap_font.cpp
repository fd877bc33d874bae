#include "fonts/bitmap_font.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

/// A line of the text form, or an element of the XML form.
struct FontRecord {
  Position where;
  std::string_view tag;
  std::map<std::string_view, std::string_view> values;

  std::string_view text(std::string_view key) const { return values.contains(key) ? values.at(key) : ""; }

  /// Reads a number and rounds it. Some tools write fractions, which game engines truncate or round.
  int number(std::string_view key, int least, int most, std::optional<int> usual = std::nullopt) const {
    if (usual && text(key).empty()) return *usual;
    const std::optional<double> value = parse_number<double>(text(key));
    if (value && *value >= least && *value <= most) return static_cast<int>(std::round(*value));
    throw Error(where, fmt::format("this {} needs a {} from {} to {}", in_quotes(tag), in_quotes(key), least, most),
                "export the font again");
  }
  int length(std::string_view key) const { return number(key, 0, limits::image_side); }
  int shift(std::string_view key) const { return number(key, -limits::image_side, limits::image_side, 0); }
  /// Reads a code point. Returns -1 for BMFont's missing-character glyph, whose ID is -1, and for a UTF-16 surrogate.
  int character(std::string_view key) const {
    const int code = number(key, -1, 0x10FFFF);
    return code >= 0xD800 && code < 0xE000 ? -1 : code;
  }
};

FontRecord read_line(std::string_view line, Position where) {
  constexpr std::string_view blanks = " \t\r";
  const auto take = [&](std::string_view ends) {
    const std::string_view part = line.substr(0, line.find_first_of(ends));
    line.remove_prefix(part.size());
    return part;
  };
  const auto skip = [&](std::string_view marks) {
    line.remove_prefix(std::min(line.find_first_not_of(marks), line.size()));
  };
  skip(blanks);
  FontRecord record{std::move(where), take(blanks)};
  for (skip(blanks); !line.empty(); skip(" \t\r\"")) {
    const std::string_view key = take("= \t");
    skip("=");
    const bool is_quoted = line.starts_with('"');
    line.remove_prefix(is_quoted ? 1 : 0);
    record.values.emplace(key, take(is_quoted ? "\"" : blanks));
  }
  return record;
}

class FontBuilder {
 public:
  void add(const FontRecord& record) {
    FontMetrics& metrics = font_.metrics;
    if (record.tag == "info") {
      // A negative size means that BMFont matched the character height and not the line height.
      metrics.size = std::abs(record.shift("size"));
      const Words sides = split(record.text("padding"), ',');
      for (size_t i = 0; i < 4 && sides.size() == 4; ++i)
        metrics.padding[i] = FontRecord{record.where, "info", {{"padding", sides[i]}}}.shift("padding");
    } else if (record.tag == "common") {
      metrics.line_height = record.length("lineHeight");
      metrics.base = record.shift("base");
      has_common_ = true;
      if (record.text("packed") == "1")
        throw Error(record.where, "this font packs glyphs into single channels",
                    "export it with 32 bits and no packing");
    } else if (record.tag == "distanceField") {
      if (record.text("fieldType") != "sdf" && record.text("fieldType") != "psdf")
        throw Error(record.where, "this font is a distance field of several channels, which cannot be packed afresh",
                    R"(bake it from its TrueType file, with "sdf")");
      metrics.spread = (record.length("distanceRange") + 1) / 2;
    } else if (record.tag == "page") {
      if (record.text("file").empty() || !is_utf8(record.text("file")))
        throw Error(record.where, "this page names no file in UTF-8", "export the font again");
      font_.pages[record.length("id")] = record.text("file");
    } else if (record.tag == "char" && record.character("id") >= 0) {
      const auto character = static_cast<char32_t>(record.character("id"));
      const Rect box{record.shift("xoffset"), record.shift("yoffset"), record.length("width"), record.length("height")};
      glyphs_[character] = {{character, box.empty() ? Rect{} : box, record.shift("xadvance")},
                            {record.shift("page"), {record.shift("x"), record.shift("y")}}};
    } else if (record.tag == "kerning" && std::min(record.character("first"), record.character("second")) >= 0) {
      kerning_[{record.character("first"), record.character("second")}] = record.shift("amount");
    }
  }

  BitmapFont take(const std::string& file) {
    if (!has_common_ || glyphs_.empty())
      throw Error({file}, "this is no BMFont file, or it has no glyph", "export it as text or XML");
    for (const auto& [character, glyph] : glyphs_) {
      if (!glyph.first.box.empty() && !font_.pages.contains(glyph.second.page))
        throw Error({file}, fmt::format("this font has no page {}, which a glyph names", glyph.second.page),
                    "export the font again");
      font_.metrics.glyphs.push_back(glyph.first);
      font_.sources.push_back(glyph.second);
    }
    for (const auto& [pair, amount] : kerning_) font_.metrics.kerning.push_back({pair.first, pair.second, amount});
    if (font_.metrics.size == 0) font_.metrics.size = font_.metrics.line_height;
    return std::move(font_);
  }

 private:
  BitmapFont font_;
  bool has_common_ = false;
  std::map<char32_t, std::pair<GlyphMetrics, BitmapFont::Source>> glyphs_;
  std::map<std::pair<char32_t, char32_t>, int> kerning_;
};

void read_xml(std::string_view bytes, const std::string& file, FontBuilder& font) {
  pugi::xml_document xml;
  if (const pugi::xml_parse_result result = xml.load_buffer(bytes.data(), bytes.size()); !result)
    throw Error({file}, fmt::format("this is no XML: {} at byte {}", to_lower(result.description()), result.offset),
                "export the font again");
  xml.find_node([&](pugi::xml_node node) {
    FontRecord record{{file}, node.name()};
    for (const pugi::xml_attribute attribute : node.attributes())
      record.values.emplace(attribute.name(), attribute.value());
    font.add(record);
    return false;
  });
}

}  // namespace

BitmapFont read_bitmap_font(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("BMF")) throw Error({file}, "this is a binary BMFont file", "export it as text or XML");
  // The face's name may be in any encoding, and is not used, so the text need not be UTF-8.
  const std::string_view text = without_byte_order_mark(bytes);
  FontBuilder font;
  if (const size_t first = text.find_first_not_of(" \t\r\n"); first != std::string_view::npos && text[first] == '<') {
    read_xml(bytes, file, font);
  } else {
    int number = 0;
    for (const std::string_view line : split(text, '\n')) font.add(read_line(line, {file, ++number, 1}));
  }
  return font.take(file);
}

}  // namespace spritebake
