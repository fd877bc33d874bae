#include "bake/session.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "bake/advice.hpp"
#include "bake/explain.hpp"
#include "bake/pipeline.hpp"
#include "bake/repaint.hpp"
#include "base/parallel.hpp"
#include "platform/files.hpp"
#include "publish/publisher.hpp"

namespace spritebake {
namespace {

/// How often an atlas starts again because a source was saved while it was being baked.
constexpr int most_attempts = 10;

/// Finds out what has changed since a record was made, and brings the stat data of the rest up to date.
class RecordCheck {
 public:
  RecordCheck(const Project& project, const std::string& name, BakeRecord& record)
      : disk_(project.disk), folder_(project.out_of(name)), reader_(project, {name}), record_(record) {}

  /// Those of the numbered inputs that no longer hold.
  std::vector<size_t> changed_among(std::vector<size_t> inputs) {
    std::vector<uint8_t> holding(record_.inputs.size());
    parallel_for(inputs.size(), [&](size_t i) {
      Observation& seen = record_.inputs[inputs[i]];
      holding[inputs[i]] = holds(seen, [&] { return reader_.still_holds(seen); }) ? 1 : 0;
    });
    std::erase_if(inputs, [&](size_t index) { return holding[index] != 0; });
    return inputs;
  }

  std::vector<size_t> changed_inputs() {
    std::vector<size_t> all(record_.inputs.size());
    std::iota(all.begin(), all.end(), 0);
    return changed_among(std::move(all));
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

  /// Whether a file had to be hashed that the next bake need not hash again, if the record is saved.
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

/// The numbers of the inputs that `saves` names. Empty if it names anything else.
std::vector<size_t> saved_inputs(const Saves& saves, std::span<const Observation> inputs) {
  std::vector<size_t> numbers;
  for (const auto& [paths, type] :
       {std::pair(&saves.files, Observation::Type::file), {&saves.folders, Observation::Type::listing}}) {
    for (const std::string& path : *paths) {
      const Observation* input = find_observation(inputs, path, type);
      if (input == nullptr || saves.is_vague) return {};
      numbers.push_back(static_cast<size_t>(input - inputs.data()));
    }
  }
  return numbers;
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

}  // namespace

void reporting(AtlasReport& report, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    report.diagnostics.push_back(error.diagnostic());
  } catch (const std::bad_alloc&) {
    report.diagnostics.push_back(
        {{rule_path(report.name).path}, Severity::error, "out of memory", "lower --memory or -j"});
  }
}

std::unique_ptr<FolderLock> lock_output(const Project& project, const std::string& name, bool make,
                                        Progress& progress) {
  const std::string folder = project.out_of(name);
  if (!make && !project.disk.stat(folder).exists()) return nullptr;
  return make_and_lock(project.disk, folder, [&] { progress.waiting_for(folder); });
}

Session::Session(const Project& project, std::string name, BakeOptions options, Goal goal)
    : project_(project), name_(std::move(name)), options_(options), goal_(goal) {}

Session::~Session() = default;

AtlasReport Session::run(Progress& progress, BeforeOutput before_output, const Saves& saves) {
  AtlasReport report{name_};
  progress.begin_atlas(name_);
  progress_.to = &progress;
  before_output_ = std::move(before_output);
  const bool publishes = goal_ == Goal::publish;
  reporting(report, [&] {
    // Always the output's lock and then the cache's, so that no two processes can each wait for the other.
    const auto lock = goal_ == Goal::check ? nullptr : lock_output(project_, name_, publishes, progress);
    if (plan_) {
      cache_->reopen(progress);
    } else {
      cache_.emplace(project_.disk, project_.cache_of(name_), publishes ? Cache::Access::write : Cache::Access::read,
                     progress);
    }
    try {
      reporting(report, [&] { update(report, saves); });
    } catch (...) {
      drop_plan();
      cache_.reset();
      throw;
    }
    cache_->shrink_to(options_.cache_size);
    report.counters.cache_damaged = cache_->damaged_entries();
    if (const std::optional<Diagnostic>& failure = cache_->failure()) {
      report.diagnostics.push_back(
          {failure->position, Severity::note, "working without the cache: " + failure->message});
    }
    cache_->close();
    if (publishes && has_failure(report.diagnostics, options_.strict)) {
      project_.disk.remove_folder(project_.out_of(name_));  // if it is empty, having been made only for its lock
    }
  });
  report.failed = has_failure(report.diagnostics, options_.strict);
  if (report.failed) drop_plan();
  report.origins = origins_;
  if (plan_ && options_.is_kept) work_->store.clear();
  return report;
}

void Session::drop_plan() {
  origins_.reset();
  plan_.reset();
  work_.reset();
}

bool Session::reads_ready_outputs() const {
  // An Error is left for the description, which reports it at the rule's line.
  return !before_output_ || Diagnostics().attempt([&] {
    for (const std::string& atlas : record_->atlases_read) before_output_(atlas);
  });
}

void Session::update(AtlasReport& report, const Saves& saves) {
  if (!plan_) record_ = load_record(*cache_);
  std::vector<size_t> changed;
  if (record_) {
    // Where case is ignored, a rule that was renamed from UI to ui finds the old one's record, and its files name that.
    const bool is_own = find_observation(record_->inputs, rule_path(name_).path) != nullptr;
    RecordCheck check(project_, name_, *record_);
    if (plan_ && record_->atlases_read.empty()) changed = check.changed_among(saved_inputs(saves, record_->inputs));
    report.is_partly_checked = !changed.empty() && try_repaint(report, changed);
    if (report.is_partly_checked) return;

    changed = check.changed_inputs();
    const bool needs_plan = goal_ == Goal::check || (!plan_ && (options_.is_kept || options_.finds_origins));
    if (changed.empty() && is_own && !needs_plan && check.outputs_hold() && reads_ready_outputs()) {
      if (check.is_worth_saving()) save_record(*cache_, *record_);
      report.atlases_read = record_->atlases_read;
      report.summary = record_->summary;
      report.diagnostics = record_->warnings;
      report.inputs = options_.is_kept ? record_->inputs : std::move(record_->inputs);
      report.outputs = record_->outputs;
      return;
    }
    if (plan_ && record_->atlases_read.empty() && try_repaint(report, changed)) return;
  }
  drop_plan();
  // What was rendered for a repaint that proved to be more must still count as remade.
  if (report.counters.invalidated == 0) cache_->load_facts();
  for (int count = 1;; ++count) {
    try {
      return describe_and_write(report, record_ && count == 1 ? &changed : nullptr);
    } catch (const SourceChanged& change) {
      if (count < most_attempts) continue;
      throw Error({change.path}, "this keeps changing while it is being baked", "bake again when it has been saved");
    }
  }
}

bool Session::try_repaint(AtlasReport& report, std::span<const size_t> changed) {
  work_->counters = {};
  work_->remade_sprites.clear();
  work_->remade_pages.clear();
  bool is_repaint = false;
  try {
    // A file that cannot be loaded is left for the description, where its kind decides what that means.
    Diagnostics().attempt([&] { is_repaint = repaint(*plan_, record_->inputs, changed, *work_); });
    if (is_repaint) work_->diagnostics.attempt([&] { write(report); });
  } catch (const SourceChanged&) {
    is_repaint = false;
  }
  if (is_repaint) {
    finish_report(report);
  } else {
    report.counters = work_->counters;
    work_->pending.close();
    drop_plan();
  }
  return is_repaint;
}

void Session::describe_and_write(AtlasReport& report, const std::vector<size_t>* changed) {
  drop_plan();
  const auto before_output = [this](const std::string& atlas) {
    if (before_output_) before_output_(atlas);
  };
  work_ = std::make_unique<Workspace>(project_, *cache_, progress_, ReaderOptions{name_, before_output});
  if (changed != nullptr) work_->reader.rely_on(record_->inputs, *changed);
  work_->diagnostics.attempt([&] {
    std::optional<AtlasPlan> plan = plan_atlas(read_rule(name_, project_.kinds, work_->sources), *work_);
    if (!plan) return;
    plan_ = std::make_unique<AtlasPlan>(std::move(*plan));
    report.summary = summarise(*plan_);
    if (goal_ == Goal::check) return add_advice(*plan_, *work_);
    if (has_failure(findings(), options_.strict)) return;
    write(report);
    if (options_.finds_origins) origins_ = std::make_shared<const Origins>(find_origins(*plan_, work_->images));
  });
  finish_report(report);
}

void Session::write(AtlasReport& report) {
  Workspace& work = *work_;
  if (goal_ == Goal::publish) respell_folder(project_, name_);
  const std::string folder = project_.out_of(name_);
  const std::span<const Observation> outputs = record_ ? record_->outputs : std::span<const Observation>();
  Claimant claimant{.owner = {Owner::Type::rule, name_}, .inputs = [&] { return work.reader.observations(); }};
  recall_files(*cache_, project_, folder, claimant);
  if (goal_ == Goal::compare) {
    Comparison comparison(project_.disk, folder, claimant, outputs);
    report.summary = write_atlas(*plan_, claimant.owner, comparison, work);
    report.changes = comparison.changes();
    report.interrupted = comparison.was_interrupted();
    if (options_.explain) report.reasons = explain(record_, work, report.changes);
    return;
  }
  Publisher publisher(project_.disk, folder, claimant, outputs);
  report.summary = write_atlas(*plan_, claimant.owner, publisher, work);
  // A sidecar may have brought a warning.
  if (has_failure(findings(), options_.strict)) return;
  report.changes = publisher.commit();
  if (options_.explain) report.reasons = explain(record_, work, report.changes);
  BakeRecord record{work.reader.observations(), publisher.observations(), findings(), report.summary,
                    work.reader.atlases_read()};
  remember_files(*cache_, project_, folder, claimant.owner, record.outputs);
  save_record(*cache_, record);
  report.outputs = record.outputs;
  report.inputs = options_.is_kept ? record.inputs : std::move(record.inputs);
  if (!options_.is_kept) return;
  record_ = std::move(record);
  work.reader.resume_from(record_->inputs);
}

std::vector<Diagnostic> Session::findings() const {
  std::vector<Diagnostic> all = work_->diagnostics.sorted();
  if (goal_ != Goal::check) std::erase_if(all, [](const Diagnostic& one) { return is_advice(one.severity); });
  for (Diagnostic& one : all) {
    if (one.severity == Severity::lint) one.severity = Severity::warning;
  }
  return all;
}

void Session::finish_report(AtlasReport& report) {
  if (report.outputs.empty()) report.inputs = work_->reader.observations();
  report.atlases_read = work_->reader.atlases_read();
  work_->pending.close();
  report.diagnostics = findings();
  report.counters = work_->counters;
  report.counters.files_decoded = work_->images.take_decoded_count();
  report.counters.jobs_run = work_->pixels.take_job_count();
}

}  // namespace spritebake
