// An export says what the manifest says, in a game engine's own format. To add one, add a row in exporter.cpp.
//
// It is planned before any page is encoded, so that a bake knows its mistakes and its files' names before it writes.
// The files' text is made after the pages, when the manifest has their digests.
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
  /// Outlives the planned files. Its `files` are empty until their text is made.
  const Manifest& manifest;
  const AtlasSettings& settings;
  /// The object that names the format, or null if the rule gives only the word.
  const Json* options = nullptr;
  /// The format of the pages that `manifest` names.
  PageFormat pages;
  /// Whether the files are named after that format, as "sheet.bc7.json" is, for an engine that chooses among them.
  bool names_format = false;
  /// The text of the file that the option "template" names, and that file's path.
  std::string_view template_text;
  std::string template_path;
  /// Whether the plan is made only for its mistakes.
  bool is_check = false;
  /// What tells the atlas from another of its name in one game. It is empty for a rule, whose name is enough.
  std::string_view home;
  /// The scale's. Every file's name has it, and the next two functions add it.
  std::string_view suffix;

  /// Null if it is absent.
  const Json* option(std::string_view key) const { return options != nullptr ? options->find(key) : nullptr; }
  /// The option "file", or else `usual`. Throws an Error if it is no plain file name, or has a {word}.
  std::string main_file(std::string usual) const;
  /// For a format that has a file for each page: "sheet.json", "sheet-1.json" and so on, or as "{page}" in it says.
  std::string file_of_page(std::string usual, size_t page) const;
};

/// The text of each sidecar that a folder holds, by its name. Some may belong to pages that are about to go.
using Sidecars = std::map<std::string, std::string>;

/// The line of an .import file that stops Godot from bleeding colours into clear pixels.
constexpr std::string_view godot_keeps_clear_colors = "process/fix_alpha_border=false";

struct ExportedFile {
  /// A path in the atlas's folder.
  std::string name;
  /// Called once, on any thread. It does not throw.
  std::function<std::string()> text;
  /// In place of `text`, for a sidecar: the import settings beside a page, which its engine goes on to rewrite. It
  /// gives the text that the file should have now, from the sidecars that lie in the folder. It throws an Error, with
  /// no position, if it can make nothing of the file that is there.
  std::function<std::string(const Sidecars& present, Diagnostics& diagnostics)> revise;
};

/// What a format and its engine can express. A set of these is their sum.
namespace can {
constexpr unsigned turn_clockwise = 1U << 0;
constexpr unsigned turn_anticlockwise = 1U << 1;
constexpr unsigned premultiply = 1U << 2;
constexpr unsigned load_webp = 1U << 3;
constexpr unsigned have_no_page = 1U << 4;
constexpr unsigned show_normal_maps = 1U << 5;
constexpr unsigned list_all_maps = 1U << 6;
constexpr unsigned animate = 1U << 7;
/// An animation's durations and how often it plays.
constexpr unsigned time_frames = 1U << 8;
constexpr unsigned pivot = 1U << 9;
constexpr unsigned nine_slice = 1U << 10;
constexpr unsigned hold_content_box = 1U << 11;
constexpr unsigned hold_blank = 1U << 12;
constexpr unsigned list_tilesets = 1U << 13;
constexpr unsigned load_ktx = 1U << 14;
constexpr unsigned load_dds = 1U << 15;
/// Among several formats of a page, by what the device supports.
constexpr unsigned choose_format = 1U << 16;
/// It takes premultiplied and flipped pages if they are compressed, whatever it does with others.
constexpr unsigned take_prepared_blocks = 1U << 17;
constexpr unsigned take_flipped_pages = 1U << 18;
/// The engine ties its settings to the pages where they lie, so it cannot take the option "image_path".
constexpr unsigned find_pages_itself = 1U << 19;
/// Boxes and points.
constexpr unsigned hold_marks = 1U << 20;
constexpr unsigned draw_meshes = 1U << 21;
}  // namespace can

struct Exporter {
  std::string_view name;
  /// As messages name it.
  std::string_view engine;
  unsigned abilities;
  /// Called only if `find_mismatches` found no error. Throws an Error for a name or an option that it cannot take. One
  /// with no position is put at the rule's export.
  std::vector<ExportedFile> (*plan)(const ExportRequest& request);
  /// The keys that its object may have, besides "format", "file", "pages", "image_path" and "composer".
  Words keys;
  /// Whether the engine filters straight alpha and leaves the dark fringe to us, so that `bleed` defaults to true. It
  /// is given the export's object, or null, and may throw as `plan` does. Null if it never does, or if it is not known
  /// which engine reads the format.
  bool (*needs_bleed)(const Json* options) = nullptr;
  /// What keeps the engine from drawing compressed pages whose container it loads. Null if nothing can.
  std::optional<Diagnostic> (*find_block_mismatch)(const ExportRequest& request) = nullptr;
};

/// The mistake of an export that draws boxes, from an atlas that nests.
Diagnostic nesting_mismatch(std::string_view engine);

std::span<const Exporter> all_exporters();
/// Null if there is none of that name.
const Exporter* find_exporter(std::string_view name);

/// The option "image_path" of an entry of `export`, or empty. Throws an Error if no format could hold it.
std::string read_image_path(const Json& entry);

/// One run of an exporter's `plan`.
struct PageChoice {
  /// An index of the atlas's formats.
  size_t format = 0;
  bool names_format = false;
};

/// The format that the entry's "pages" names. Without that it is the first, and an engine that can choose also gets
/// files for each. Throws an Error if the atlas has no such format.
std::vector<PageChoice> choose_pages(const Exporter& exporter, const Json& entry, const AtlasSettings& settings);

/// An error for each thing that the engine would draw wrongly or not load, and a note or advice for each that the
/// format leaves out. They have no position.
std::vector<Diagnostic> find_mismatches(const Exporter& exporter, const ExportRequest& request);

}  // namespace spritebake
