// An Output that writes nothing, and finds how an atlas's folder differs from what is offered.
#pragma once

#include <map>
#include <mutex>

#include "engine/output.hpp"
#include "engine/ownership.hpp"
#include "engine/record.hpp"

namespace spritebake {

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
  Comparison(Disk& disk, std::string folder, std::span<const Observation> earlier);

  void expect(std::set<std::string> names) override { wanted_ = std::move(names); }
  bool holds(const std::string& name, const FileFacts& facts) override;
  /// Throws an Error if a file that no bake wrote is in the way.
  void put(const std::string& name, std::string_view bytes, const FileFacts& facts) override;

  /// Sorted by name.
  std::vector<FileChange> changes() const;
  bool was_interrupted() const { return ownership_.was_interrupted; }
  /// For the record of this bake.
  std::vector<Observation> observations() const;

 protected:
  Disk& disk() const { return disk_; }
  const std::string& folder() const { return folder_; }
  std::string path_of(const std::string& name) const { return join_path(folder_, name); }
  const Ownership& ownership() const { return ownership_; }
  const std::set<std::string>& wanted() const { return wanted_; }

 private:
  Disk& disk_;
  std::string folder_;
  std::span<const Observation> earlier_;
  Ownership ownership_;
  std::set<std::string> wanted_;
  std::mutex mutex_;
  std::map<std::string, Observation> seen_;
  std::map<std::string, FileChange::Cause> differing_;
};

}  // namespace spritebake
