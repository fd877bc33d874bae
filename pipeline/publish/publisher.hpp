// Swaps changed files into an atlas's folder so that, whenever the process or the power dies, a manifest that exists
// matches its files. The caller holds the folder's lock.
//
//   1. Write and sync a journal of every file that the folder may come to hold, staged or final.
//   2. Stage each changed file, make its folder, and sync them all. A failure up to here leaves the old output as it
//   was.
//      Hold every file that is about to go or move, since on Windows one that a game has open would stop the swap.
//   3. Remove the old manifest, swap the files, and rename the new manifest in, with a sync between each. Within the
//      swap, removals come first, since a new file or folder may need the name of an old one. The manifests of further
//      scales likewise go first and come last.
//   4. Remove the journal.
//
// The bake after a crash needs no cache to recover: it removes what the journal lists and it does not want.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "publish/comparison.hpp"

namespace spritebake {

class Publisher final : public Comparison {
 public:
  using Comparison::Comparison;
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  /// Without `commit`, removes what was staged.
  ~Publisher() override;

  void put(const std::string& name, std::string_view bytes, const FileFacts& facts) override;
  /// Returns what it changed. If nothing was expected, that is the removal of all that bakes wrote.
  std::vector<FileChange> commit();

 private:
  void begin_journal();
  void stage(const std::string& name, std::string_view bytes);
  void hold_files(const std::vector<FileChange>& changes);
  void remove_held(const std::string& name);
  void swap_in(const std::string& name);
  void remove_obsolete(const std::vector<FileChange>& changes);
  void swap_files(const std::vector<FileChange>& changes);
  void sync_staged();
  /// Those on the way to the staged files, but for any whose name an obsolete file still has.
  void make_subfolders();
  void sync_subfolders(const std::set<std::string>& names);
  /// Of the folders on the way to `names`, but not to `kept`.
  void remove_empty_folders(const std::set<std::string>& names, const std::set<std::string>& kept = {});
  /// A folder that stands where a file belongs, with the empty folders in it.
  void remove_empty_tree(const std::string& path);

  std::mutex staging_mutex_;
  bool journal_begun_ = false;
  bool journal_written_ = false;
  bool swapping_ = false;
  std::set<std::string> staged_;
  std::map<std::string, std::unique_ptr<FileHold>> holds_;
  /// While a foreign file may yet stop the bake, nothing is written, and changed files wait here.
  std::map<std::string, std::string> waiting_;
};

}  // namespace spritebake
