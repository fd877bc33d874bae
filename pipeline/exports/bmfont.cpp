// libGDX reads the values on a line by position and not by key, so they are written in BMFont's own order.
#include "exports/bmfont.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exports/escapes.hpp"

namespace spritebake {
namespace {

/// Writes the same records as lines of text or as XML elements.
class RecordWriter {
 public:
  explicit RecordWriter(FontForm form) : is_xml_(form == FontForm::xml) {
    if (is_xml_) out_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<font>\n";
  }

  RecordWriter& start(std::string_view tag) {
    out_.append(is_xml_ ? "<" : "").append(tag);
    return *this;
  }
  template <class Value>
  RecordWriter& value(std::string_view key, const Value& given) {
    out_ += fmt::format(" {0}={1}{2}{1}", key, is_xml_ ? "\"" : "", given);
    return *this;
  }
  /// Writes a quoted value. The text is part of a file name, so it contains no quotation mark.
  RecordWriter& name(std::string_view key, std::string_view text) {
    out_ += fmt::format(" {}=\"{}\"", key, is_xml_ ? xml_escaped(text) : std::string(text));
    return *this;
  }
  void end() { out_ += is_xml_ ? "/>\n" : "\n"; }

  void start_list(std::string_view tag, std::optional<size_t> count) {
    if (!count && !is_xml_) return;
    start(tag);
    if (count) value("count", *count);
    out_ += is_xml_ ? ">\n" : "\n";
  }
  void end_list(std::string_view tag) {
    if (is_xml_) out_ += fmt::format("</{}>\n", tag);
  }

  std::string take() {
    end_list("font");
    return std::move(out_);
  }

 private:
  bool is_xml_;
  std::string out_;
};

/// Returns the sorted indices of the pages that hold the font's glyphs.
/// If no glyph has pixels, it returns the atlas's first page, if there is one.
std::vector<int> pages_of(const Manifest::PlacedFont& font, const Manifest& manifest) {
  std::set<int> pages;
  for (const Place& place : font.places) {
    if (place.page >= 0) pages.insert(place.page);
  }
  if (pages.empty() && !manifest.pages.empty()) pages.insert(0);
  return {pages.begin(), pages.end()};
}

std::string font_file(const std::string& name, const Manifest& manifest, FontForm form) {
  const Manifest::PlacedFont& font = manifest.fonts.at(name);
  const FontMetrics& metrics = font.metrics;
  const std::vector<int> pages = pages_of(font, manifest);
  const auto page_at = [&](int index) -> const Manifest::Page& { return manifest.pages[static_cast<size_t>(index)]; };
  const Size size = pages.empty() ? Size{1, 1} : page_at(pages.front()).size;
  const auto [top, right, bottom, left] = metrics.padding;

  RecordWriter out(form);
  out.start("info")
      .name("face", name)
      .value("size", metrics.size)
      .value("bold", 0)
      .value("italic", 0)
      .name("charset", "");
  out.value("unicode", 1).value("stretchH", 100).value("smooth", 1).value("aa", 1);
  out.value("padding", fmt::format("{},{},{},{}", top, right, bottom, left)).value("spacing", "0,0").end();
  out.start("common").value("lineHeight", metrics.line_height).value("base", metrics.base).value("scaleW", size.w);
  out.value("scaleH", size.h).value("pages", pages.size()).value("packed", 0).end();
  out.start_list("pages", std::nullopt);
  for (size_t id = 0; id < pages.size(); ++id)
    out.start("page").value("id", id).name("file", page_at(pages[id]).file).end();
  out.end_list("pages");
  if (metrics.spread > 0)
    out.start("distanceField").value("fieldType", "sdf").value("distanceRange", 2 * metrics.spread).end();

  out.start_list("chars", metrics.glyphs.size());
  for (size_t i = 0; i < metrics.glyphs.size(); ++i) {
    const auto& [character, box, advance] = metrics.glyphs[i];
    const Place& place = font.places[i];
    out.start("char").value("id", static_cast<uint32_t>(character)).value("x", place.at.x).value("y", place.at.y);
    out.value("width", box.w)
        .value("height", box.h)
        .value("xoffset", box.x)
        .value("yoffset", box.y)
        .value("xadvance", advance);
    out.value("page", std::ranges::lower_bound(pages, place.page) - pages.begin()).value("chnl", 15).end();
  }
  out.end_list("chars");
  out.start_list("kernings", metrics.kerning.size());
  for (const auto& [first, second, amount] : metrics.kerning)
    out.start("kerning")
        .value("first", static_cast<uint32_t>(first))
        .value("second", static_cast<uint32_t>(second))
        .value("amount", amount)
        .end();
  out.end_list("kernings");
  return out.take();
}

}  // namespace

std::vector<ExportedFile> plan_font_files(const Manifest& manifest, std::string_view suffix, FontForm form) {
  std::vector<ExportedFile> files;
  for (const auto& [name, font] : manifest.fonts) {
    if (form == FontForm::xml) xml_escaped(name);  // throws now if XML cannot hold the name
    if (form == FontForm::xml && pages_of(font, manifest).size() > 1) {
      throw Error({}, fmt::format("Phaser draws a font from one page, and {} lies on several", in_quotes(name)),
                  R"(raise "max_size", take fewer characters or, if the atlas is pinned, repack it)");
    }
    files.push_back({fmt::format("{}{}.{}", name, suffix, form == FontForm::xml ? "xml" : "fnt"),
                     [&manifest, key = name, form] { return font_file(key, manifest, form); }});
  }
  return files;
}

}  // namespace spritebake
