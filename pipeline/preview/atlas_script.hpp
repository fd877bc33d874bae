// The scripts that hand one atlas to the page.
//
// One small script lists the others, which are called parts. The parts hold the lists of sprites and animations, the
// sources, and the images. A part's file is named by a digest of its contents, so an existing part is never written or
// loaded again.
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

/// A manifest's text, split into a small head and the large lists. A repaint changes only the head, so the megabytes of
/// lists need not be parsed again.
struct SplitManifest {
  /// The pieces point into `text`.
  explicit SplitManifest(std::string_view text);

  /// The pieces as one JSON object. Its members replace the emptied ones of the head.
  std::string lists() const;

  /// The manifest with no sprites, animations or repeats. It is the whole text if that is not laid out as we write it.
  std::string head;
  /// The members that were cut out, each with its key.
  std::vector<std::string_view> pieces;
  /// Differs between manifests whose sprites, animations or repeats differ.
  Digest lists_key;
};

/// Groups the images that the preview may show into parts, keyed by a digest of each part's contents. Each file of an
/// atlas page gets its own part. There may be thousands of other images, so those share a few parts.
std::map<Digest, std::vector<std::string>> image_parts(const Manifest& manifest);

/// A script that calls "part" with the sprites that lose most to a page's palette, and with the unquantised page.
std::string reduced_page_part(const ReducedPage& page, const Manifest& manifest);

/// Writes a call of "part" with the member "images", one image at a time. The images are data URLs, because a page
/// opened from a file may not read back the pixels of another file.
void write_image_part(StagedFile& script, const std::vector<std::string>& images, const ShippedAtlas& shipped,
                      const Manifest& manifest);

}  // namespace spritebake
