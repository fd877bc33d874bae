// An Output that writes nothing, and finds how an atlas's folder differs from what is offered.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "atlas/manifest.hpp"
#include "cache/record.hpp"
#include "exports/exporter.hpp"
#include "publish/ownership.hpp"

namespace spritebake {

/// Where the files of an atlas go as each is made, so that they need not all be in memory.
class Output {
 public:
  virtual ~Output() = default;

  /// The atlas's folder, as it should appear in messages.
  virtual std::string folder() const = 0;

  /// Call this first. Returns the text of each existing sidecar that is in `wanted` or that the last bake had.
  virtual Sidecars sidecars(const std::set<std::string>& wanted) = 0;
  /// Call this second, with the name of every file of the atlas.
  virtual void expect(std::set<std::string> names) = 0;
  /// Whether the file already exists with these bytes. If not, the caller then calls `put`.
  /// Both may be called from any thread.
  virtual bool holds(const std::string& name, const FileFacts& facts) = 0;
  virtual void put(const std::string& name, std::string_view bytes, const FileFacts& facts) = 0;

  /// Calls `holds`, and then `put` if needed. This is for a file whose bytes are generated in any case.
  FileFacts offer(const std::string& name, std::string_view bytes) { return offer(name, bytes, facts_of_file(bytes)); }
  FileFacts offer(const std::string& name, std::string_view bytes, const FileFacts& facts) {
    if (!holds(name, facts)) put(name, bytes, facts);
    return facts;
  }
};

/// Reads those of the named sidecars that are plain files in the folder.
Sidecars read_sidecars(Disk& disk, const std::string& folder, const std::set<std::string>& names);

struct FileChange {
  enum class Cause : uint8_t {
    added,     ///< no earlier bake wrote it
    missing,   ///< an earlier bake wrote it, and it is gone
    altered,   ///< the last bake wrote these very bytes, and something has changed them
    outdated,  ///< it has other bytes now
    unwanted,  ///< an earlier bake wrote it, and this one does not
  };

  std::string name;
  Cause cause;
};

class Comparison : public Output {
 public:
  /// `earlier` is the outputs of the last bake's record, and outlives this object.
  Comparison(Disk& disk, std::string folder, const Claimant& claimant, std::span<const Observation> earlier);

  std::string folder() const override { return folder_; }
  Sidecars sidecars(const std::set<std::string>& wanted) override;
  void expect(std::set<std::string> names) override;
  bool holds(const std::string& name, const FileFacts& facts) override;
  void put(const std::string& name, std::string_view bytes, const FileFacts& facts) override;

  /// Returns the changes, sorted by name.
  /// Throws an Error if a file that the claimant does not own is in the way of a change.
  std::vector<FileChange> changes() const;
  bool was_interrupted() const { return ownership_.was_interrupted; }
  /// Returns the observations of the output files, for this bake's record.
  std::vector<Observation> observations() const;

 protected:
  Disk& disk() const { return disk_; }
  std::string path_of(const std::string& name) const { return join_path(folder_, name); }
  const Ownership& ownership() const { return ownership_; }
  const std::set<std::string>& wanted() const { return wanted_; }
  const Owner& owner() const { return owner_; }
  /// Whether writing some wanted file would harm a foreign file.
  /// That is an error only if the wanted file actually has to be written.
  bool has_obstacles() const { return !obstacles_.empty(); }
  /// Whether the claimant wrote the file and no longer wants it, so that it is about to be removed.
  bool is_obsolete(const std::string& name) const {
    return ownership_.written.contains(name) && !wanted_.contains(name);
  }

 private:
  std::optional<Error> find_obstacle(const std::string& name) const;
  /// The first file in a subfolder that is not obsolete, or nothing.
  std::optional<std::string> first_to_stay(const std::string& subfolder) const;

  Disk& disk_;
  std::string folder_;
  std::span<const Observation> earlier_;
  Owner owner_;
  Ownership ownership_;
  std::set<std::string> wanted_;
  std::map<std::string, Error> obstacles_;
  /// The wanted files that already exist as obsolete files whose names differ only in letter case.
  /// This happens on a disk that ignores case.
  std::set<std::string> respelled_;
  std::mutex mutex_;
  std::map<std::string, Observation> seen_;
  std::map<std::string, FileChange::Cause> differing_;
};

}  // namespace spritebake
