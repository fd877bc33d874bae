// The encode stage: turns pages into files, doing only what neither the output folder nor the cache holds.
#pragma once

#include <functional>

#include "atlas/manifest.hpp"
#include "atlas/page.hpp"
#include "bake/workspace.hpp"
#include "platform/spool.hpp"
#include "publish/comparison.hpp"

namespace spritebake {

/// The trimmed pixels of the sprite that a placement of one of the images names.
using ImagePixels = std::function<SharedPatch(size_t image, size_t sprite)>;

/// A page is keyed by its bands. Its result is the file's size and digest; the cache holds the bytes by band.
struct PageTask {
  /// Whether it gets a palette if its colours are few enough.
  bool wants_palette = false;
  Compression compression = Compression::standard;
  std::vector<Band> bands;
  Digest key;
  std::optional<FileFacts> facts;
  /// Whether no earlier bake had it on record.
  bool is_new = false;
};

class ImageEncoder {
 public:
  /// The first `page_count` images are pages, and the rest loose images, which other programs read and so are always
  /// 32-bit PNG files. The images outlive this object, and may be renamed until `write`.
  ImageEncoder(std::span<const PagePlan> images, size_t page_count, const AtlasSettings& settings, ImagePixels pixels,
               Workspace& work);

  /// The size and digest of each page, for names that hold them. What must be encoded for that waits for `write`.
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
  /// Returns the file, and notes its facts.
  std::string encode(size_t index);

  std::span<const PagePlan> images_;
  size_t page_count_;
  ImagePixels pixels_;
  Workspace& work_;
  std::vector<PageTask> tasks_;
  size_t resumed_ = 0;
  /// The pages that wait for their names, by their index.
  Spool unnamed_;
};

}  // namespace spritebake
