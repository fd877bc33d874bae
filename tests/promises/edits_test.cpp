// Whatever happened to a project before, a bake gives what a clean bake gives, and changes no foreign byte.
#include <cstdlib>

#include "base/parallel.hpp"
#include "kinds/kinds.hpp"
#include "promises/editor.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

/// Each seed starts from a new project, so that a failure is quick to replay.
constexpr uint32_t edits_per_seed = 50;

uint32_t setting(const char* variable, uint32_t otherwise) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  return text == nullptr ? otherwise : static_cast<uint32_t>(std::stoul(text));
}

struct Outcome {
  bool failed = false;
  std::string messages;
  Tree files;
};

Tree output_of(const TestProject& project) {
  Tree files = project.output(subject);
  // A page that is named by its digest takes over the GUID of the page before it, which a clean bake cannot know.
  for (auto& [name, bytes] : files) {
    if (const size_t guid = bytes.find("guid: "); name.ends_with(".meta") && guid != std::string::npos)
      bytes.erase(guid, bytes.find('\n', guid) - guid);
  }
  return files;
}

Outcome outcome_of(AtlasReport report, const TestProject& project) {
  // A note says only that the cache was of no use.
  std::erase_if(report.diagnostics, [](const Diagnostic& one) { return one.severity == Severity::note; });
  return {report.failed, said(report), output_of(project)};
}

Outcome outcome_of_clean_bake(TestProject project) {
  project.erase(project.out);
  project.erase(".spritebake");
  project.memory = default_memory;
  return outcome_of(project.bake(subject), project);
}

/// What a notifier tells of the way from one state of the project's files to another.
Saves saves_between(const Tree& before, const Tree& now) {
  Saves saves;
  for (const std::string& file : differing(before, now)) {
    if (file.starts_with(".spritebake/")) continue;
    saves.files.insert(file);
    if (before.contains(file) != now.contains(file)) saves.folders.insert(parent_of(file));
  }
  return saves;
}

class Sequence {
 public:
  /// With `is_watched`, most bakes are by one long-lived session.
  Sequence(const Fixture& fixture, uint32_t seed, bool is_watched)
      : editor_(project_, fixture, seed), is_watched_(is_watched) {
    fixture.install(project_, Version::large);
    project_.bake_ok(subject);
  }

  /// Edits, bakes and compares. Returns whether the bake succeeded.
  bool step() {
    project_.disk.pass_time(editor_.below(3) == 0 ? 1 + editor_.below(3) : 0);
    const Tree before = project_.disk.tree(TestProject::path(""));
    if (is_watched_ && editor_.below(4) == 0) history_ += editor_.repaint() + "\n";
    history_ += edit() + "\n";
    hear(saves_between(before, project_.disk.tree(TestProject::path(""))));
    project_.disk.pass_time(editor_.below(3) == 0 ? 3 : 0);
    project_.memory = editor_.below(4) == 0 ? 0 : default_memory;
    if (editor_.foreign().empty() && editor_.below(6) == 0) save_during_bake();
    compare();
    return !failed_;
  }

  /// How many bakes took the short way: they rendered something, but adjusted and packed nothing.
  uint32_t quick_bakes() const { return quick_bakes_; }

 private:
  /// Some events are lost, and at times the queue overflows.
  void hear(Saves saves) {
    const int luck = is_watched_ ? editor_.below(6) : -1;
    if (luck == 0) std::erase_if(saves.files, [&](const std::string& /*file*/) { return editor_.below(2) == 0; });
    if (luck == 0) saves.folders.clear();
    saves.is_vague = luck == 1;
    saves_ = std::move(saves);
  }

  AtlasReport counted(AtlasReport report) {
    const Counters& counters = report.counters;
    if (!report.failed && counters.invalidated > 0 && !counters.is_reassembled && counters.layouts_packed == 0)
      ++quick_bakes_;
    return report;
  }

  Outcome bake() {
    // Someone may also run `bake` beside `watch`.
    if (!is_watched_ || editor_.below(8) == 0) return outcome_of(counted(project_.bake(subject)), project_);
    if (std::exchange(watched_out_, project_.out) != project_.out) session_.emplace(project_, subject);
    AtlasReport report = counted(session_->run(std::exchange(saves_, {})));
    // As under `watch`, a check of all inputs follows such a bake.
    if (report.is_partly_checked) {
      last_good_ = output_of(project_);
      report = session_->run();
    }
    return outcome_of(std::move(report), project_);
  }

  std::string edit() {
    if (is_watched_ && editor_.below(3) == 0) return editor_.repaint();
    const int choice = editor_.below(12);
    // Damage must not pile up over failed bakes: with both lists of its files lost, an atlas cannot know them.
    if (choice == 0 && !failed_) return editor_.edit_output();
    if (choice == 1) return editor_.edit_cache();
    if (choice == 2 && !failed_) return editor_.change_out();
    if (choice == 3 && !failed_) return editor_.add_foreign();
    return editor_.edit_input(failed_);
  }

  /// Such a bake may show the file as it was or as it is, but no mixture of the two.
  void save_during_bake() {
    const Outcome before = outcome_of_clean_bake(project_);
    project_.disk.before_call = [this, countdown = editor_.below(120)](std::string_view, const std::string&) mutable {
      if (countdown-- == 0) history_ += "during the bake, " + editor_.repaint() + "\n";
    };
    const Outcome baked = bake();
    project_.disk.before_call = nullptr;
    INFO(history_ << baked.messages);
    const auto equals = [&](const Outcome& clean) { return baked.failed ? clean.failed : baked.files == clean.files; };
    REQUIRE((equals(before) || equals(outcome_of_clean_bake(project_))));
  }

  /// The atlas's files without the foreign ones, which must all be as they were put there.
  Tree own_part(Tree files) const {
    for (const auto& [path, bytes] : editor_.foreign()) {
      INFO("the foreign file " << path);
      REQUIRE(project_.disk.exists(TestProject::path(path)));
      REQUIRE(project_.read(path) == bytes);
    }
    const std::string folder = join_path(project_.out, subject) + "/";
    std::erase_if(files, [&](const auto& file) { return editor_.foreign().contains(folder + file.first); });
    return files;
  }

  void compare() {
    INFO(history_);
    last_good_ = output_of(project_);
    const Outcome clean = outcome_of_clean_bake(project_);
    Outcome baked = bake();
    Progress progress;
    Baker(project_.project(), {}, progress).remove_orphans(false);
    if (baked.failed && !clean.failed && !editor_.foreign().empty()) {
      REQUIRE_THAT(baked.messages, mentions("is in the way") || mentions("is a link"));
      REQUIRE(own_part(baked.files) == own_part(last_good_));
      history_ += editor_.remove_foreign() + "\n";
      baked = bake();
    }
    REQUIRE(baked.messages == clean.messages);
    REQUIRE(differing(own_part(baked.files), clean.failed ? own_part(last_good_) : clean.files) == no_files);
    failed_ = baked.failed;
    if (editor_.below(4) == 0) history_ += editor_.remove_foreign() + "\n";
  }

  TestProject project_;
  Editor editor_;
  std::string history_;
  /// What a failed bake must leave. A save is published before the check that may find a mistake whose event was lost.
  Tree last_good_;
  bool failed_ = false;
  bool is_watched_;
  std::optional<KeptSession> session_;
  std::string watched_out_;
  Saves saves_;
  uint32_t quick_bakes_ = 0;
};

void try_edits(const Fixture& fixture, uint32_t first_seed, uint32_t seeds) {
  uint32_t succeeded = 0;
  uint32_t quick = 0;
  for (uint32_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    INFO("kind " << fixture.kind << ", SPRITEBAKE_SEED=" << seed);
    for (const bool is_watched : {false, true}) {
      INFO((is_watched ? "in one session" : "in a session for each bake"));
      Sequence sequence(fixture, seed, is_watched);
      for (uint32_t edit = 0; edit < edits_per_seed; ++edit) succeeded += sequence.step() ? 1U : 0U;
      quick += sequence.quick_bakes();
    }
  }
  const uint32_t edits = 2 * seeds * edits_per_seed;
  fmt::print("{}: {} edits, after which {} bakes succeeded, {} by the short way\n", fixture.kind, edits, succeeded,
             quick);
  CHECK(succeeded > edits / 4);
}

}  // namespace

TEST_CASE("a repaint takes the short way, whatever the kind", "[edits]") {
  for (const Kind* kind : all_kinds()) {
    INFO(kind->name);
    TestProject project;
    const Fixture& fixture = fixture_of(*kind);
    fixture.install(project, Version::large);
    KeptSession session(project, subject);
    REQUIRE_FALSE(session.run().failed);
    for (const bool is_kept : {true, false}) {
      fixture.repaint(project, is_kept ? 77 : 99);
      const AtlasReport report = is_kept ? session.run() : project.bake(subject);
      CHECK(report.files_written() > 2);
      CHECK(report.counters.units_described == 1);
      CHECK_FALSE(report.counters.is_reassembled);
      CHECK(report.counters.layouts_packed == 0);
      CHECK(differing(project.output(subject), project.clean_bake(subject)) == no_files);
    }
  }
}

TEST_CASE("after any edits a bake equals a clean one", "[edits]") {
  const uint32_t seeds = setting("SPRITEBAKE_EDITS", 1000) / edits_per_seed;
  for (const Kind* kind : all_kinds()) {
    // Loose sprites bake fastest and take the most edits without an error, so they give the engine most of its
    // exercise.
    const uint32_t share = std::max(kind->name == "sprites" ? seeds : seeds / 20, 1U);
    // On one thread a save comes at the same point of a bake every time.
    with_threads(1, [&] { try_edits(fixture_of(*kind), setting("SPRITEBAKE_SEED", 1), share); });
  }
}

}  // namespace spritebake
