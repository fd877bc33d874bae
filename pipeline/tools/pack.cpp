#include "start/pack.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "engine/fresh.hpp"
#include "engine/publisher.hpp"
#include "start/one_file_disk.hpp"

namespace spritebake {
namespace {

bool has_failure(std::span<const Diagnostic> diagnostics, bool strict) {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [&](const Diagnostic& one) {
    return one.severity == Severity::error || (strict && one.severity == Severity::warning);
  });
}

}  // namespace

std::vector<Diagnostic> check_loose_rule(Disk& disk, Kinds kinds, const LooseRule& rule, Progress& progress) {
  OneFileDisk with_rule(disk, rule_path(rule.name).path, rule.text);
  const Project project(with_rule, kinds, std::string(OneFileDisk::root));
  return with_fresh_workspace(project, rule.name, progress,
                              [&](Workspace& work) { read_rule(rule.name, kinds, work.sources); });
}

AtlasReport bake_loose_rule(Disk& disk, Kinds kinds, const LooseRule& rule, const std::string& folder, bool strict,
                            Progress& progress) {
  OneFileDisk with_rule(disk, rule_path(rule.name).path, rule.text);
  // As the project's output, the folder is not read even if it lies among the art.
  Project project(with_rule, kinds, std::string(OneFileDisk::root), folder);
  project.memory = rule.memory;
  project.has_atlas_folders = false;
  const bool is_new = !disk.stat(folder).exists();
  const auto lock = make_and_lock(disk, folder, [&] { progress.waiting_for(folder); });

  AtlasReport report{rule.name};
  const auto publish = [&](const AtlasPlan& plan, Workspace& work) {
    if (has_failure(work.diagnostics.sorted(), strict)) return;
    const Digest art = hash_bytes(rule.source + "\n" + name_of_folder(rule.source));
    const Claimant claimant{.owner = {Owner::Type::pack, to_hex(art)},
                            .inputs = [&] { return work.reader.observations(); }};
    Publisher publisher(disk, folder, claimant, {});
    report.summary = write_atlas(plan, claimant.owner, publisher, work).summary;
    report.changes = publisher.commit();
    report.counters = work.counters;
    report.counters.files_decoded = work.images.files_decoded();
  };
  report.diagnostics = with_fresh_plan(project, rule.name, Lock::ignore, progress, publish);
  report.failed = has_failure(report.diagnostics, strict);
  if (report.failed && is_new) disk.remove_folder(folder);
  return report;
}

std::string name_of_folder(const std::string& folder) {
  const std::string name = (std::filesystem::absolute(folder) / "").lexically_normal().parent_path().filename();
  const size_t visible = name.find_first_not_of('.');
  return visible == std::string::npos ? "sprites" : name.substr(visible);
}

}  // namespace spritebake
