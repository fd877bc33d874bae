#include "bake/session.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "bake/advice.hpp"
#include "bake/explain.hpp"
#include "bake/losses.hpp"
#include "bake/pipeline.hpp"
#include "bake/write.hpp"
#include "base/parallel.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"
#include "publish/publisher.hpp"

namespace spritebake {
namespace {

/// The limit on attempts to bake an atlas. A bake starts again when a source is saved while it runs.
constexpr int most_attempts = 10;

/// Finds what has changed since a record was made, and refreshes the stat data of the unchanged files.
class RecordCheck {
 public:
  RecordCheck(const AtlasSite& site, BakeRecord& record)
      : disk_(site.disk), folder_(site.folder), reader_(site), record_(record) {}

  /// Checks the record's inputs that have these indices.
  InputChanges changed_among(const std::vector<size_t>& inputs) {
    std::vector<uint8_t> holding(inputs.size());
    std::vector<std::optional<Listing>> listings(inputs.size());
    parallel_for(inputs.size(), [&](size_t i) {
      Observation& seen = record_.inputs[inputs[i]];
      holding[i] = holds(seen, [&] { return reader_.still_holds(seen, listings[i]); }) ? 1 : 0;
    });
    InputChanges changes;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (holding[i] == 0) changes.changed.push_back(inputs[i]);
      if (std::optional<Listing>& listing = listings[i]) changes.listings.emplace(inputs[i], std::move(*listing));
    }
    return changes;
  }

  InputChanges changed_inputs() {
    constexpr size_t batch = 256;
    const std::span<const Observation> all = record_.inputs;
    std::vector<uint8_t> proven(all.size());
    parallel_for((all.size() + batch - 1) / batch, [&](size_t i) {
      const size_t count = std::min(batch, all.size() - i * batch);
      reader_.prove_by_stat(all.subspan(i * batch, count), std::span(proven).subspan(i * batch, count));
    });
    std::vector<size_t> doubtful;
    for (size_t i = 0; i < all.size(); ++i) {
      if (proven[i] == 0) doubtful.push_back(i);
    }
    return changed_among(doubtful);
  }

  bool outputs_hold() {
    std::atomic<bool> hold = !has_journal(disk_, folder_);
    parallel_for(record_.outputs.size(), [&](size_t i) {
      Observation& seen = record_.outputs[i];
      const auto test = [&] { return file_is_unchanged(disk_, join_path(folder_, seen.source.path), seen); };
      if (hold && !holds(seen, test)) hold = false;
    });
    return hold;
  }

  /// Whether saving the record would spare the next bake from hashing a file that this check had to hash.
  bool is_worth_saving() const { return is_worth_saving_; }

 private:
  template <class Test>
  bool holds(Observation& seen, Test test) {
    const FileStat trusted = seen.settled ? seen.stat : FileStat{};
    try {
      if (!test()) return false;
    } catch (const Error&) {
      return false;  // The bake meets the same fault, and reports it with its context.
    }
    if (seen.settled && seen.stat != trusted) is_worth_saving_ = true;
    return true;
  }

  Disk& disk_;
  std::string folder_;
  TrackedReader reader_;
  BakeRecord& record_;
  std::atomic<bool> is_worth_saving_ = false;
};

/// Returns the indices of the inputs that `saves` names.
/// The result is empty if `saves` is vague or names a path that is not an input.
std::vector<size_t> saved_inputs(const Saves& saves, std::span<const Observation> inputs) {
  std::vector<size_t> numbers;
  for (const auto& [paths, type] :
       {std::pair(&saves.files, Observation::Type::file), {&saves.folders, Observation::Type::listing}}) {
    for (const std::string& path : *paths) {
      const Observation* input = find_observation(inputs, path, type);
      if (input == nullptr || saves.is_vague) return {};
      // A path has an observation for each of its labels.
      for (auto at = static_cast<size_t>(input - inputs.data()); at < inputs.size() && inputs[at].source.path == path;
           ++at)
        numbers.push_back(at);
    }
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

/// Renames the atlas's output folder to match the rule's letter case. On a disk that ignores case, a rule that was
/// renamed from UI to ui still finds its old folder. The spelling matters once that folder is copied to another system.
void respell_folder(const Project& project, const std::string& name) {
  const std::vector<std::string> folders = project.output_names();
  if (std::ranges::binary_search(folders, name)) return;
  for (const std::string& folder : folders) {
    if (fold_case(folder) != fold_case(name)) continue;
    Diagnostics().attempt([&] { project.disk.rename(project.out_of(folder), project.out_of(name)); });
  }
}

}  // namespace

void reporting(AtlasReport& report, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    report.diagnostics.push_back(error.diagnostic());
  } catch (const std::bad_alloc&) {
    report.diagnostics.push_back(
        {{rule_path(report.name).path}, Severity::error, "out of memory", std::string(remedy_for_memory())});
  }
}

std::unique_ptr<FolderLock> lock_output(const AtlasSite& site, bool make, Progress& progress) {
  if (!make && !site.disk.stat(site.folder).exists()) return nullptr;
  return make_and_lock(site.disk, site.folder, [&] { progress.waiting_for(site.folder); });
}

struct Session::Pass {
  Pass(const AtlasSite& site, Cache& cache, Progress& progress, const BeforeOutput& before_output)
      : work(site, cache, progress, before_output) {}

  Workspace work;
  Reading reading{work};
  std::unique_ptr<AtlasPlan> plan;
};

Session::Session(AtlasSite site, Owner owner, BakeOptions options, Goal goal)
    : site_(std::move(site)), owner_(std::move(owner)), options_(options), goal_(goal) {}

Session::~Session() = default;

AtlasReport Session::run(Progress& progress, const BeforeOutput& before_output, const Saves& saves) {
  AtlasReport report{site_.name};
  progress.begin_atlas(site_.name);
  const bool publishes = goal_ == Goal::publish;
  reporting(report, [&] {
    // The output's lock is always taken before the cache's lock, so that two processes cannot deadlock.
    const auto lock = goal_ == Goal::check ? nullptr : lock_output(site_, publishes, progress);
    if (table_) {
      cache_->reopen(progress);
    } else {
      const auto access = publishes ? Cache::Access::write : Cache::Access::read;
      cache_.emplace(site_.disk, site_.cache, site_.cache.empty() ? Cache::Access::none : access, progress);
    }
    try {
      reporting(report, [&] { update(report, progress, before_output, saves); });
    } catch (...) {
      forget();
      cache_.reset();
      throw;
    }
    // Each sprite needs one fact for its file, and one for its recipe at each scale.
    cache_->shrink_to(options_.cache_size,
                      static_cast<size_t>(report.summary.sprites) * (1 + (table_ ? table_->scales.size() : 1)));
    report.counters.cache_damaged = cache_->damaged_entries();
    if (const std::optional<Diagnostic>& failure = cache_->failure()) {
      report.diagnostics.push_back(
          {failure->position, Severity::note, "working without the cache: " + failure->message});
    }
    cache_->close();
    if (publishes && site_.project != nullptr && has_failure(report.diagnostics, options_.strict)) {
      site_.disk.remove_folder(site_.folder);  // Removes it only if it is empty, as when it was made just for the lock.
    }
  });
  report.failed = has_failure(report.diagnostics, options_.strict);
  if (report.failed) forget();
  if (options_.is_kept) pass_.reset();
  report.origins = origins_;
  report.fingerprints = fingerprints_;
  report.reduced_pages = reduced_pages_;
  report.has_same_paths = has_same_paths_;
  if (!report.is_partly_checked) has_same_paths_ = !report.failed;
  return report;
}

void Session::forget() {
  pass_.reset();
  record_.reset();
  table_.reset();
  inputs_.reset();
  origins_.reset();
  fingerprints_.clear();
  reduced_pages_.reset();
  has_same_paths_ = false;
}

void Session::update(AtlasReport& report, Progress& progress, const BeforeOutput& before_output, const Saves& saves) {
  for (int attempt = 1;; ++attempt) {
    // The first attempt may have failed because a save was not reported, so the second attempt checks every input.
    // Later attempts do not use the record at all.
    if (!table_ && attempt <= 2) record_ = load_record(*cache_);
    try {
      std::optional<InputChanges> changes = find_changes(report, before_output, saves);
      if (changes) bake(report, std::move(*changes), progress, before_output);
      if (!report.is_partly_checked || !has_failure(report.diagnostics, options_.strict)) return;
    } catch (const SourceChanged& change) {
      if (attempt == most_attempts) {
        report.is_partly_checked = false;
        throw Error({change.path}, "this keeps changing while it is being baked", "bake again when it has been saved");
      }
    }
    forget();
    report = {site_.name};
  }
}

std::optional<InputChanges> Session::find_changes(AtlasReport& report, const BeforeOutput& before_output,
                                                  const Saves& saves) {
  if (!record_) return InputChanges();
  RecordCheck check(site_, *record_);
  InputChanges found;
  if (table_ && record_->atlases_read.empty()) found = check.changed_among(saved_inputs(saves, record_->inputs));
  report.is_partly_checked = !found.changed.empty();
  if (found.changed.empty()) found = check.changed_inputs();
  // Another atlas's output may be baked again before this atlas lists it.
  if (!record_->atlases_read.empty()) found.listings.clear();

  // On a disk that ignores case, a rule that was renamed from UI to ui finds the old rule's record.
  // That record is not up to date, because the output files still contain the old name.
  const bool is_own = find_observation(record_->inputs, rule_path(site_.name).path) != nullptr;
  const bool needs_table = goal_ == Goal::check || (!table_ && (options_.is_kept || options_.finds_origins));
  if (!found.changed.empty() || !is_own || needs_table || !check.outputs_hold()) return found;
  // If `before_output` throws an Error, bake anyway.
  // The describe stage meets the same Error and reports it at the rule's line.
  if (before_output && !Diagnostics().attempt([&] { std::ranges::for_each(record_->atlases_read, before_output); }))
    return found;

  if (check.is_worth_saving()) save_record(*cache_, *record_);
  report.atlases_read = record_->atlases_read;
  report.summary = record_->summary;
  report.diagnostics = record_->warnings;
  share_inputs(*record_, report);
  report.outputs = record_->outputs;
  return std::nullopt;
}

void Session::bake(AtlasReport& report, InputChanges changes, Progress& progress, const BeforeOutput& before_output) {
  std::optional<BakeRecord> earlier = std::exchange(record_, std::nullopt);
  if (!table_) {
    in_parallel(
        {[&] { table_ = earlier ? load_table(*cache_, earlier->table) : Table(); }, [&] { cache_->load_facts(); }});
  }
  PlanRequest request{std::move(*table_), site_.project != nullptr ? Pinning::obey : Pinning::ignore,
                      earlier && !earlier->atlases_read.empty()};
  table_.reset();
  pass_ = std::make_unique<Pass>(site_, *cache_, progress, before_output);
  Workspace& work = pass_->work;
  if (earlier)
    work.reader.start_from(options_.explain ? earlier->inputs : std::move(earlier->inputs), std::move(changes));

  pass_->reading.diagnostics.attempt([&] {
    pass_->plan = plan_atlas(std::move(request), work, pass_->reading);
    if (!pass_->plan) return;
    const AtlasPlan& plan = *pass_->plan;
    report.summary = summarise(plan);
    report.counters = {.layouts_packed = plan.layouts_packed,
                       .units_described = plan.units.described_count(),
                       .is_reassembled = plan.is_reassembled};
    for (const Rendered& scale : plan.rendered) {
      report.counters.invalidated += scale.sprites.size();
      report.counters.resumed += scale.resumed;
    }
    has_same_paths_ = has_same_paths_ && plan.has_same_paths;
    if (goal_ == Goal::check) return add_advice(plan, work, pass_->reading.diagnostics);
    if (!has_failure(findings(), options_.strict)) write(report, earlier);
  });
  if (report.outputs.empty())
    report.shared_inputs = std::make_shared<std::vector<Observation>>(work.reader.seen_so_far());
  report.atlases_read = work.reader.atlases_read();
  work.pending.close();
  report.diagnostics = findings();
  report.counters.files_decoded = work.images.decoded_count();
  report.counters.jobs_run = work.pixels.job_count();
}

void Session::write(AtlasReport& report, const std::optional<BakeRecord>& earlier) {
  Workspace& work = pass_->work;
  AtlasPlan& plan = *pass_->plan;
  Claimant claimant{.owner = owner_, .inputs = [&] { return work.reader.inputs(); }};
  if (site_.project != nullptr) {
    if (goal_ == Goal::publish && plan.is_reassembled) respell_folder(*site_.project, site_.name);
    recall_files(*cache_, *site_.project, site_.folder, claimant);
  }
  const std::span<const Observation> outputs = earlier ? earlier->outputs : std::span<const Observation>();
  std::optional<Publisher> publisher;
  std::optional<Comparison> comparison;
  Comparison& output = goal_ == Goal::publish ? publisher.emplace(site_.disk, site_.folder, claimant, outputs)
                                              : comparison.emplace(site_.disk, site_.folder, claimant, outputs);
  const WrittenAtlas written = write_atlas(plan, owner_, output, work);
  report.summary = written.summary;
  report.counters.pages_encoded = written.new_pages.size();
  report.counters.resumed += written.resumed;
  for (const Diagnostic& warning : written.warnings) pass_->reading.diagnostics.add(warning);
  if (has_failure(findings(), options_.strict)) return;

  std::vector<Digest> parts;
  if (publisher) {
    // Publishing mostly waits for the disk, so the table is saved at the same time.
    // That is safe because a table is never loaded until a record names it.
    in_parallel({[&] { report.changes = publisher->commit(); }, [&] { parts = save_table(*cache_, plan.table); }});
  } else {
    report.changes = output.changes();
    report.interrupted = output.was_interrupted();
  }
  if (options_.explain)
    report.reasons =
        explain(earlier ? std::optional(earlier->inputs) : std::nullopt, plan, written, report.changes, work);
  if (options_.finds_origins) show_sprites();
  if (!publisher) return;

  BakeRecord record{work.reader.take_inputs(),  output.observations(), findings(), report.summary,
                    work.reader.atlases_read(), std::move(parts)};
  if (site_.project != nullptr) {
    remember_files(*cache_, *site_.project, site_.folder, owner_, record.outputs);
    save_record(*cache_, record);
  }
  report.outputs = record.outputs;
  if (!plan.has_same_paths || plan.is_reassembled) inputs_.reset();
  share_inputs(record, report);
  if (!options_.is_kept) return;
  record_ = std::move(record);
  table_ = std::move(plan.table);
}

void Session::share_inputs(BakeRecord& record, AtlasReport& report) {
  if (!options_.is_kept) inputs_ = std::make_shared<std::vector<Observation>>(std::move(record.inputs));
  if (!inputs_) inputs_ = std::make_shared<std::vector<Observation>>(record.inputs);
  report.shared_inputs = inputs_;
}

void Session::show_sprites() {
  AtlasPlan& plan = *pass_->plan;
  if (!origins_ || plan.is_reassembled || plan.units.is_whole()) {
    Origins origins = find_origins(plan, pass_->work);
    if (!origins_ || origins != *origins_) origins_ = std::make_shared<const Origins>(std::move(origins));
  }
  reduced_pages_ = std::make_shared<const std::vector<ReducedPage>>(find_reduced_pages(plan, pass_->work, true));
  const ScalePlan& scale = plan.scales.front();
  std::vector<size_t> listed;
  for (size_t row = 0; row < scale.sprites().size(); ++row) {
    if (!plan.table.assembly.sprites[row].is_glyph()) listed.push_back(row);
  }
  fingerprints_.resize(listed.size());
  parallel_for(listed.size(), [&](size_t i) { fingerprints_[i] = scale.fingerprint(listed[i]); });
}

std::vector<Diagnostic> Session::findings() const {
  std::vector<Diagnostic> all = pass_->reading.diagnostics.sorted();
  if (goal_ != Goal::check) std::erase_if(all, [](const Diagnostic& one) { return is_advice(one.severity); });
  for (Diagnostic& one : all) {
    if (one.severity == Severity::lint) one.severity = Severity::warning;
  }
  return all;
}

}  // namespace spritebake
