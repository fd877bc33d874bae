#include "bake/baker.hpp"

#include <algorithm>

#include "platform/system.hpp"
#include "publish/publisher.hpp"

namespace spritebake {

AtlasReport Baker::run(const std::string& name, Goal goal) const {
  const auto session = std::make_shared<Session>(project_, name, options_, goal);
  AtlasReport report = session->run(progress_, before_output_);
  if (options_.is_last) leave_to_exit(session);
  return report;
}

AtlasReport Baker::remove(const std::string& name, bool dry_run) const {
  AtlasReport report{.name = name, .orphaned = true};
  reporting(report, [&] {
    const std::string folder = project_.out_of(name);
    if (const auto lock = lock_output(project_, name, false, progress_)) {
      const bool is_known = project_.disk.stat(project_.cache_of(name)).exists() ||
                            project_.disk.stat(join_path(project_.root, rule_path(name).path)).exists();
      Claimant claimant{.owner = {Owner::Type::rule, name}, .takes_unowned = is_known};
      {
        Cache cache(project_.disk, project_.cache_of(name), Cache::Access::read, progress_);
        recall_files(cache, project_.disk, folder, claimant);
      }
      Publisher publisher(project_.disk, folder, claimant, {});
      report.changes = dry_run ? publisher.changes() : publisher.commit();
      if (!dry_run && (publisher.was_interrupted() || !report.changes.empty())) project_.disk.remove_folder(folder);
    }
    if (!dry_run) Cache::remove(project_.disk, project_.cache_of(name));
  });
  report.failed = !report.diagnostics.empty();
  return report;
}

std::vector<AtlasReport> Baker::remove_orphans(bool dry_run) const {
  const std::vector<std::string> rules = project_.rule_names();
  std::vector<AtlasReport> reports;
  for (const std::string& name : project_.baked_names()) {
    if (std::binary_search(rules.begin(), rules.end(), name) || project_.is_second_name(name, rules)) continue;
    AtlasReport report = remove(name, dry_run);
    if (report.failed || report.is_stale()) reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace spritebake
