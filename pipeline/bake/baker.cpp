#include "bake/baker.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <variant>

#include "bake/pipeline.hpp"
#include "bake/workspace.hpp"
#include "base/parallel.hpp"
#include "cache/cache.hpp"
#include "cache/record.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "project/tracked_reader.hpp"
#include "publish/ownership.hpp"
#include "publish/publisher.hpp"

namespace spritebake {
namespace {

// The fast path of a bake with nothing to do.

/// Whether every input and output of the atlas is as `record` says. Files that had to be hashed to find that out are
/// saved to the cache with their new stat data, so that the next bake need not hash them again.
bool is_up_to_date(const Project& project, const std::string& name, BakeRecord& record, Cache& cache) {
  const std::string folder = project.out_of(name);
  if (has_journal(project.disk, folder)) return false;
  // Where case is ignored, a rule that was renamed from UI to ui finds the old one's record, and its files name that.
  if (find_observation(record.inputs, rule_path(name).path) == nullptr) return false;
  const TrackedReader reader(project, {}, {name});
  std::atomic<bool> holds = true;
  std::atomic<bool> worth_saving = false;
  const size_t outputs = record.outputs.size();
  parallel_for(outputs + record.inputs.size(), [&](size_t i) {
    if (!holds) return;
    Observation& seen = i < outputs ? record.outputs[i] : record.inputs[i - outputs];
    const FileStat trusted = seen.settled ? seen.stat : FileStat{};
    try {
      if (!(i < outputs ? file_is_unchanged(project.disk, join_path(folder, seen.source.path), seen)
                        : reader.still_holds(seen))) {
        holds = false;
      }
    } catch (const Error&) {
      holds = false;  // The full bake meets the same fault, and reports it with its context.
    }
    if (seen.settled && seen.stat != trusted) worth_saving = true;
  });
  if (holds && worth_saving) save_record(cache, record);
  return holds;
}

// Says why a bake remade what it did.

using Paths = std::set<std::string>;

/// Returns the files that are new or have another value.
Paths explain_inputs(std::span<const Observation> before, std::span<const Observation> now,
                     std::vector<std::string>& lines) {
  Paths changed;
  for (const Observation& input : now) {
    if (input.type != Observation::Type::file) continue;
    const Observation* old = find_observation(before, input.source.path);
    if (old != nullptr && old->value == input.value) continue;
    changed.insert(input.source.path);
    lines.push_back(fmt::format("{} {}", input.source.path, old == nullptr ? "is new" : "changed"));
  }
  for (const Observation& old : before) {
    if (old.type != Observation::Type::file || find_observation(now, old.source.path) != nullptr) continue;
    lines.push_back(old.source.path + " is gone or no longer read");
  }
  return changed;
}

std::string why_remade(const Node& recipe, const Paths& changed, ImageLibrary& images) {
  Paths read;
  for (const node::Cell* cell : cells_of(recipe)) {
    if (changed.contains(images.path_of(*cell).path)) read.insert(images.path_of(*cell).path);
  }
  if (read.empty()) return "its recipe is not on record";
  return "it reads " + join(std::vector(read.begin(), read.end()), ", ");
}

const char* why_written(FileChange::Cause cause) {
  switch (cause) {
    case FileChange::Cause::added: return "write {}: it is new";
    case FileChange::Cause::missing: return "write {}: it is missing";
    case FileChange::Cause::altered: return "write {}: it was altered after the last bake";
    case FileChange::Cause::outdated: return "write {}: its content changes";
    case FileChange::Cause::unwanted: break;
  }
  return "remove {}: it is no longer part of the atlas";
}

/// One line for each input that changed since `earlier`, each sprite and page that was not on record, and each file
/// that is written or removed.
std::vector<std::string> explain(const std::optional<BakeRecord>& earlier, Workspace& work,
                                 std::span<const FileChange> changes) {
  std::vector<std::string> lines;
  if (earlier) {
    const Paths changed = explain_inputs(earlier->inputs, work.reader.observations(), lines);
    for (const NamedRecipe* sprite : work.remade_sprites) {
      const Node& recipe = *sprite->recipe;
      const std::string size =
          std::holds_alternative<node::Scale>(recipe.operation) ? " at " + to_string(recipe.size) : "";
      lines.push_back(fmt::format("render {}{}: {}", sprite->name, size, why_remade(recipe, changed, work.images)));
    }
  } else {
    lines.push_back(fmt::format("render {}: the cache has no record of a finished bake",
                                count_of(work.remade_sprites.size(), "sprite")));
  }
  for (const std::string& page : work.remade_pages) {
    lines.push_back(fmt::format("encode {}: no page with these sprites in these places is on record", page));
  }
  for (const FileChange& change : changes)
    lines.push_back(fmt::format(fmt::runtime(why_written(change.cause)), change.name));
  return lines;
}

/// On a disk that ignores case, a rule that was renamed from UI to ui finds its old folder. That gets the new spelling,
/// which matters once it is copied to another system.
void respell_folder(const Project& project, const std::string& name) {
  const std::vector<std::string> folders = project.output_names();
  if (std::ranges::binary_search(folders, name)) return;
  for (const std::string& folder : folders) {
    if (fold_case(folder) != fold_case(name)) continue;
    Diagnostics().attempt([&] { project.disk.rename(project.out_of(folder), project.out_of(name)); });
  }
}

/// Notes the names among an atlas's sources and loose images that would break a checkout on another system.
void note_unportable_names(const AtlasPlan& plan, Workspace& work) {
  std::map<std::string, std::string> by_folded_path;
  const auto check = [&](const std::string& whole) {
    for (std::string path = whole; !file_name(path).empty() && file_name(path) != "." && file_name(path) != "..";
         path = parent_of(path)) {
      const auto [first, is_new] = by_folded_path.emplace(fold_case(path), path);
      if (!is_new && first->second == path) return;
      const auto note = [&](std::string message) {
        work.diagnostics.add({{path}, Severity::advice, std::move(message), "rename it"});
      };
      if (!is_new) note(fmt::format("on Windows and macOS this is the same name as {}", in_quotes(first->second)));
      if (const std::string_view fault = windows_name_fault(file_name(path)); !fault.empty())
        note(fmt::format("Windows cannot check this out, since its name {}", fault));
      if (parent_of(path) == path) return;
    }
  };
  for (const std::string& rule : work.project.rule_names_if_any()) {
    if (fold_case(rule) == fold_case(plan.rule.name)) check(rule_path(rule).path);
  }
  for (const Observation& input : work.reader.observations()) {
    if (input.type == Observation::Type::file) check(input.source.path);
  }
  for (const NamedRecipe& image : plan.scales.front().description.loose_images)
    check(join_path(join_path(default_out_folder, plan.rule.name), image.name));
}

/// Notes each variant that changes no pixel of any sprite, which most likely has a mistyped colour.
void note_idle_variants(const ScalePlan& scale, Diagnostics& diagnostics) {
  const Description& description = scale.description;
  if (!description.tilesets.empty()) return;
  std::unordered_map<uint32_t, PatchFacts> originals;
  for (size_t i = 0; i < description.sprites.size(); ++i) {
    if (description.sprites[i].variant == 0) originals[description.sprites[i].family] = scale.measured[i].facts;
  }
  std::vector<bool> changes_something(1 + description.variants.size());
  for (size_t i = 0; i < description.sprites.size(); ++i) {
    const NamedRecipe& sprite = description.sprites[i];
    if (originals[sprite.family] != scale.measured[i].facts) changes_something[sprite.variant] = true;
  }
  for (size_t i = 0; i < description.variants.size(); ++i) {
    if (changes_something[i + 1]) continue;
    const auto& [name, where] = description.variants[i];
    diagnostics.add({where, Severity::advice,
                     fmt::format("the variant {} changes no pixel of any sprite", in_quotes(name)),
                     "compare its colours with the art's"});
  }
}

/// How often an atlas starts again because a source was saved while it was being baked.
constexpr int most_attempts = 10;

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
    if (goal == Goal::publish) respell_folder(project_, name);
    Cache cache(project_.disk, project_.cache_of(name),
                goal == Goal::publish ? Cache::Access::write : Cache::Access::read, progress_);
    reporting(report, [&] { update(report, goal, cache); });
    cache.shrink_to(options_.cache_size);
    report.counters.cache_damaged = cache.damaged_entries();
    if (const std::optional<Diagnostic>& failure = cache.failure()) {
      report.diagnostics.push_back(
          {failure->position, Severity::note, "working without the cache: " + failure->message});
    }
    if (goal == Goal::publish && has_failure(report.diagnostics, options_.strict)) {
      project_.disk.remove_folder(project_.out_of(name));  // if it is empty, having been made only for its lock
    }
  });
  report.failed = has_failure(report.diagnostics, options_.strict);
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
    std::optional<AtlasPlan> planned = plan_atlas(read_rule(report.name, project_.kinds, work.sources), work);
    if (!planned) return;
    const auto plan = std::make_shared<const AtlasPlan>(std::move(*planned));
    if (options_.is_last) leave_to_exit(plan);
    report.summary = summarise(*plan);
    if (goal == Goal::check) {
      note_unportable_names(*plan, work);
      note_idle_variants(plan->scales.front(), work.diagnostics);
    }
    if (goal == Goal::check || has_failure(found(), options_.strict)) return;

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
      write_seeds(project_.disk, folder, written);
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
  work.pending.close();
  report.diagnostics = found();
  report.counters = work.counters;
  report.counters.files_decoded = work.images.files_decoded();
  report.counters.jobs_run = work.pixels.jobs_run();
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
