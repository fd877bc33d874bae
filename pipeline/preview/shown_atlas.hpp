// Brings one atlas's files in a preview up to date, at a cost that follows what has changed.
//
// The snapshot in the folder says what is there, since another process may have written it. What this class keeps
// between updates only spares it from reading, parsing and drawing again.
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

/// The files of an atlas whose names never change.
struct AtlasFiles {
  explicit AtlasFiles(const std::string& atlas);

  /// What the names of all its files in data/ start with. It is a digest, since a name may hold what a URL cannot.
  std::string prefix;
  std::string sheet;
  std::string script;
  /// It is written last.
  std::string snapshot;
};

class ShownAtlas {
 public:
  /// `page` is a digest of the page that will load the data.
  ShownAtlas(const Project& project, const std::string& name, const Digest& page)
      : project_(project), files_(name), page_(page), sheet_(project.disk) {}

  /// Returns what the folder then holds of the atlas. If it has no output, that is what the folder held before.
  std::optional<Snapshot> update(const AtlasReport& report, PreviewFolder& folder);

 private:
  bool is_whole(const Snapshot& snapshot, const PreviewFolder& folder) const;
  Snapshot write(const AtlasReport& report, const std::optional<Snapshot>& earlier, const std::string& manifest_text,
                 const ShippedAtlas& shipped, PreviewFolder& folder);
  void read(const SplitManifest& split, const std::string& text, const std::string& path);
  void write_parts(const AtlasReport& report, const SplitManifest& split, const ShippedAtlas& shipped,
                   std::span<const ReducedPage> reduced, PreviewFolder& folder, Snapshot& now) const;
  /// Adds the changes of the bakes just before this one, since an export saves its files one after another.
  const Changes& with_recent(Changes changes);
  /// A call of "part" with the member "origins".
  std::string sources_script(const AtlasReport& report) const;
  /// Another page may want another form of the same data, so it gets other files.
  std::string part_file(const Digest& key, std::string_view ending = "js") const;
  Digest version_of(const Digest& output) const { return hash_of(output, sources_key_); }

  const Project& project_;
  AtlasFiles files_;
  Digest page_;
  std::shared_ptr<const Origins> origins_;
  /// Of the origins as the page is given them.
  Digest sources_key_;
  Manifest manifest_;
  /// Of the lists that `manifest_` has, and that `sheet_` was arranged for.
  std::optional<Digest> lists_key_;
  ContactSheet sheet_;
  /// What `with_recent` last returned, and when.
  Changes recent_;
  std::optional<std::chrono::steady_clock::time_point> last_change_;
};

}  // namespace spritebake
