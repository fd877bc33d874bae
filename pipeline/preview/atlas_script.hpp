// The scripts that hand one atlas to the page.
//
// A small one names the others, its parts: the lists of sprites and animations, the sources, and the images. A part's
// file is named by a digest of what it holds, so one that is in the folder is never written again, nor loaded again.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "atlas/manifest.hpp"
#include "bake/report.hpp"
#include "platform/files.hpp"
#include "publish/shipped.hpp"

namespace spritebake {

/// A script that calls `spritebake.FUNCTION` with the value of some JSON text.
std::string script_call(std::string_view function, const std::string& json);

/// A manifest's text, cut so that what a repaint changes can be read without the megabytes that it leaves alone.
struct SplitManifest {
  /// The pieces point into `text`.
  explicit SplitManifest(std::string_view text);

  /// JSON text of an object, whose members replace those of the head.
  std::string lists() const;

  /// The manifest with no sprites, animations or repeats. It is the whole text if that is not laid out as we write it.
  std::string head;
  /// The members that were cut out, each with its key.
  std::vector<std::string_view> pieces;
  /// Differs between manifests whose sprites, animations or repeats differ.
  Digest lists_key;
};

/// The images that the page may show, in parts, by a digest of each part's contents. Each file of a page is a part.
/// The other images may be thousands, so they share a few.
std::map<Digest, std::vector<std::string>> image_parts(const Manifest& manifest);

/// A call of "part" with what a page loses to its palette, and with the exact page as an image.
std::string reduced_page_part(const ReducedPage& page, const Manifest& manifest);

/// Writes a call of "part" with the member "images", one image at a time. The images are data URLs, because a page
/// opened from a file may not read back the pixels of another file.
void write_image_part(StagedFile& script, const std::vector<std::string>& images, const ShippedAtlas& shipped,
                      const Manifest& manifest);

}  // namespace spritebake
