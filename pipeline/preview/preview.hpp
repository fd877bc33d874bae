// A folder that shows baked atlases: index.html, its data, and a contact sheet for each.
//
// The build joins the files of page/ into the one index.html. A page that is opened from a file may not fetch data, or
// read another file's pixels. So each atlas is handed over by scripts in data/. The page loads data/status.js four
// times a second to learn of a new bake. `watch` rewrites data/pulse.js each second, by which the page knows that it
// runs.
#pragma once

#include <future>
#include <map>
#include <set>
#include <span>
#include <string>
#include <thread>

#include "bake/report.hpp"
#include "preview/shown_atlas.hpp"
#include "project/project.hpp"

namespace spritebake {

class Preview {
 public:
  /// With `is_kept`, each atlas's state stays in memory, which makes later updates quick.
  Preview(const Project& project, std::string folder, bool is_kept)
      : project_(project), folder_(std::move(folder)), is_kept_(is_kept) {}

  /// Throws an Error if showing these atlases would replace a file that this project's preview did not write.
  void check_folder(std::span<const std::string> atlases) const;

  /// Shows what the output folder holds of these atlases, with their diagnostics and the `general` ones. Rewrites only
  /// what has changed, and removes the files of atlases whose rules are gone. Throws an Error if it cannot or may not
  /// write, or if the folder would be read as art.
  void update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general);

 private:
  void refuse_source_folder(std::span<const AtlasReport> reports);
  /// `shown` has the parts and the roster of each atlas that was just updated, by the prefix of its files.
  void remove_stale_files(PreviewFolder& folder, const std::map<std::string, std::set<std::string>>& shown) const;

  const Project& project_;
  std::string folder_;
  bool is_kept_;
  std::map<std::string, ShownAtlas> atlases_;
  /// A digest of the folders that `refuse_source_folder` last let pass.
  Digest passed_;
};

/// Writes the time into a preview's folder once a second, until it is destroyed. The page can then tell that a `watch`
/// is running, and that the folder is not a copy or a leftover.
class Pulse {
 public:
  /// `Preview::update` must already have run for this folder.
  Pulse(Disk& disk, const std::string& folder);
  Pulse(const Pulse&) = delete;
  Pulse& operator=(const Pulse&) = delete;
  ~Pulse();

 private:
  void keep_beating();
  /// `time` is in milliseconds since 1970, or 0 when `watch` ends.
  void write(int64_t time) const;

  Disk& disk_;
  std::string path_;
  std::promise<void> stop_;
  std::future<void> stopped_ = stop_.get_future();
  std::thread thread_;
};

}  // namespace spritebake
