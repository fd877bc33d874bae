// Where a project's folders are, and which atlases it has.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"
#include "platform/disk.hpp"
#include "sources/kind.hpp"
#include "sources/sources.hpp"

namespace spritebake {

constexpr const char* rules_folder = "rules";
constexpr const char* project_file = "spritebake.json";
constexpr const char* default_out_folder = "out";
constexpr const char* default_cache_folder = ".spritebake";
constexpr uint64_t default_memory = uint64_t{512} << 20;

struct Project {
  /// An empty `out_folder` or `cache_folder` means the one inside the project.
  Project(Disk& on_disk, Kinds known_kinds, std::string folder, const std::string& out_folder = {},
          const std::string& cache_folder = {});

  Disk& disk;
  Kinds kinds;
  std::string root;
  std::string out;
  std::string cache;
  /// The output folder that spritebake.json names, relative to the project's folder.
  /// `out` differs from it if the caller gave an output folder.
  std::string own_out = default_out_folder;
  bool was_given_out = false;
  /// The budget for pixels in memory, in bytes.
  uint64_t memory = default_memory;

  /// Reads spritebake.json, if there is one. Throws an Error at its first mistake.
  void read_settings();

  std::string out_of(const std::string& atlas) const { return join_path(out, atlas); }
  std::string cache_of(const std::string& atlas) const { return join_path(cache, atlas + ".cache"); }

  /// The names of all rules, sorted. A missing or empty rules/ is an Error.
  std::vector<std::string> rule_names() const;
  /// Like `rule_names`, but returns an empty list if there are no rules.
  std::vector<std::string> rule_names_if_any() const;
  /// The rules that a command was given, each once, or all if it was given none. An unknown name is an Error.
  std::vector<std::string> select(std::span<const std::string> names) const;
  bool has_rule(const std::string& atlas) const;
  /// A warning for each pin file whose rule is gone, as after a rule was renamed without it.
  std::vector<Diagnostic> locks_without_rules() const;
  /// The folders in `out`, sorted.
  std::vector<std::string> output_names() const;
  /// The names of all atlases that have an output folder or a cache, sorted.
  std::vector<std::string> baked_names() const;
  /// Whether the folder `name` in `out` is also the output folder of one of `rules`, through a link or
  /// a difference in letter case.
  bool is_second_name(const std::string& name, std::span<const std::string> rules) const;
};

/// Where one atlas's art is read, and where its files and its cache go.
struct AtlasSite {
  Disk& disk;
  std::string name;
  /// The folder that the rule's paths are relative to.
  std::string root;
  std::string folder;
  /// The cache folder, or empty if there is no cache.
  std::string cache;
  uint64_t memory = default_memory;
  /// Exactly one of these is set. `project` holds the rule's file.
  /// `given_rule` is a rule that has no file, such as the rule of `pack`.
  const Project* project = nullptr;
  const Rule* given_rule = nullptr;
};

/// The project must outlive the result. An empty name is for a command that only reads the project's art.
inline AtlasSite site_of(const Project& project, const std::string& name) {
  return {project.disk, name, project.root, project.out_of(name), project.cache_of(name), project.memory, &project};
}

SourcePath rule_path(const std::string& atlas);
SourcePath pin_file_path(const std::string& atlas);

}  // namespace spritebake
