#include "bake/baker.hpp"

#include <algorithm>

#include "platform/system.hpp"
#include "publish/provenance.hpp"
#include "publish/publisher.hpp"

namespace spritebake {
namespace {

/// Whether any folder that the cache recorded writing still holds an atlas.
bool records_an_atlas(const Project& project, const std::string& name, Progress& progress) {
  Cache cache(project.disk, project.cache_of(name), Cache::Access::read, progress);
  return std::ranges::any_of(recall_folders(cache), [&](const std::string& folder) {
    bool has_atlas = false;
    // A folder that can no longer be reached is no reason to fail this bake.
    Diagnostics().attempt([&] { has_atlas = project.disk.stat(join_path(folder, provenance_name)).exists(); });
    return has_atlas;
  });
}

}  // namespace

AtlasReport Baker::run(const std::string& name, Goal goal) const {
  const auto session = std::make_shared<Session>(project_, name, options_, goal);
  AtlasReport report = session->run(progress_, before_output_);
  if (options_.is_last) leave_to_exit(session);
  return report;
}

AtlasReport Baker::remove(const std::string& name, bool dry_run) const { return remove_atlas(name, dry_run, false); }

AtlasReport Baker::remove_atlas(const std::string& name, bool dry_run, bool spares_record) const {
  AtlasReport report{.name = name, .orphaned = true};
  reporting(report, [&] {
    const std::string folder = project_.out_of(name);
    const bool has_rule = project_.has_rule(name);
    if (!has_rule && !project_.disk.stat(project_.cache_of(name)).exists()) return;
    if (const auto lock = lock_output(site_of(project_, name), false, progress_)) {
      Claimant claimant{.owner = {Owner::Type::rule, name}};
      {
        Cache cache(project_.disk, project_.cache_of(name), Cache::Access::read, progress_);
        recall_files(cache, project_, folder, claimant);
        // The cache must outlast a failure to read it, or nothing would ever remove the atlas.
        if (const auto& failure = cache.failure(); failure && !has_rule)
          throw Error(failure->position, failure->message, failure->note);
      }
      if (has_rule || holds_remembered_atlas(project_.disk, folder, claimant)) {
        Publisher publisher(project_.disk, folder, claimant, {});
        report.changes = dry_run ? publisher.changes() : publisher.commit();
        if (!dry_run && (publisher.was_interrupted() || !report.changes.empty())) project_.disk.remove_folder(folder);
      }
    }
    if (dry_run || (spares_record && records_an_atlas(project_, name, progress_))) return;
    Cache::remove(project_.disk, project_.cache_of(name));
  });
  report.failed = !report.diagnostics.empty();
  return report;
}

std::vector<AtlasReport> Baker::remove_orphans(bool dry_run) const {
  const std::vector<std::string> rules = project_.rule_names();
  std::vector<AtlasReport> reports;
  for (const std::string& name : project_.baked_names()) {
    if (std::binary_search(rules.begin(), rules.end(), name) || project_.is_second_name(name, rules)) continue;
    AtlasReport report = remove_atlas(name, dry_run, true);
    if (report.failed || report.is_stale()) reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace spritebake
