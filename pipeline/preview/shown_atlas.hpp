// Brings one atlas's files in a preview up to date, with work proportional to what has changed.
//
// Only the snapshot file says what the folder holds, since another process may have written to the folder. The state
// that this class keeps between updates only saves reading, parsing and drawing again.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "bake/report.hpp"
#include "preview/atlas_script.hpp"
#include "preview/changes.hpp"
#include "preview/contact_sheet.hpp"
#include "preview/preview_folder.hpp"

namespace spritebake {

/// The preview files of an atlas that have fixed names.
struct AtlasFiles {
  explicit AtlasFiles(const std::string& atlas);

  /// The prefix of all the atlas's files in data/. It uses a digest, since the atlas's name may not be valid in a URL.
  std::string prefix;
  std::string sheet;
  std::string script;
  /// The snapshot is written after all the other files.
  std::string snapshot;
};

class ShownAtlas {
 public:
  /// `page` is a digest of the page that will load the data.
  ShownAtlas(const Project& project, const std::string& name, const Digest& page)
      : project_(project), files_(name), page_(page), sheet_(project.disk) {}

  /// Updates the atlas's files, and returns their snapshot. If the atlas has no output, the earlier snapshot stays.
  std::optional<Snapshot> update(const AtlasReport& report, PreviewFolder& folder);

 private:
  bool is_whole(const Snapshot& snapshot, const PreviewFolder& folder) const;
  Snapshot write(const AtlasReport& report, const std::optional<Snapshot>& earlier, const std::string& manifest_text,
                 const ShippedAtlas& shipped, PreviewFolder& folder);
  void read(const SplitManifest& split, const std::string& text, const std::string& path);
  void write_parts(const AtlasReport& report, const SplitManifest& split, const ShippedAtlas& shipped,
                   std::span<const ReducedPage> reduced, PreviewFolder& folder, Snapshot& now) const;
  /// Merges `changes` with those of the bakes just before, since an art tool's export saves its files one by one.
  const Changes& with_recent(Changes changes);
  /// A call of "part" with the member "origins".
  std::string sources_script(const AtlasReport& report) const;
  /// The file name of a part. It depends on `page_`, since another version of the web page may need another format.
  std::string part_file(const Digest& key, std::string_view ending = "js") const;
  Digest version_of(const Digest& output) const { return hash_of(output, sources_key_); }

  const Project& project_;
  AtlasFiles files_;
  Digest page_;
  std::shared_ptr<const Origins> origins_;
  /// A digest of the origins, in the form that the page receives.
  Digest sources_key_;
  Manifest manifest_;
  /// The key of the lists that `manifest_` has, and that `sheet_` was arranged for.
  std::optional<Digest> lists_key_;
  ContactSheet sheet_;
  /// What `with_recent` last returned, and when.
  Changes recent_;
  std::optional<std::chrono::steady_clock::time_point> last_change_;
};

}  // namespace spritebake
