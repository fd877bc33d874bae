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

/// Null if there is none. `observations` is sorted by path, then type, then label.
const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type = Observation::Type::file);

/// A source no longer is what this bake first saw, so the atlas must start again. Not an Error: no kind may swallow it.
struct SourceChanged : std::exception {
  explicit SourceChanged(std::string changed) : path(std::move(changed)) {}
  std::string path;
};

/// Called with the name of another atlas before its output is read. It may throw.
using BeforeOutput = std::function<void(const std::string& atlas)>;

/// What one part of a bake asked about, by the numbers that the reader gave to its observations.
using InputList = std::vector<uint32_t>;

class TrackedReader {
 public:
  /// The site outlives it.
  explicit TrackedReader(const AtlasSite& site, BeforeOutput before_output = {});

  /// Takes over the last bake's inputs, which keep their numbers. All but the `changed` ones are taken to hold.
  void start_from(std::vector<Observation> earlier, std::span<const size_t> changed);
  /// Whether none of these earlier inputs has changed.
  bool all_hold(const InputList& inputs) const;

  /// For a path that a rule names or a link leads to, before it is used: finds out whether it is an atlas's output.
  void enter(const SourcePath& path);
  /// The other atlases whose output was entered, sorted.
  std::vector<std::string> atlases_read() const;
  /// A digest of all that `enter` goes by: which folders are atlases' output.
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
  /// A hint, which is not noted. It is 0 if the file cannot be looked at.
  uint64_t size_of(const SourcePath& file) const;

  struct Content {
    /// Of these very bytes.
    Digest digest;
    std::string bytes;
    uint32_t number = 0;
  };
  Content read(const SourcePath& file, uint64_t limit, InputList& asked);
  /// The digest of a file that is among the earlier inputs and holds. Otherwise it adds nothing.
  std::optional<Digest> known_digest(const SourcePath& file, InputList& asked);
  /// Notes an input that is in no file, such as the rule of `pack`, for provenance.json.
  void note_given(const SourcePath& name, const Digest& value, InputList& asked);

  /// Replaces the digest that provenance.json gives for a file that was read.
  void set_value(uint32_t number, const Digest& value);
  /// The bytes of a file that had this digest. Throws SourceChanged if it has no more.
  std::string read_again(const SourcePath& file, uint64_t limit, const Digest& digest) const;
  const Observation& at(uint32_t number) const;
  /// Whether what another run observed still holds. Brings its stat data up to date if so, and notes nothing.
  bool still_holds(Observation& seen) const;
  /// A quicker test for many: sets `proven` for each file whose stat data alone shows that it holds.
  void prove_by_stat(std::span<const Observation> all, std::span<uint8_t> proven) const;

  /// Makes `inputs` exactly what these lists name, and renumbers them to match. Returns whether the paths are those of
  /// the earlier inputs. Throws SourceChanged if two observations of one path disagree. Nothing else may run meanwhile.
  bool settle(std::span<InputList* const> lists);
  /// Sorted by path, then type, then label.
  const std::vector<Observation>& inputs() const { return known_; }
  std::vector<Observation> take_inputs() { return std::move(known_); }
  /// For a bake that stopped short of `settle`: all that holds or has been noted, in that order too.
  std::vector<Observation> seen_so_far() const;

 private:
  /// Adds the names of the entries that are links to `links`.
  std::vector<FolderEntry> entries_of(const SourcePath& folder, std::vector<std::string>& links) const;
  bool is_excluded(const FileStat& folder) const;
  /// The caller holds the lock.
  const std::map<std::string, std::string>& outputs();
  /// The atlas in whose output the path lies, or "". The caller holds the lock.
  std::string atlas_around(const SourcePath& path);
  /// The number of the earlier input that has this one's path, type and label.
  std::optional<uint32_t> find_known(const Observation& seen) const;
  uint32_t note(Observation seen, InputList& asked);

  const AtlasSite& site_;
  BeforeOutput before_output_;
  std::vector<FileStat> excluded_;
  /// Sorted. Their numbers are their indices, and those of `fresh_` follow.
  std::vector<Observation> known_;
  std::vector<uint8_t> has_changed_;
  mutable std::mutex mutex_;
  std::deque<Observation> fresh_;
  /// Each rule's name, by the real path of its folder in `out`. Filled at first need.
  std::map<std::string, std::string> outputs_;
  std::set<std::string> atlases_read_;
  /// By the name of each program that was asked for.
  std::map<std::string, std::string> versions_;
};

}  // namespace spritebake
