// A folder that shows baked atlases: index.html, its data, and a contact sheet for each. docs/preview.md has the
// format.
#pragma once

#include <future>
#include <set>
#include <span>
#include <string>
#include <thread>

#include "bake/report.hpp"
#include "project/project.hpp"

namespace spritebake {

class Preview {
 public:
  Preview(const Project& project, std::string folder) : project_(project), folder_(std::move(folder)) {}

  /// Throws an Error if showing these atlases would replace a file that this project's preview did not write.
  void check_folder(std::span<const std::string> atlases) const { claim(atlases); }

  /// Shows what the output folder holds of these atlases, with their diagnostics and the `general` ones. Rewrites only
  /// what has changed, and removes the files of atlases whose rules are gone. Throws an Error if it cannot or may not
  /// write, or if the folder would be read as art.
  void update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general);

 private:
  Owner owner() const;
  /// The files that are this preview's once it shows the atlases. Throws as `check_folder` does.
  std::set<std::string> claim(std::span<const std::string> atlases) const;
  /// Returns the version of the atlas's data, or nothing if it has no output.
  std::string update_atlas(const AtlasReport& report) const;
  /// The same for an atlas that failed.
  std::string last_good_version(const AtlasReport& report) const;
  void remove_files_of_gone_rules(std::set<std::string>& files) const;
  void refuse_source_folder(std::span<const AtlasReport> reports) const;
  bool has(const std::string& name) const;
  /// Empty if there is no such file.
  std::string read(const std::string& name) const;
  void write(const std::string& name, std::string_view bytes) const;

  const Project& project_;
  std::string folder_;
};

/// Writes the time into a preview's folder once a second, for as long as it lives. That tells the page that it follows
/// a running `watch`, and is no copy or leftover.
class Pulse {
 public:
  /// The preview has been updated in this folder.
  Pulse(Disk& disk, const std::string& folder);
  Pulse(const Pulse&) = delete;
  Pulse& operator=(const Pulse&) = delete;
  ~Pulse();

 private:
  void keep_beating();
  /// In milliseconds since 1970, or 0 for the end.
  void write(int64_t time) const;

  Disk& disk_;
  std::string path_;
  std::promise<void> stop_;
  std::future<void> stopped_ = stop_.get_future();
  std::thread thread_;
};

}  // namespace spritebake
