// An export restates the manifest in a game engine's own format. To add one, add a row in exporter.cpp.
//
// An export is planned before any page is encoded, so that a bake knows the export's errors and file names before it
// writes anything. The files' text is made after the pages, when the manifest has the pages' digests.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

struct ExportRequest {
  const std::string& atlas;
  /// The manifest outlives the planned files. Its `files` table is empty until the exports' text is made.
  const Manifest& manifest;
  const AtlasSettings& settings;
  /// The export's JSON object in the rule, or null if the rule gives only the format's name.
  const Json* options = nullptr;
  /// The format of the pages that `manifest` names.
  PageFormat pages;
  /// Whether the file names include the page format, as in "sheet.bc7.json", for an engine that chooses among formats.
  bool names_format = false;
  /// The text of the file that the option "template" names, and that file's path.
  std::string_view template_text;
  std::string template_path;
  /// Whether the export is planned only to find its errors.
  bool is_check = false;
  /// Distinguishes two atlases of the same name in one game. For `pack` it is the parent of the art folder.
  /// It is empty for a project's rule, whose name is unique.
  std::string_view home;
  /// The scale's file name suffix. Every file's name must have it; `main_file` and `file_of_page` add it.
  std::string_view suffix;

  /// Returns the export's option, or null if it is absent.
  const Json* option(std::string_view key) const { return options != nullptr ? options->find(key) : nullptr; }
  /// Returns the name of the export's file: the option "file", or else `usual`.
  /// Throws an Error if the option is not a plain file name, or has a placeholder other than {suffix}.
  std::string main_file(std::string usual) const;
  /// Like `main_file`, for a format that has a file for each page. The page's index replaces "{page}" in the name.
  /// Without that placeholder, the names are "sheet.json", "sheet-1.json" and so on.
  std::string file_of_page(std::string usual, size_t page) const;
};

/// The text of each sidecar in a folder, by file name. Some may belong to pages that are about to be removed.
using Sidecars = std::map<std::string, std::string>;

/// The line of an .import file that stops Godot from bleeding colours into clear pixels.
constexpr std::string_view godot_keeps_clear_colors = "process/fix_alpha_border=false";

struct ExportedFile {
  /// A path in the atlas's folder.
  std::string name;
  /// Makes the file's contents. It is called once, on any thread, and does not throw.
  std::function<std::string()> text;
  /// Replaces `text` for a sidecar, which is a file of import settings beside a page that the engine later rewrites.
  /// Given the sidecars now in the folder, it returns the text that this file should have.
  /// It throws an Error with no position if it cannot understand the existing file.
  std::function<std::string(const Sidecars& present, Diagnostics& diagnostics)> revise;
};

/// Bit flags for what a format and its engine can express.
namespace can {
constexpr unsigned turn_clockwise = 1U << 0;
constexpr unsigned turn_anticlockwise = 1U << 1;
constexpr unsigned premultiply = 1U << 2;
constexpr unsigned load_webp = 1U << 3;
constexpr unsigned have_no_page = 1U << 4;
constexpr unsigned show_normal_maps = 1U << 5;
constexpr unsigned list_all_maps = 1U << 6;
constexpr unsigned animate = 1U << 7;
/// The format holds an animation's frame durations and its repeat count.
constexpr unsigned time_frames = 1U << 8;
constexpr unsigned pivot = 1U << 9;
constexpr unsigned nine_slice = 1U << 10;
constexpr unsigned hold_content_box = 1U << 11;
constexpr unsigned hold_blank = 1U << 12;
constexpr unsigned list_tilesets = 1U << 13;
constexpr unsigned load_ktx = 1U << 14;
constexpr unsigned load_dds = 1U << 15;
/// The engine chooses among several formats of a page, by what the device supports.
constexpr unsigned choose_format = 1U << 16;
/// The engine accepts premultiplied and flipped pages if they are block-compressed, even if it refuses them otherwise.
constexpr unsigned take_prepared_blocks = 1U << 17;
constexpr unsigned take_flipped_pages = 1U << 18;
/// The engine's import settings lie beside the pages, so the export cannot take the option "image_path".
constexpr unsigned find_pages_itself = 1U << 19;
/// The format holds a sprite's named boxes and points.
constexpr unsigned hold_marks = 1U << 20;
constexpr unsigned draw_meshes = 1U << 21;
}  // namespace can

struct Exporter {
  std::string_view name;
  /// The engine's name as it appears in messages.
  std::string_view engine;
  unsigned abilities;
  /// Plans the export's files. It is called only if `find_mismatches` found no error.
  /// It throws an Error for a name or an option that it cannot accept. An Error with no position is reported at the
  /// export's entry in the rule.
  std::vector<ExportedFile> (*plan)(const ExportRequest& request);
  /// The keys that the export's object may have, besides "format", "file", "pages", "image_path" and "composer".
  Words keys;
  /// Returns whether the engine filters straight alpha without fixing the dark fringe, so that `bleed` defaults to
  /// true. It is given the export's object, or null, and may throw as `plan` does.
  /// The pointer is null if the engine never needs bleeding, or if it is not known which engine reads the format.
  bool (*needs_bleed)(const Json* options) = nullptr;
  /// Returns the reason why the engine cannot draw block-compressed pages although it loads their container format. The
  /// pointer is null if the engine has no such limits.
  std::optional<Diagnostic> (*find_block_mismatch)(const ExportRequest& request) = nullptr;
};

/// The error for an export that draws rectangles when the atlas nests sprites by their shapes.
Diagnostic nesting_mismatch(std::string_view engine);

std::span<const Exporter> all_exporters();
/// Returns null if no exporter has that name.
const Exporter* find_exporter(std::string_view name);

/// Returns the option "image_path" of an entry of `export`, or "" if it is absent.
/// Throws an Error if the path has a control character, which no format could hold.
std::string read_image_path(const Json& entry);

/// One run of an exporter's `plan`.
struct PageChoice {
  /// An index into the atlas's page formats.
  size_t format = 0;
  bool names_format = false;
};

/// Chooses the page formats that an export is written for. If the entry has "pages", that is the only one.
/// Otherwise it is the atlas's first format, and an engine that can choose also gets files for each format.
/// Throws an Error if "pages" names a format that the atlas does not have.
std::vector<PageChoice> choose_pages(const Exporter& exporter, const Json& entry, const AtlasSettings& settings);

/// Returns an error for each thing that the engine would draw wrongly or fail to load, and a note or advice for each
/// thing that the format leaves out. The diagnostics have no position.
std::vector<Diagnostic> find_mismatches(const Exporter& exporter, const ExportRequest& request);

}  // namespace spritebake
