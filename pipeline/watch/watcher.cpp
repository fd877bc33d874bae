#include "watch/watcher.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

namespace spritebake {
namespace {

/// A burst ends after a period without events. In order, these periods apply after a finished save, after a save that
/// may be finished, after more events than one save causes, and during an unfinished save.
constexpr std::chrono::milliseconds quiet_after_save{5};
constexpr std::chrono::milliseconds quiet_when_unsure{30};
constexpr std::chrono::milliseconds quiet_after_many{100};
constexpr std::chrono::milliseconds quiet_within_save{300};
constexpr size_t most_events_of_a_save = 20;
/// A program that never stops writing must not hold up the bakes for good.
constexpr std::chrono::seconds longest_burst{3};

}  // namespace

void Burst::add(const FolderEvent& event, bool is_input, bool matters, Clock::time_point now) {
  using Type = FolderEvent::Type;
  const std::pair file(event.folder, event.name);
  if (!matters && !unfinished_.contains(file)) return;
  if (events_ == 0) first_ = now;
  last_ = now;
  if (events_ == 0 || event.type != Type::writing) ++events_;
  is_unsure_ = is_unsure_ || event.type == Type::changed;
  if (event.type == Type::created || event.type == Type::writing || (event.type == Type::removed && is_input)) {
    unfinished_.insert(file);
  } else if (event.type != Type::touched) {
    unfinished_.erase(file);
  }
}

std::optional<Burst::Clock::time_point> Burst::end() const {
  if (events_ == 0) return std::nullopt;
  const auto after_saves = events_ > most_events_of_a_save ? quiet_after_many
                           : is_unsure_                    ? quiet_when_unsure
                                                           : quiet_after_save;
  return std::min(last_ + (unfinished_.empty() ? after_saves : quiet_within_save), first_ + longest_burst);
}

namespace {

/// How often to poll the paths that have no watch.
constexpr std::chrono::milliseconds polling_interval{500};

/// Watches nothing, and only sleeps.
class NoNotifier final : public Notifier {
 public:
  std::optional<WatchId> watch(const std::string& /*folder*/) override { return std::nullopt; }
  size_t watch_count() const override { return 0; }
  void keep_only(const std::set<WatchId>& /*wanted*/) override {}

  std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit) override {
    // Short enough for Ctrl-C to be noticed. The caller asks again until its time is up.
    constexpr std::chrono::milliseconds longest_sleep{50};
    std::this_thread::sleep_for(std::min(limit.value_or(longest_sleep), longest_sleep));
    stop_if_interrupted();
    return {};
  }
};

bool is_within(const std::string& path, const std::string& folder) { return (path + '/').starts_with(folder + '/'); }

}  // namespace

Watcher::Watcher(const Project& project, std::span<const std::string> names, BakeOptions options, bool polls)
    : project_(project),
      options_(options),
      follows_rules_(names.empty()),
      notifier_(polls ? nullptr : system_notifier()),
      polls_(!notifier_) {
  options_.is_kept = true;
  if (polls_) notifier_ = std::make_unique<NoNotifier>();
  for (const std::string& name : project.select(names)) atlases_.try_emplace(name);
  own_folders_ = {project.disk.real_path(project.out), project.disk.real_path(project.cache)};
  rules_.paths.listed.insert(rules_folder);
  rules_.paths.named.insert(project_file);
}

void Watcher::bake(Progress& progress, const Tell& tell) {
  const Baker baker(project_, options_, progress);
  if (std::exchange(rules_.due, Due::nothing) != Due::nothing) read_rules(baker, tell);
  Round round(project_, options_, Goal::publish, progress,
              [&](AtlasReport report, double seconds) { take_report(std::move(report), seconds, tell); });
  round.run_with([&](const std::string& name, const BeforeOutput& before_output) {
    Subject& atlas = atlases_[name];
    if (!atlas.session) atlas.session = std::make_unique<Session>(project_, name, options_, Goal::publish);
    return atlas.session->run(progress, before_output, std::exchange(atlas.saves, {}));
  });
  for (const auto& [name, atlas] : atlases_) {
    if (atlas.due != Due::nothing) round.take(name);
  }
  std::set<WatchId> wanted;
  for (const Subject* subject : subjects()) {
    for (const auto& [id, folder] : subject->coverage.folders) wanted.insert(id);
  }
  notifier_->keep_only(wanted);
}

void Watcher::read_rules(const Baker& baker, const Tell& tell) {
  rules_.coverage = cover(project_, rules_.paths, *notifier_);
  rules_problems_.clear();
  Diagnostics().attempt([&] { rules_problems_ = project_.locks_without_rules(); });
  if (!follows_rules_) return;
  std::vector<std::string> names;
  try {
    names = project_.rule_names();
    for (const AtlasReport& report : baker.remove_orphans(false)) tell(report, 0);
  } catch (const Error& error) {
    rules_problems_.push_back(error.diagnostic());
  }
  const auto is_gone = [&](const std::string& name) { return !std::binary_search(names.begin(), names.end(), name); };
  std::erase_if(atlases_, [&](const auto& atlas) { return is_gone(atlas.first); });
  std::erase_if(reports_, [&](const AtlasReport& report) { return is_gone(report.name); });
  for (const std::string& name : names) atlases_.try_emplace(name);
}

void Watcher::take_report(AtlasReport report, double seconds, const Tell& tell) {
  const std::string name = report.name;
  // An atlas that was not asked for is followed too, once another has read its output.
  Subject& atlas = atlases_[name];
  atlas.is_covered = atlas.is_covered && report.has_same_paths && !report.failed;
  const bool is_check = std::exchange(atlas.due, Due::nothing) != Due::bake;
  auto last = std::lower_bound(reports_.begin(), reports_.end(), name,
                               [](const AtlasReport& one, const std::string& key) { return one.name < key; });
  if (last == reports_.end() || last->name != name) last = reports_.emplace(last);
  // A check may have read a half-written file, so its failure is not reported.
  // The next bake waits for the save to end, and its result is reported instead.
  if (is_check && report.failed && !last->failed) {
    atlas.due = Due::bake;
    return;
  }
  const bool is_news = !is_check || report.is_stale() || report.diagnostics != last->diagnostics;
  if (is_news) tell(report, seconds);
  // Atlases that read this atlas's output fail and recover together with it, even though none of its files changes.
  for (const AtlasReport& reader : reports_) {
    if (report.failed == last->failed || std::ranges::count(reader.atlases_read, name) == 0) continue;
    atlases_[reader.name].due = std::max(atlases_[reader.name].due, Due::check);
  }
  // A partly checked bake has now published the saved change.
  // Schedule a full check, which finds changes that no event reported and renews the watches.
  if (report.is_partly_checked) atlas.due = Due::check;
  if (!report.is_partly_checked) follow(report, atlas);
  if (is_news) *last = std::move(report);
}

void Watcher::follow(const AtlasReport& report, Subject& atlas) {
  const std::set<std::string> touched = std::exchange(atlas.touched, {});
  if (atlas.is_covered && atlas.coverage.outlasts(touched, project_.disk)) return;
  atlas.is_covered = !report.failed;
  // A failed bake does not reach all its inputs, so the earlier paths are kept.
  if (!report.failed) atlas.paths = {};
  atlas.paths.named.insert(rule_path(report.name).path);
  for (const Observation& input : report.inputs()) {
    if (input.type == Observation::Type::program) continue;
    (input.type == Observation::Type::listing ? atlas.paths.listed : atlas.paths.named).insert(input.source.path);
  }
  // A file that could not be read may be missing from the inputs, so the files that errors name are watched too.
  for (const Diagnostic& diagnostic : report.diagnostics) {
    const std::string& file = diagnostic.position.file;
    const bool is_ours = is_within(file, project_.out_of(report.name)) || is_within(file, project_.cache);
    if (diagnostic.severity == Severity::error && !is_ours) atlas.paths.named.insert(file);
  }
  // 1. The bake reads a file in a folder that has no watch. 2. The file is saved. 3. We place the watch.
  // So every new watch needs another check. If the folder already had a watch, the event is still in the queue.
  const size_t before = notifier_->watch_count();
  atlas.coverage = cover(project_, atlas.paths, *notifier_);
  if (notifier_->watch_count() > before) atlas.due = Due::check;
}

void Watcher::wait() {
  const std::vector<Subject*> all = subjects();
  const auto any = [&](auto test) { return std::any_of(all.begin(), all.end(), test); };
  std::optional<Burst::Clock::time_point> unprompted;
  if (polls_ || any([](const Subject* one) { return one->coverage.gap.has_value(); })) {
    unprompted = Burst::Clock::now() + polling_interval;
  }
  if (any([](const Subject* one) { return one->due != Due::nothing; })) unprompted = Burst::Clock::now();

  Burst burst;
  const auto end = [&] { return burst.end() ? burst.end() : unprompted; };
  do {
    std::optional<std::chrono::milliseconds> limit;
    if (const auto time = end()) {
      limit = std::chrono::ceil<std::chrono::milliseconds>(std::max(*time - Burst::Clock::now(), {}));
    }
    for (const FolderEvent& event : notifier_->read(limit)) hear(event, burst);
  } while (Burst::Clock::now() < end().value_or(Burst::Clock::time_point::max()));

  for (Subject* subject : all) {
    if (polls_ || subject->coverage.gap) subject->due = std::max(subject->due, Due::check);
  }
}

void Watcher::hear(const FolderEvent& event, Burst& burst) {
  bool is_input = false;
  bool matters = false;
  for (Subject* subject : subjects()) {
    const bool named = subject->coverage.names(event);
    if (!named && event.type != FolderEvent::Type::overflow && !subject->coverage.lists(event, own_folders_)) continue;
    subject->due = Due::bake;
    subject->coverage.add_save(event, own_folders_, subject->saves);
    const std::optional<std::string> place = subject->coverage.place_of(event);
    subject->is_covered = subject->is_covered && place;
    if (subject->is_covered) subject->touched.insert(*place);
    is_input = is_input || named;
    matters = true;
  }
  burst.add(event, is_input, matters, Burst::Clock::now());
}

std::vector<Watcher::Subject*> Watcher::subjects() {
  std::vector<Subject*> all = {&rules_};
  for (auto& [name, atlas] : atlases_) all.push_back(&atlas);
  return all;
}

std::vector<Diagnostic> Watcher::problems() const {
  std::set<Diagnostic> found(rules_problems_.begin(), rules_problems_.end());
  if (rules_.coverage.gap) found.insert(*rules_.coverage.gap);
  for (const auto& [name, atlas] : atlases_) {
    if (atlas.coverage.gap) found.insert(*atlas.coverage.gap);
  }
  return {found.begin(), found.end()};
}

}  // namespace spritebake
