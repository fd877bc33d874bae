// A folder that shows baked atlases: index.html, its data, and a contact sheet for each. docs/preview.md has the
// format.
#pragma once

#include <set>
#include <span>
#include <string>

#include "bake/report.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

class Preview {
 public:
  /// A `live` page keeps asking for news.
  Preview(const Project& project, std::string folder, bool live)
      : project_(project), folder_(std::move(folder)), live_(live) {}

  /// Throws an Error if showing these atlases would replace a file that this project's preview did not write.
  void check_folder(std::span<const std::string> atlases) const { claim(atlases); }

  /// Shows what the output folder holds of these atlases, with their diagnostics and the `general` ones. Rewrites only
  /// what has changed. Throws an Error if it cannot or may not write, or if the folder would be read as art.
  void update(std::span<const AtlasReport> reports, std::span<const Diagnostic> general, Progress& progress);

 private:
  Owner owner() const;
  /// The files that are this preview's once it shows the atlases. Throws as `check_folder` does.
  std::set<std::string> claim(std::span<const std::string> atlases) const;
  /// Returns the version of the atlas's data, or nothing if it has no output.
  std::string update_atlas(const std::string& name, Progress& progress) const;
  void refuse_source_folder(std::span<const AtlasReport> reports) const;
  bool has(const std::string& name) const;
  /// Empty if there is no such file.
  std::string read(const std::string& name) const;
  void write(const std::string& name, std::string_view bytes) const;

  const Project& project_;
  std::string folder_;
  bool live_;
};

}  // namespace spritebake
