// Reads a project's sources and notes every file read, every folder listed and every path looked for.
//
// Safe from any thread. Errors name paths as the rule gave them.
#pragma once

#include <array>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/hash.hpp"
#include "project/project.hpp"

namespace spritebake {

struct Observation {
  enum class Type : uint8_t {
    file,     ///< was read: `digest` is of its bytes
    listing,  ///< was listed: `digest` is of its entries' names and kinds
    probe,    ///< was looked for: only `stat.kind` matters
  };

  Type type = Type::file;
  /// For an output, the path is from the atlas's folder and there is no label.
  SourcePath source;
  FileStat stat;
  /// Whether equal stat data proves equal bytes.
  bool settled = false;
  Digest digest;
  /// What provenance.json gives for a file: the digest of its parsed value if it is JSON, else of its bytes.
  Digest value;
};

/// Reads a file, and notes what a later bake needs to tell whether it changed. Returns its bytes.
std::string observe_file(Disk& disk, const std::string& path, uint64_t limit, Observation& seen);

/// Whether the file has the bytes that `seen` noted, going by its stat data where that is proof. Else it is read, and
/// `seen` is brought up to date if the bytes are the same.
bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen);

/// Null if there is none. `observations` is sorted by path, then type.
const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type = Observation::Type::file);

/// A source no longer is what this bake first saw, so the atlas must start again. Not an Error: no kind may swallow it.
struct SourceChanged : std::exception {
  explicit SourceChanged(std::string changed) : path(std::move(changed)) {}
  std::string path;
};

/// What a reader must know of the project's atlases, whose output may be among the sources.
struct ReaderOptions {
  /// The atlas that is being read, whose own output is never a source. Empty if it has no folder in `out`.
  std::string atlas;
  /// Called with the name of another atlas before its output is read. It may throw.
  std::function<void(const std::string&)> before_output_of;
};

class TrackedReader {
 public:
  TrackedReader(const Project& project, ReaderOptions options);

  /// Spares it from reading files whose digests are known. `checked` is sorted and outlives this reader, and all of it
  /// but the entries numbered in `changed` has just been found to hold.
  void rely_on(std::span<const Observation> checked, std::span<const size_t> changed);
  /// The same, but all of `checked` counts as noted, in place of what has been noted so far.
  void resume_from(std::span<const Observation> checked);
  /// Lets a file of `resume_from` be read with other bytes.
  void forget(size_t index) { reliance_[index] = Reliance::none; }

  /// For a path that a rule names or a link leads to, before it is used: finds out whether it is an atlas's output.
  void enter(const SourcePath& path);
  /// The other atlases whose output was entered, sorted.
  std::vector<std::string> atlases_read() const;

  FileStat probe(const SourcePath& path);
  /// Sorted, with links followed, and without hidden names or the output and cache folders.
  std::vector<FolderEntry> list(const SourcePath& folder);

  struct Content {
    Digest digest;
    std::string bytes;
  };
  /// The digest is that of these very bytes.
  Content read(const SourcePath& file, uint64_t limit);
  /// The file's digest, if it is among those to rely on.
  std::optional<Digest> known_digest(const SourcePath& file);
  /// Replaces the digest that provenance.json gives for a file that was read.
  void set_value(const SourcePath& file, const Digest& value);
  /// That digest, of a file that was read and not only relied on.
  Digest value_of(const std::string& path) const;
  /// Notes an input that is in no file, such as the rule of `pack`, for provenance.json.
  void note_given(const SourcePath& name, const Digest& value) { note({.source = name, .value = value}); }

  /// Whether what another run observed still holds. Brings its stat data up to date if so, and notes nothing.
  bool still_holds(Observation& seen) const;

  /// Sorted by path, then type. The pointers last until `resume_from`.
  std::vector<const Observation*> noted() const;
  /// A copy of those.
  std::vector<Observation> observations() const;

 private:
  enum class Reliance : uint8_t { none, offered, noted };

  /// Its index in `checked_`, if it is to be relied on. The caller holds the lock.
  std::optional<size_t> find_checked(const Digest& path) const;
  std::string on_disk(const SourcePath& path) const { return join_path(project_.root, path.path); }
  /// Adds the names of the entries that are links to `links`.
  std::vector<FolderEntry> entries_of(const SourcePath& folder, std::vector<std::string>& links) const;
  bool is_excluded(const FileStat& folder) const;
  void note(Observation seen);

  const Project& project_;
  std::span<const Observation> checked_;
  /// For each of `checked_`, and the index of each of its files by the digest of its path.
  std::vector<Reliance> reliance_;
  FirstIndices checked_files_;
  ReaderOptions options_;
  std::vector<FileStat> excluded_;
  mutable std::mutex mutex_;
  /// Each rule's name, by the real path of its folder in `out`. Filled at first need.
  std::map<std::string, std::string> outputs_;
  std::set<std::string> atlases_read_;
  /// For each type of observation, by path.
  std::array<std::unordered_map<std::string, Observation>, 3> seen_;
  /// What `noted` last gave, or empty if more has been noted since.
  mutable std::vector<const Observation*> sorted_;
};

}  // namespace spritebake
