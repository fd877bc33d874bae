// An export says what the manifest says, in a game engine's own format. To add one, add a row in exporter.cpp.
//
// It is planned before any page is encoded, so that a bake knows its mistakes and its files' names before it writes.
// The files' text is made after the pages, when the manifest has their digests.
#pragma once

#include <functional>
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
};

struct ExportedFile {
  /// A path in the atlas's folder.
  std::string name;
  /// Called once, on any thread. It does not throw.
  std::function<std::string()> text;
};

struct Exporter {
  std::string_view name;
  /// Throws an Error for what the engine cannot honour. One with no position is put at the rule's export.
  std::vector<ExportedFile> (*plan)(const ExportRequest& request);
  /// The keys that its object may have, besides "format".
  Words keys;
};

std::span<const Exporter> all_exporters();

// The manifest as engines see it that know only named regions of pages.

/// The sprite moved by the frame's `dx` and `dy`. Its box may then lie outside its size.
Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame);

struct PagedRegions {
  /// A list for each page. A blank sprite is a region of no area on the first.
  std::vector<std::vector<Manifest::Entry>> pages;
  /// No frame has a `dx` or `dy`: one that had names a moved copy of its sprite, such as "walk_1+0-2".
  Animations animations;
};

PagedRegions paged_regions(const Manifest& manifest);

/// The page that lists the region.
size_t page_listing(const Manifest::Entry& region);

/// Throws an Error if the atlas has no page, without which `engine` can hold no region.
void need_a_page(const Manifest& manifest, std::string_view engine);

/// Throws an Error if the pages have another format than PNG.
void need_png_pages(const AtlasSettings& settings, std::string_view engine);

}  // namespace spritebake
