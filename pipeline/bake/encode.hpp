// The encode stage: turns pages into files.
// It skips any work whose result is already in the output folder or the cache.
#pragma once

#include <functional>

#include "atlas/manifest.hpp"
#include "atlas/page.hpp"
#include "bake/workspace.hpp"
#include "platform/spool.hpp"
#include "publish/comparison.hpp"

namespace spritebake {

/// Returns the trimmed pixels of a sprite that is placed on one of the images.
using ImagePixels = std::function<SharedPatch(size_t image, size_t sprite)>;

/// The work of encoding one page. Its key is computed from the keys of its bands.
/// Under that key the cache holds only the file's size and digest; the encoded bytes are cached for each band.
struct PageTask {
  /// Whether the page is written with a palette if it has few enough colours.
  bool wants_palette = false;
  Compression compression = Compression::standard;
  std::vector<Band> bands;
  Digest key;
  std::optional<FileFacts> facts;
  /// Whether the cache had no result for this page from an earlier bake.
  bool is_new = false;
};

class ImageEncoder {
 public:
  /// The first `page_count` images are pages, and the rest are loose images. Other programs read loose images, so those
  /// are always 32-bit PNG files. The images must outlive this object, and may be renamed until `write` is called.
  ImageEncoder(std::span<const PagePlan> images, size_t page_count, const AtlasSettings& settings, ImagePixels pixels,
               Workspace& work);

  /// Returns the size and digest of each page, for page names that contain a digest.
  /// A page that has to be encoded for this is kept until `write`.
  std::vector<FileFacts> page_facts();
  /// Hands each image file to `output` as it is done.
  FileTable write(Output& output);
  /// The files of the pages that were not on record.
  std::vector<std::string> new_pages() const;
  /// How many of the images an interrupted bake had left pending.
  size_t resumed() const { return resumed_; }

 private:
  /// Visits the first `count` images on all threads, as many at once as the memory budget allows.
  void for_each_image(size_t count, const std::function<void(size_t)>& visit);
  /// Returns the bytes of an image's file, and records the file's size and digest in the cache.
  std::string encode(size_t index);

  std::span<const PagePlan> images_;
  size_t page_count_;
  ImagePixels pixels_;
  Workspace& work_;
  std::vector<PageTask> tasks_;
  size_t resumed_ = 0;
  /// Encoded pages that are waiting for their final names, keyed by page index.
  Spool unnamed_;
};

}  // namespace spritebake
