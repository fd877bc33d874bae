// Reads a project's sources and notes every file read, every folder listed and every path looked for.
//
// Safe from any thread. Errors name paths as the rule gave them.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "base/hash.hpp"
#include "project/project.hpp"

namespace spritebake {

struct Observation {
  enum class Type : uint8_t {
    file,     ///< was read: `digest` is of its bytes
    listing,  ///< was listed: `digest` is of its entries' names and kinds
    probe,    ///< was looked for: only `stat.kind` matters
    program,  ///< was asked for its version, which is its label
  };

  Type type = Type::file;
  /// For an output, the path is from the atlas's folder and there is no label.
  SourcePath source;
  FileStat stat;
  /// Whether unchanged stat data is enough to prove that the bytes are unchanged.
  bool settled = false;
  Digest digest;
  /// The digest that provenance.json lists for a file.
  /// It covers the parsed value of a JSON file, and the bytes of any other file.
  Digest value;
};

/// Whether the file still has the bytes that `seen` recorded. The stat data decides if it can be trusted.
/// Otherwise the file is read, and `seen` is refreshed if the bytes are the same.
bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen);

/// Returns the first observation with this path and type, or null.
/// `observations` must be sorted by path, then type, then label.
const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type = Observation::Type::file);

/// Thrown when a source changes during a bake, so that the atlas starts again.
/// It is not an Error, because no kind may catch it.
struct SourceChanged : std::exception {
  explicit SourceChanged(std::string changed) : path(std::move(changed)) {}
  std::string path;
};

/// Called with the name of another atlas before its output is read. It may throw.
using BeforeOutput = std::function<void(const std::string& atlas)>;

/// The inputs that one part of a bake used, as the numbers that the reader gave to its observations.
using InputList = std::vector<uint32_t>;

/// A folder's entries as `TrackedReader::list` gives them, and the names of those that are links.
struct Listing {
  std::vector<FolderEntry> entries;
  std::vector<std::string> links;
};

/// What a check of the last bake's inputs found.
struct InputChanges {
  /// The indices of the inputs that have changed.
  std::vector<size_t> changed;
  /// The folders that the check listed, by their index among the inputs. The bake need not list them again.
  std::map<size_t, Listing> listings;
};

class TrackedReader {
 public:
  /// The site must outlive this object.
  explicit TrackedReader(const AtlasSite& site, BeforeOutput before_output = {});

  /// Takes over the last bake's inputs, which keep their numbers.
  /// All except the changed ones are assumed to be unchanged.
  void start_from(std::vector<Observation> earlier, InputChanges changes);
  /// Whether none of these earlier inputs has changed.
  bool all_hold(const InputList& inputs) const;

  /// Call this before using a path that a rule names or that a link leads to. If the path is in another atlas's output,
  /// this records that atlas and calls `before_output`. Throws an Error if the path is in this atlas's own output.
  void enter(const SourcePath& path);
  /// The sorted names of the other atlases whose output was passed to `enter`.
  std::vector<std::string> atlases_read() const;
  /// A digest of which folders hold which atlases' output. This is the state that `enter` depends on.
  Digest surroundings();
  /// Whether a changed input may now lie in an atlas's output, as it does when a link is pointed there.
  bool may_have_moved_into_output();

  // Each of these adds its observation to `asked`, which several threads may share.

  FileStat probe(const SourcePath& path, InputList& asked);
  /// Sorted, with links followed, and without hidden names or the output and cache folders.
  std::vector<FolderEntry> list(const SourcePath& folder, InputList& asked);
  /// The program of that name on the PATH.
  Program program(const std::string& name, InputList& asked);
  std::string on_disk(const SourcePath& path) const { return join_path(site_.root, path.path); }
  /// Returns the file's size as a hint, and records no observation. Returns 0 if the file cannot be examined.
  uint64_t size_of(const SourcePath& file) const;

  struct Content {
    /// The digest of `bytes`.
    Digest digest;
    std::string bytes;
    uint32_t number = 0;
  };
  Content read(const SourcePath& file, uint64_t limit, InputList& asked);
  /// Returns the digest of a file that is an unchanged input of the last bake.
  /// For any other file, this returns nothing and leaves `asked` as it is.
  std::optional<Digest> known_digest(const SourcePath& file, InputList& asked);
  /// Notes an input that is in no file, such as the rule of `pack`, for provenance.json.
  void note_given(const SourcePath& name, const Digest& value, InputList& asked);

  /// Replaces the digest that provenance.json gives for a file that was read.
  void set_value(uint32_t number, const Digest& value);
  /// Reads a file again, and throws SourceChanged if it no longer has this digest.
  std::string read_again(const SourcePath& file, uint64_t limit, const Digest& digest) const;
  const Observation& at(uint32_t number) const;
  /// Whether an observation from another run is known to be still true. If so, its stat data is refreshed.
  /// No new observation is recorded. If it is of a folder, `listing` receives the folder's present entries.
  bool still_holds(Observation& seen, std::optional<Listing>& listing) const;
  /// A faster test for many observations. Sets `proven` for each file whose stat data alone shows that it is unchanged.
  void prove_by_stat(std::span<const Observation> all, std::span<uint8_t> proven) const;

  /// Reduces `inputs` to exactly the observations that these lists refer to, and renumbers the lists to match. Returns
  /// whether the paths are the same as in the last bake. Throws SourceChanged if two observations of one path disagree.
  /// No other method may run at the same time.
  bool settle(std::span<InputList* const> lists);
  /// Sorted by path, then type, then label.
  const std::vector<Observation>& inputs() const { return known_; }
  std::vector<Observation> take_inputs() { return std::move(known_); }
  /// Returns the unchanged earlier inputs and all new observations, sorted like `inputs`.
  /// This is for a bake that stopped before `settle`.
  std::vector<Observation> seen_so_far() const;

 private:
  Listing read_listing(const SourcePath& folder) const;
  /// Returns the listing that the check made of this folder, and otherwise reads the folder.
  Listing take_listing(const SourcePath& folder);
  bool is_excluded(const FileStat& folder) const;
  /// Returns `outputs_`, and fills it on first use. The caller holds the lock.
  const std::map<std::string, std::string>& outputs();
  /// The atlas in whose output the path lies, or "". The caller holds the lock.
  std::string atlas_around(const SourcePath& path);
  /// Returns the number of the earlier input that has the same path, type and label as `seen`.
  std::optional<uint32_t> find_known(const Observation& seen) const;
  uint32_t note(Observation seen, InputList& asked);

  const AtlasSite& site_;
  BeforeOutput before_output_;
  std::vector<FileStat> excluded_;
  /// The earlier inputs, sorted.
  /// An observation's number is its index here, and the numbers of `fresh_` continue after these.
  std::vector<Observation> known_;
  std::vector<uint8_t> has_changed_;
  mutable std::mutex mutex_;
  std::deque<Observation> fresh_;
  std::map<size_t, Listing> checked_listings_;
  /// Maps the real path of each output folder to its rule's name. Filled on first use.
  std::map<std::string, std::string> outputs_;
  std::set<std::string> atlases_read_;
  /// The version of each program that was asked for, keyed by the program's name.
  std::map<std::string, std::string> versions_;
};

}  // namespace spritebake
