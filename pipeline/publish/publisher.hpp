// Swaps changed files into an atlas's folder so that, whenever the process or the power dies, a manifest that exists
// matches its files. The caller holds the folder's lock.
//
//   1. Write and sync a journal of every file that the folder may come to hold, staged or final.
//   2. Stage each changed file, make its folder, and sync them all. A failure up to here leaves the old output intact.
//      Hold every file that is about to be removed or renamed. On Windows, a file that a game has open would otherwise
//      stop the swap.
//   3. Remove the old manifest, swap the files, and rename the new manifest in, with a sync between each. Within the
//      swap, removals come first, since a new file or folder may need the name of an old one. The manifests of further
//      scales are likewise removed first and renamed in last.
//   4. Remove the journal.
//
// The bake after a crash needs no cache to recover: it removes the unwanted files that the journal lists.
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
  /// Removes the staged files if `commit` has not completed.
  ~Publisher() override;

  void put(const std::string& name, std::string_view bytes, const FileFacts& facts) override;
  /// Publishes the files and returns the changes.
  /// If `expect` was given no files, this removes everything that earlier bakes wrote.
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
  /// Creates the folders that the staged files need, except any whose name is still taken by an obsolete file.
  void make_subfolders();
  void sync_subfolders(const std::set<std::string>& names);
  /// Removes the empty folders among the parents of `names`, except for the parents of `kept`.
  void remove_empty_folders(const std::set<std::string>& names, const std::set<std::string>& kept = {});
  /// Removes a folder that is in the way of a file, together with the empty folders inside it.
  void remove_empty_tree(const std::string& path);

  std::mutex staging_mutex_;
  bool journal_begun_ = false;
  bool journal_written_ = false;
  bool swapping_ = false;
  std::set<std::string> staged_;
  std::map<std::string, std::unique_ptr<FileHold>> holds_;
  /// Changed files wait here, and nothing is written, for as long as a foreign file might still stop the bake.
  std::map<std::string, std::string> waiting_;
};

}  // namespace spritebake
