// Entities are left for resvg to expand, so the text is parsed and written again without touching its escapes.
#include "documents/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "codecs/decoders.hpp"
#include "codecs/inflate.hpp"
#include "codecs/metadata.hpp"

namespace spritebake {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view without_ends(std::string_view text, std::string_view ends = blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(ends), text.size()));
  return text.substr(0, text.find_last_not_of(ends) + 1);
}

/// A name without the prefix of its namespace.
std::string_view local(std::string_view name) { return name.substr(name.find(':') + 1); }

Error too_large() {
  return {{}, "this SVG file and its images are past the limit of " + byte_size(limits::svg_bytes), "simplify it"};
}

std::string gunzipped(std::string_view bytes) {
  const uint32_t size = little_endian_at(bytes, bytes.size() - 4);
  if (size > limits::svg_bytes) throw too_large();
  std::string text(size, '\0');
  if (inflate_into(std::as_writable_bytes(std::span(text)), bytes, Wrapper::gzip) != size) throw damaged_image("SVG");
  return text;
}

/// Converts an SVG length to pixels.
/// Returns nullopt for an absent or invalid length, and for a percentage, which has no meaning without a viewport.
std::optional<double> length_of(std::string_view text) {
  static const std::map<std::string, double> units = {
      {"", 1}, {"px", 1}, {"pt", 96.0 / 72}, {"pc", 16}, {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"in", 96}, {"em", 16}};
  text = without_ends(text);
  const size_t digits = text.find_last_of("0123456789.") + 1;
  const auto unit = units.find(to_lower(text.substr(digits)));
  const std::optional<double> number = parse_number<double>(text.substr(0, digits));
  return number && *number > 0 && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
}

std::vector<double> numbers_in(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || blanks.find(c) != std::string_view::npos; }, ' ');
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ' ')) {
    if (const std::optional<double> number = parse_number<double>(word)) numbers.push_back(*number);
  }
  return numbers;
}

void set_attribute(pugi::xml_node node, const char* name, const std::string& value) {
  node.remove_attribute(name);
  node.append_attribute(name) = value.c_str();
}

/// Returns the drawing's size. Afterwards the root element has a viewBox, and no width or height.
Size take_size(pugi::xml_node root) {
  const std::vector<double> view = numbers_in(root.attribute("viewBox").value());
  const bool has_view = view.size() == 4 && view[2] > 0 && view[3] > 0;
  std::optional<double> w = length_of(root.attribute("width").value());
  std::optional<double> h = length_of(root.attribute("height").value());
  if (has_view && !w) w = h ? *h * view[2] / view[3] : view[2];
  if (has_view && !h) h = *w * view[3] / view[2];
  if (!w || !h) throw Error({}, "this SVG file has no size", "give its svg element a width and a height, or a viewBox");

  if (!has_view) set_attribute(root, "viewBox", fmt::format("0 0 {} {}", *w, *h));
  // Sizes are rounded to whole pixels, which must not leave margins around a drawing that filled its canvas.
  if (!has_view || std::abs(*w * view[3] / (*h * view[2]) - 1) < 0.001)
    set_attribute(root, "preserveAspectRatio", "none");
  root.remove_attribute("width");
  root.remove_attribute("height");
  const auto whole = [](double length) { return static_cast<int64_t>(std::clamp(std::floor(length + 0.5), 1.0, 1e9)); };
  return checked_size(whole(*w), whole(*h));
}

[[noreturn]] void refuse_link(std::string_view link) {
  throw Error(
      {}, fmt::format("this SVG file links to {}, which is no image file among the rule's sources", in_quotes(link)),
      "embed what it needs");
}

bool stays_inside(std::string_view link) { return link.empty() || link.starts_with('#') || link.starts_with("data:"); }

/// Refuses a style sheet or an attribute's value that links to another file.
void check_style(std::string_view style) {
  if (const size_t at = style.find("@import"); at != std::string_view::npos)
    refuse_link(without_ends(style.substr(at + 7, style.find(';', at) - at - 7), " \"'"));
  for (size_t at = style.find("url("); at != std::string_view::npos; at = style.find("url(", at + 1)) {
    constexpr size_t longest_shown = 256;
    const std::string_view start = style.substr(at + 4, longest_shown);
    const std::string plain = with_all_replaced(std::string(start.substr(0, start.find(')'))), "&quot;", "");
    if (const std::string_view link = without_ends(plain, " \t\r\n\"'"); !stays_inside(link)) refuse_link(link);
  }
}

/// Decodes a relative link into a path. Any other kind of link is refused.
std::string path_of_link(std::string_view link) {
  const std::string text = with_all_replaced(std::string(link), "&amp;", "%26");
  if (text.find_first_of(":&") != std::string::npos || text.starts_with('/') || text.starts_with('\\'))
    refuse_link(link);
  std::string path;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::optional<uint32_t> code = text[i] == '%' ? parse_hex(bytes_at(text, i + 1, 2), 2) : std::nullopt;
    path += code ? static_cast<char>(*code) : text[i];
    if (code) i += 2;
  }
  return path;
}

class LinkWalker final : public pugi::xml_tree_walker {
 public:
  LinkWalker(const LinkedImages& linked, size_t bytes) : linked_(linked), bytes_(bytes) {}

  bool for_each(pugi::xml_node& node) override {
    if (depth() > limits::nesting)
      throw Error({}, fmt::format("this SVG file nests deeper than {} levels", limits::nesting), "ungroup some");
    const std::string_view name = local(node.name());
    const std::string_view value = node.value();
    const std::string_view parent = local(node.parent().name());
    if (node.type() == pugi::node_doctype) check_entities(value);
    if (node.type() == pugi::node_pi && name == "xml-stylesheet") refuse_link(value);
    if (parent == "style") check_style(value);
    if ((parent == "text" || parent == "tspan" || parent == "textPath") && !without_ends(value).empty())
      has_text = true;
    if (name == "foreignObject" && parent != "switch")
      throw Error({}, "this SVG file holds a web page (foreignObject), which only a browser can draw",
                  "convert it to paths");
    for (pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view key = attribute.name();
      if (key.find(':') == std::string_view::npos && key != "href") check_style(attribute.value());
      if (local(key) == "href" && draws_its_link(name)) embed(attribute, name == "image" || name == "feImage");
    }
    return true;
  }

  bool has_text = false;

 private:
  static bool draws_its_link(std::string_view element) {
    static const Words elements = {"image",          "feImage", "use",      "pattern", "linearGradient",
                                   "radialGradient", "filter",  "textPath", "tref"};
    return std::ranges::count(elements, element) > 0;
  }

  /// Refuses entities that hold markup, because they could bring in a link that this walker never sees.
  static void check_entities(std::string_view doctype) {
    char quote = 0;
    for (const char c : doctype) {
      if (quote != 0 && (c == '<' || c == '&'))
        throw Error({}, "this SVG file keeps elements in an entity", "save it again as plain SVG");
      if (c == '"' || c == '\'') quote = quote == 0 ? c : quote == c ? '\0' : quote;
    }
  }

  void embed(pugi::xml_attribute attribute, bool is_image) {
    const std::string_view link = without_ends(attribute.value());
    if (stays_inside(link)) return;
    if (!is_image) refuse_link(link);
    const std::string path = path_of_link(link);
    const ImageDecoder* type = decoder_for_name(path);
    const Words drawn = {"PNG", "JPEG", "GIF", "WebP"};
    if (type == nullptr || std::ranges::count(drawn, type->name) == 0) refuse_link(link);
    // If a data URL has no media type, resvg detects the format from the bytes.
    const std::string data = "data:;base64," + to_base64(linked_(path));
    bytes_ += data.size();
    if (bytes_ > limits::svg_bytes) throw too_large();
    attribute = data.c_str();
  }

  const LinkedImages& linked_;
  uint64_t bytes_;
};

struct TextWriter final : pugi::xml_writer {
  void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
  std::string text;
};

}  // namespace

std::string Svg::text_at(Size wanted) const {
  return fmt::format(R"({}width="{}" height="{}"{})", head, wanted.w, wanted.h, tail);
}

Svg read_svg(std::string_view bytes, const LinkedImages& linked) {
  const std::string inflated = bytes.starts_with("\x1F\x8B") ? gunzipped(bytes) : "";
  if (!inflated.empty()) bytes = inflated;
  constexpr unsigned as_written = pugi::parse_cdata | pugi::parse_doctype | pugi::parse_pi | pugi::parse_ws_pcdata;
  pugi::xml_document xml;
  const pugi::xml_parse_result result = xml.load_buffer(bytes.data(), bytes.size(), as_written);
  pugi::xml_node root = xml.document_element();
  if (local(root.name()) != "svg") throw not_of_type("SVG", bytes);
  if (!result) throw damaged_image("SVG", fmt::format("{} at byte {}", to_lower(result.description()), result.offset));

  LinkWalker walker(linked, bytes.size());
  xml.traverse(walker);
  Svg svg{take_size(root), walker.has_text};

  // pugixml writes values between double quotes. A value that was single-quoted may contain those, so escape them.
  xml.find_node([](pugi::xml_node node) {
    for (pugi::xml_attribute attribute : node.attributes()) {
      if (std::string_view(attribute.value()).find('"') != std::string_view::npos)
        attribute = with_all_replaced(attribute.value(), "\"", "&quot;").c_str();
    }
    return false;
  });
  // Valid XML cannot contain U+0001, so an attribute of that name marks where the width and the height go.
  root.prepend_attribute("\1");
  constexpr std::string_view mark = "\1=\"\"";
  TextWriter writer;
  xml.save(writer, "", pugi::format_raw | pugi::format_no_escapes | pugi::format_no_declaration);
  const size_t at = writer.text.find(mark);
  svg.head = writer.text.substr(0, at);
  svg.tail = writer.text.substr(at + mark.size());
  return svg;
}

}  // namespace spritebake
