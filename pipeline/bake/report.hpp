// What a command did to one atlas, or would do.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "cache/record.hpp"
#include "publish/comparison.hpp"

namespace spritebake {

struct Counters {
  /// Sprites for which no result of the same recipe was on record.
  size_t invalidated = 0;
  /// Sprites and pages that an interrupted bake left pending.
  size_t resumed = 0;
  /// Pages that were not on record.
  size_t pages_encoded = 0;
  /// Scales whose layout was not on record.
  size_t layouts_packed = 0;
  size_t units_described = 0;
  /// Whether the adjust stage ran, since a name, a size or a setting changed.
  bool is_reassembled = false;
  size_t files_decoded = 0;
  size_t jobs_run = 0;
  /// Cache entries that failed their checksum.
  size_t cache_damaged = 0;
};

/// Information about an atlas that cannot be read from its output folder.
struct Origins {
  std::string kind;
  /// For each sprite, a list of its source files or, where those are many, of their folders.
  std::vector<std::pair<std::string, std::vector<std::string>>> sources;
  std::vector<std::pair<std::string, std::vector<std::string>>> tileset_sources;
  /// For each sprite that the rule renames, the name that its kind built. Only for kinds that build names from parts.
  std::vector<std::pair<std::string, std::string>> built_names;
  /// The names of the variants that are baked.
  std::vector<std::string> variants;

  bool operator==(const Origins&) const = default;
};

/// A page that loses colours.
struct ReducedPage {
  size_t index = 0;
  /// The name of the page format that quantises the page.
  std::string format;
  /// A digest of everything that the members below depend on.
  Digest key;
  /// The page before it was reduced, as a PNG file.
  std::string exact_file;
  /// The PSNR in dB of each sprite that is not exact, with its name. The worst comes first.
  std::vector<std::pair<double, std::string>> losses;
};

struct AtlasReport {
  std::string name;
  bool failed = false;
  /// The rule is gone, so the output was removed, or would be.
  bool orphaned = false;
  /// A bake was killed while it published.
  bool interrupted = false;
  std::vector<Diagnostic> diagnostics;
  AtlasSummary summary;
  Counters counters;
  std::vector<FileChange> changes;
  /// Why each part is remade, one line each, if that was asked for.
  std::vector<std::string> reasons;
  /// The files that were read, the folders that were listed and the paths that were looked for, as in a BakeRecord.
  /// After a failure, the list covers only what the bake reached.
  /// A kept session shares one list among its reports while the paths stay the same.
  /// So only the types, paths and labels in it are current.
  std::shared_ptr<const std::vector<Observation>> shared_inputs;
  /// The atlases whose output is among the inputs.
  std::vector<std::string> atlases_read;
  /// Whether one of `atlases_read` is stale, so that a bake would change this atlas's inputs first.
  bool reads_stale_output = false;
  /// The files in the atlas's folder, if it is now up to date.
  std::vector<Observation> outputs;
  /// Whether only the inputs that were reported as saved have been checked. If so, another run should follow.
  bool is_partly_checked = false;
  /// Whether `inputs` has the same paths as in the session's last report that was not partly checked.
  bool has_same_paths = false;

  // These are set if origins were asked for, and the atlas did not fail.

  /// Points to the same object for as long as no sprite's name or source changes.
  std::shared_ptr<const Origins> origins;
  /// For each sprite in the manifest's order, a digest of its size, its visible pixels and its maps.
  std::vector<uint64_t> fingerprints;
  std::shared_ptr<const std::vector<ReducedPage>> reduced_pages;

  std::span<const Observation> inputs() const {
    return shared_inputs ? *shared_inputs : std::span<const Observation>();
  }
  size_t files_removed() const {
    return static_cast<size_t>(std::ranges::count(changes, FileChange::Cause::unwanted, &FileChange::cause));
  }
  size_t files_written() const { return changes.size() - files_removed(); }
  bool is_stale() const { return !changes.empty() || interrupted || reads_stale_output; }
};

}  // namespace spritebake
