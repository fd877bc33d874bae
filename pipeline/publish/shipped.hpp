// Reads an atlas's folder from the disk, without using any rule, source or cache.
#pragma once

#include <algorithm>
#include <map>
#include <memory>

#include "atlas/diff.hpp"
#include "platform/disk.hpp"
#include "platform/spool.hpp"
#include "publish/provenance.hpp"

namespace spritebake {

class ShippedAtlas {
 public:
  /// Waits for a bake that is writing to the folder, and keeps the next one waiting for as long as `lock` lives.
  static std::unique_ptr<FolderLock> lock(Disk& disk, const std::string& folder) {
    return disk.lock_folder(folder, true);
  }

  /// A file in `replacements` is read instead of the file of the same name on the disk.
  /// `replacements` must outlive this object.
  ShippedAtlas(Disk& disk, std::string folder, const Spool* replacements = nullptr)
      : disk_(disk), folder_(std::move(folder)), replacements_(replacements) {}

  const std::string& folder() const { return folder_; }
  std::string path_of(const std::string& name) const { return join_path(folder_, name); }
  bool has(const std::string& name) const;
  /// Every file in the folder, at any depth, sorted.
  std::vector<std::string> file_names() const;

  // These throw an Error that names the file if it is missing or damaged.

  std::string bytes(const std::string& name) const;
  Image image(const std::string& name) const;
  Manifest manifest() const;
  Provenance provenance() const;
  /// Hashes the listed files; one that is missing is left out. The result refers to this object.
  BakedAtlas load() const;

 private:
  void list(const std::string& prefix, std::vector<std::string>& names) const;

  Disk& disk_;
  std::string folder_;
  const Spool* replacements_;
};

/// The atlas folders of an output folder, by name. A folder that holds provenance.json is one atlas itself, named "".
std::map<std::string, std::string> atlas_folders(Disk& disk, const std::string& out);

}  // namespace spritebake
