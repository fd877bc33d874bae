#include "engine/baker.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/process.hpp"
#include "engine/explain.hpp"
#include "engine/pipeline.hpp"
#include "engine/publisher.hpp"
#include "engine/up_to_date.hpp"

namespace spritebake {
namespace {

/// How often an atlas starts again because a source was saved while it was being baked.
constexpr int most_attempts = 10;

bool fails(std::span<const Diagnostic> diagnostics, bool strict) {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::error || (strict && diagnostic.severity == Severity::warning);
  });
}

/// Runs `work`, and turns what it throws into the report's last diagnostic.
template <class Work>
void reporting(AtlasReport& report, Work work) {
  try {
    work();
  } catch (const Error& error) {
    report.diagnostics.push_back(error.diagnostic());
  } catch (const std::bad_alloc&) {
    report.diagnostics.push_back(
        {{rule_path(report.name).path}, Severity::error, "out of memory", "lower --memory or -j"});
  }
}

}  // namespace

std::unique_ptr<FolderLock> Baker::lock_output(const std::string& name, bool make) const {
  const std::string folder = project_.out_of(name);
  if (!make && !project_.disk.stat(folder).exists()) return nullptr;
  return make_and_lock(project_.disk, folder, [&] { progress_.waiting_for(folder); });
}

AtlasReport Baker::run(const std::string& name, Goal goal) const {
  AtlasReport report{name};
  progress_.begin_atlas(name);
  reporting(report, [&] {
    // Always the output's lock and then the cache's, so that no two processes can each wait for the other.
    const auto lock = goal == Goal::check ? nullptr : lock_output(name, goal == Goal::publish);
    Cache cache(project_.disk, project_.cache_of(name),
                goal == Goal::publish ? Cache::Access::write : Cache::Access::read, progress_);
    reporting(report, [&] { update(report, goal, cache); });
    cache.shrink_to(options_.cache_size);
    report.counters.cache_damaged = cache.damaged_entries();
    if (const std::optional<Diagnostic>& failure = cache.failure()) {
      report.diagnostics.push_back(
          {failure->position, Severity::note, "working without the cache: " + failure->message});
    }
    if (goal == Goal::publish && fails(report.diagnostics, options_.strict)) {
      project_.disk.remove_folder(project_.out_of(name));  // if it is empty, having been made only for its lock
    }
  });
  report.failed = fails(report.diagnostics, options_.strict);
  return report;
}

bool Baker::reads_ready_outputs(const BakeRecord& record) const {
  // An Error is left for the full bake, which reports it at the rule's line.
  return !before_output_ || Diagnostics().attempt([&] {
    for (const std::string& atlas : record.atlases_read) before_output_(atlas);
  });
}

void Baker::update(AtlasReport& report, Goal goal, Cache& cache) const {
  std::optional<BakeRecord> earlier = load_record(cache);
  if (goal != Goal::check && earlier && is_up_to_date(project_, report.name, *earlier, cache) &&
      reads_ready_outputs(*earlier)) {
    report.atlases_read = earlier->atlases_read;
    report.summary = earlier->summary;
    report.diagnostics = earlier->warnings;
    report.inputs = std::move(earlier->inputs);
    report.outputs = std::move(earlier->outputs);
    return;
  }
  cache.load_facts();
  for (int count = 1;; ++count) {
    try {
      return attempt(report, goal, cache, earlier, count == 1);
    } catch (const SourceChanged& change) {
      if (count < most_attempts) continue;
      throw Error({change.path}, "this keeps changing while it is being baked", "bake again when it has been saved");
    }
  }
}

void Baker::attempt(AtlasReport& report, Goal goal, Cache& cache, const std::optional<BakeRecord>& earlier,
                    bool trust_stat_data) const {
  const BakeRecord none;
  const BakeRecord& trusted = earlier && trust_stat_data ? *earlier : none;
  const auto workspace = std::make_shared<Workspace>(project_, cache, trusted.inputs, progress_,
                                                     ReaderOptions{report.name, before_output_});
  Workspace& work = *workspace;
  const auto found = [&] {
    std::vector<Diagnostic> all = work.diagnostics.sorted();
    if (goal != Goal::check) std::erase_if(all, [](const Diagnostic& one) { return is_advice(one.severity); });
    for (Diagnostic& one : all) {
      if (one.severity == Severity::lint) one.severity = Severity::warning;
    }
    return all;
  };
  work.diagnostics.attempt([&] {
    std::optional<AtlasPlan> planned = plan_atlas(report.name, work);
    if (!planned) return;
    const auto plan = std::make_shared<const AtlasPlan>(std::move(*planned));
    if (options_.is_last) leave_to_exit(plan);
    report.summary = summarise(*plan);
    if (goal == Goal::check || fails(found(), options_.strict)) return;

    const std::string folder = project_.out_of(report.name);
    const std::span<const Observation> outputs = (earlier ? *earlier : none).outputs;
    const Claimant claimant{.owner = {Owner::Type::rule, report.name},
                            .inputs = [&] { return work.reader.observations(); },
                            .remembered = remembered_files(cache, project_.disk, folder)};
    if (goal == Goal::publish) {
      Publisher publisher(project_.disk, folder, claimant, outputs);
      WrittenAtlas written = write_atlas(*plan, claimant.owner, publisher, work);
      report.summary = written.summary;
      report.changes = publisher.commit();
      BakeRecord record{std::move(written.inputs), publisher.observations(), found(), report.summary,
                        work.reader.atlases_read()};
      remember_files(cache, project_.disk, folder, record.outputs);
      save_record(cache, record);
      report.inputs = std::move(record.inputs);
      report.outputs = std::move(record.outputs);
    } else {
      Comparison comparison(project_.disk, folder, claimant, outputs);
      report.summary = write_atlas(*plan, claimant.owner, comparison, work).summary;
      report.changes = comparison.changes();
      report.interrupted = comparison.was_interrupted();
    }
    if (options_.explain) report.reasons = explain(earlier, work, report.changes);
  });
  if (report.outputs.empty()) report.inputs = work.reader.observations();
  report.atlases_read = work.reader.atlases_read();
  work.ledger.close();
  report.diagnostics = found();
  report.counters = work.counters;
  report.counters.files_decoded = work.images.files_decoded();
  report.counters.jobs_run = work.supply.jobs_run();
  if (options_.is_last) leave_to_exit(workspace);
}

AtlasReport Baker::remove(const std::string& name, bool dry_run) const {
  AtlasReport report{.name = name, .orphaned = true};
  reporting(report, [&] {
    const std::string folder = project_.out_of(name);
    if (const auto lock = lock_output(name, false)) {
      const bool is_known = project_.disk.stat(project_.cache_of(name)).exists() ||
                            project_.disk.stat(join_path(project_.root, rule_path(name).path)).exists();
      Claimant claimant{.owner = {Owner::Type::rule, name}, .takes_unowned = is_known};
      {
        Cache cache(project_.disk, project_.cache_of(name), Cache::Access::read, progress_);
        claimant.remembered = remembered_files(cache, project_.disk, folder);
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
