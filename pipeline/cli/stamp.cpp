#include "cli/stamp.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

// A depfile is written in the subset of make's syntax that Ninja, make and CMake all read the same way.
//
// One rule lists all the dependencies of the target. Each dependency also gets an empty rule, because otherwise make
// stops when that file is deleted.

/// Characters that a path in a depfile cannot contain. Ninja ends a name at any of the first nine.
/// Make reads the others as separators, assignments, patterns or wildcards.
constexpr std::string_view misread_characters = "\"&'*<>?^`\\|;:=%[";

std::string depfile_word(std::string_view path) {
  std::string word;
  for (const char c : path) {
    if (c == ' ' || c == '#') word += '\\';
    if (c == '$') word += '$';
    word += c;
  }
  return word;
}

/// Returns the first character of the path that Ninja, make or CMake would misread however it is escaped.
/// Returns "" if there is none.
std::string_view depfile_obstacle(std::string_view path) {
  path.remove_prefix(root_of(path).size());  // all three programs accept the colon of a drive letter
  const auto found = std::find_if(path.begin(), path.end(), [](char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7F || misread_characters.find(c) != std::string_view::npos;
  });
  if (found != path.end()) return {found, found + 1};
  // make takes "a(b)" for a member of an archive, and drops a space at the end of a line.
  return path.ends_with(')') || path.ends_with(' ') ? path.substr(path.size() - 1) : std::string_view();
}

/// Returns the text of a depfile. `depfile_obstacle` must find nothing in any of the paths.
std::string depfile_text(std::string_view target, const std::set<std::string>& dependencies) {
  std::string rule = depfile_word(target) + ":";
  std::string empty_rules;
  for (const std::string& path : dependencies) {
    const std::string word = depfile_word(path);
    rule.append(" \\\n  ").append(word);
    empty_rules.append(word).append(":\n");
  }
  return rule + "\n" + empty_rules;
}

/// Whether a file that starts with these bytes is empty or came from `depfile_text`.
bool is_our_depfile(std::string_view start) {
  // Our first line holds only the target, whereas a compiler's depfile has a dependency on its first line.
  return start.empty() || start.substr(0, start.find('\n')).ends_with(": \\");
}

/// A dependency that never exists makes its target always out of date.
constexpr const char* missing_dependency = "/nonexistent/spritebake-runs-every-time";

void check_stamp_options(Disk& disk, const StampOptions& options) {
  for (const std::string& path : {options.stamp, options.depfile}) {
    if (path.empty()) continue;
    const FileKind kind = disk.stat(path).kind;
    if (path.ends_with('/') || (kind != FileKind::absent && kind != FileKind::file)) {
      throw UsageError("--stamp and --depfile take the name of a regular file, not " + in_quotes(path));
    }
  }
  if (options.depfile.empty()) return;
  if (options.stamp.empty()) throw UsageError("--depfile needs a target", "name one with --stamp FILE");
  if (absolute_path(disk, options.stamp) == absolute_path(disk, options.depfile)) {
    throw UsageError("--stamp and --depfile name the same file", "give each its own");
  }
  if (const std::string_view obstacle = depfile_obstacle(options.stamp); !obstacle.empty()) {
    throw UsageError(fmt::format("a depfile cannot spell the {} in the name of the stamp", in_quotes(obstacle)),
                     "give --stamp a plainer name, or a relative one");
  }
  constexpr size_t longest_first_line = 16 << 10;
  if (disk.stat(options.depfile).exists() && !is_our_depfile(read_start(disk, options.depfile, longest_first_line))) {
    throw foreign_file(options.depfile);
  }
}

}  // namespace

Stamp::Stamp(const Project& project, StampOptions options) : project_(project), options_(std::move(options)) {
  check_stamp_options(project.disk, options_);
  if (options_.stamp.empty()) return;
  root_ = absolute_path(project_.disk, join_path(project.root, "."));
  dependencies_.insert(join_path(root_, rules_folder));
  if (const std::string file = join_path(root_, project_file); project.disk.stat(file).exists())
    dependencies_.insert(file);
  start_ns_ = dividing_date_ns();
}

void Stamp::add(const AtlasReport& report) {
  if (options_.stamp.empty() || report.failed) return;
  for (const Observation& seen : report.inputs()) add_input(seen);
  const std::string folder = absolute_path(project_.disk, project_.out_of(report.name));
  for (const Observation& seen : report.outputs) dependencies_.insert(join_path(folder, seen.source.path));
  for (const auto& [name, cause] : report.changes) {
    if (cause != FileChange::Cause::unwanted) written_.push_back(join_path(folder, name));
  }
}

void Stamp::add_input(const Observation& seen) {
  if (seen.type == Observation::Type::program) return;
  std::string path = absolute_path(project_.disk, join_path(root_, seen.source.path));
  Disk& disk = project_.disk;
  // A missing dependency would keep the stamp out of date for ever. Depend on its nearest existing parent folder
  // instead, whose date changes when the file appears.
  if (seen.type == Observation::Type::probe && !seen.stat.exists()) {
    while (!disk.stat_link(path).exists()) path = parent_of(path);
  }
  // List each broken link in the folder as a dependency, so that the bake runs on every build while the link is broken.
  // No folder that we depend on would change when the link's target comes back.
  if (seen.type == Observation::Type::listing && disk.stat(path).kind == FileKind::folder) {
    for (const auto& [name, kind] : disk.list(path)) {
      if (kind != FileKind::link || name.starts_with('.')) continue;
      if (const std::string link = join_path(path, name); !disk.stat(link).exists()) dependencies_.insert(link);
    }
  }
  dependencies_.insert(std::move(path));
}

void Stamp::write(Console& console) const {
  if (options_.stamp.empty()) return;
  for (const std::string& path : {options_.stamp, options_.depfile}) {
    if (path.empty()) continue;
    if (dependencies_.contains(absolute_path(project_.disk, path))) {
      throw Error({path}, "the bake reads or writes this file, so it cannot be the stamp or the depfile",
                  "name a file in the build folder");
    }
    make_folders(project_.disk, parent_of(path));
  }
  for (const std::string& path : written_) set_file_date(path, start_ns_);
  if (!options_.depfile.empty()) write_depfile(console);
  project_.disk.open(options_.stamp, OpenMode::update);
  set_file_date(options_.stamp, start_ns_);
}

void Stamp::write_depfile(Console& console) const {
  std::set<std::string> listed = dependencies_;
  const auto is_unspellable = [](const std::string& path) { return !depfile_obstacle(path).empty(); };
  if (const auto odd = std::find_if(listed.begin(), listed.end(), is_unspellable); odd != listed.end()) {
    console.report({{*odd},
                    Severity::note,
                    fmt::format("a depfile cannot spell the {} in this path, so every build will run the bake",
                                in_quotes(depfile_obstacle(*odd))),
                    "rename it to let the build skip the bake when nothing has changed"});
    std::erase_if(listed, is_unspellable);
    listed.insert(missing_dependency);
  }
  const std::string text = depfile_text(options_.stamp, listed);
  // Leave an unchanged depfile alone. Replacing it would change the date of its folder, which may be a dependency.
  Disk& disk = project_.disk;
  if (disk.stat(options_.depfile).size == text.size() && read_file(disk, options_.depfile, text.size()).bytes == text) {
    return;
  }
  replace_file(disk, options_.depfile, text);
}

}  // namespace spritebake
