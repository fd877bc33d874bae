#include "kinds/sprites/vector_art.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "documents/svg.hpp"
#include "fonts/typeface.hpp"

namespace spritebake {
namespace {

/// Whether `path` is `place` or lies under it. Each is relative to the project's folder, or absolute.
bool lies_within(const std::string& path, const std::string& place) {
  if (place == ".") return !is_absolute(path) && !path.starts_with("../");
  return path == place || path.starts_with(place + "/");
}

/// Removes each ".." together with the name before it. This is purely lexical, and does not look at the disk.
std::string without_detours(std::string_view path) {
  std::vector<std::string> parts;
  for (const std::string_view part : parts_of(path)) {
    const bool goes_back = part == ".." && !parts.empty() && parts.back() != "..";
    if (goes_back) {
      parts.pop_back();
    } else {
      parts.emplace_back(part);
    }
  }
  const std::string plain = std::string(root_of(path)) + join(parts, "/");
  return plain.empty() ? "." : plain;
}

std::string read_linked_image(const ArtFile& file, const std::string& link, Sources& sources) {
  const auto beside = [&](const std::string& path) {
    return without_detours(join_path(parent_of(path), tidy_path(link)));
  };
  const SourcePath image{beside(file.source.path), beside(file.source.label)};
  const auto holds_it = [&](const std::string& place) { return lies_within(image.path, without_detours(place)); };
  if (link.find('\0') != std::string::npos || std::ranges::none_of(file.source_places, holds_it)) {
    throw Error({}, fmt::format("this SVG file links to {}, which lies outside the rule's sources", in_quotes(link)),
                "embed the image, or move it beside the file");
  }
  if (sources.kind_of(image) != FileKind::file)
    throw Error({}, fmt::format("this SVG file links to {}, which is not there", in_quotes(link)),
                "restore or embed the image");
  return sources.bytes(image, limits::svg_bytes);
}

/// Returns resvg's warnings and errors without their prefixes, and without duplicates.
std::vector<std::string> messages_in(std::string_view errors) {
  std::vector<std::string> messages;
  for (std::string_view line : split(errors, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const size_t colon = line.find(": ");
    std::string message(colon == std::string_view::npos ? line : line.substr(colon + 2));
    // A shape with no width or height is skipped by every viewer.
    const bool is_harmless =
        message.find("has an invalid '") != std::string::npos && message.ends_with("value. Skipped.");
    if (!message.empty() && !is_harmless && std::ranges::count(messages, message) == 0)
      messages.push_back(std::move(message));
    constexpr size_t most_messages = 64;
    if (messages.size() == most_messages) break;
  }
  return messages;
}

}  // namespace

struct VectorArt::Drawer {
  std::string path;
  Svg svg;
  Program resvg;
  std::vector<std::string> arguments;

  /// Returns the image, and a complaint that quotes resvg's first warning. The complaint is empty if there was none.
  std::pair<Image, std::string> draw(Size size) const {
    const int most_seconds = 10 + static_cast<int>(size.area() / 500'000);
    const ProgramResult result = resvg.run({arguments, svg.text_at(size), most_seconds});
    if (result.end == ProgramResult::End::timed_out) {
      throw Error({path}, fmt::format("drawing this SVG file took longer than the limit of {} seconds", most_seconds),
                  "simplify it, or export it as PNG");
    }
    const std::vector<std::string> messages = messages_in(result.errors);
    if (result.end != ProgramResult::End::succeeded || declared_image_size(result.output) != size) {
      throw Error({path},
                  "resvg cannot draw this SVG file" + (messages.empty() ? "" : ": " + in_quotes(messages.back())),
                  "save it again as plain SVG, or export it as PNG");
    }
    for (const std::string& message : messages) {
      if (!message.starts_with("No match for") && !message.starts_with("No fonts with")) continue;
      throw Error({path}, "this SVG file has text that no font under the rule's source can draw: " + in_quotes(message),
                  "put the font's TTF or OTF file there, or convert the text to paths");
    }
    return {decode_image(result.output),
            messages.empty() ? "" : "resvg left something out: " + in_quotes(messages.front())};
  }
};

class VectorArt::Picture final : public Document {
 public:
  explicit Picture(std::shared_ptr<const Drawer> drawer) : drawer_(std::move(drawer)) {
    outline = {.size = drawer_->svg.size, .durations = {0}};
  }

  void draw(const std::vector<bool>& /*layers*/, const FrameSink& sink) override {
    auto [image, complaint] = drawer_->draw(outline.size);
    outline.complaint = std::move(complaint);
    sink(std::move(image));
  }

 private:
  std::shared_ptr<const Drawer> drawer_;
};

VectorArt::VectorArt(const ArtFile& file, Sources& sources) {
  Drawer drawer{file.source.path};
  const std::string bytes = sources.text_of_any_encoding(file.source, limits::svg_bytes);
  try {
    drawer.svg = read_svg(bytes, [&](const std::string& link) { return read_linked_image(file, link, sources); });
  } catch (const Error& error) {
    throw error.diagnostic().position.file.empty() ? error.at({drawer.path}) : error;
  }
  drawer.resvg = sources.program("resvg");
  if (drawer.resvg.version.empty()) {
    throw Error(
        {drawer.path}, "SVG files are drawn by the program resvg, which is not on the PATH",
        R"(get it from github.com/linebender/resvg, conda-forge or Homebrew; or add "exclude": "*.svg" to the rule)");
  }
  key_ = hash_of("svg", drawer.resvg.version, drawer.svg.size, drawer.svg.head, drawer.svg.tail);

  // resvg requires a resources folder. It never reads that folder, because the SVG text has no links left.
  drawer.arguments = {"--skip-system-fonts", "--resources-dir", "."};
  for (size_t i = 0; i < file.typefaces.size() && drawer.svg.has_text; ++i) {
    const SourcePath& font = file.typefaces[i];
    const std::string font_bytes = sources.bytes(font, limits::font_file_bytes);
    key_ = hash_of(key_, hash_bytes(font_bytes));
    drawer.arguments.insert(drawer.arguments.end(), {"--use-font-file", sources.path_on_disk(font)});
    if (i > 0) continue;
    // The first font is the default for text that names no font or asks for sans-serif. It is not made the serif font,
    // because resvg falls back to that for every font that it lacks, and a missing font would go unreported.
    std::string family;
    Diagnostics().attempt([&] { family = family_of_typeface(font_bytes); });
    for (const char* option : {"--font-family", "--sans-serif-family"})
      drawer.arguments.insert(drawer.arguments.end(), {option, family});
  }
  drawer.arguments.insert(drawer.arguments.end(), {"-", "-c"});
  drawer_ = std::make_shared<const Drawer>(std::move(drawer));
}

std::unique_ptr<Document> VectorArt::open() const { return std::make_unique<Picture>(drawer_); }

Recipe VectorArt::drawing() const {
  return drawn(key_, drawer_->svg.size, [drawer = drawer_](Size size) { return drawer->draw(size).first; });
}

}  // namespace spritebake
