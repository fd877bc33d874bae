// Whatever happened to a project before, a bake gives what a clean bake gives.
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

Outcome outcome_of_bake(TestProject& project) {
  AtlasReport report = project.bake(subject);
  // A note says only that the cache was of no use.
  std::erase_if(report.diagnostics, [](const Diagnostic& one) { return one.severity == Severity::note; });
  return {report.failed, said(report), project.output(subject)};
}

Outcome outcome_of_clean_bake(TestProject project) {
  project.erase("out");
  project.erase(".spritebake");
  project.options = {};
  return outcome_of_bake(project);
}

class Sequence {
 public:
  Sequence(const Fixture& fixture, uint32_t seed) : editor_(project_, fixture, seed) {
    fixture.install(project_, Version::large);
    project_.bake_ok(subject);
  }

  /// Edits, bakes and compares. Returns whether the bake succeeded.
  bool step() {
    project_.disk.pass_time(editor_.below(3) == 0 ? 1 + editor_.below(3) : 0);
    history_ += edit() + "\n";
    project_.disk.pass_time(editor_.below(3) == 0 ? 3 : 0);
    project_.options.memory = editor_.below(4) == 0 ? 0 : BakeOptions().memory;
    if (editor_.below(6) == 0) save_during_bake();
    compare();
    return !failed_;
  }

 private:
  std::string edit() {
    const int choice = editor_.below(10);
    // Damage must not pile up over failed bakes: with both lists of its files lost, an atlas cannot know them.
    if (choice == 0 && !failed_) return editor_.edit_output();
    if (choice == 1) return editor_.edit_cache();
    return editor_.edit_input(failed_);
  }

  /// Such a bake may show the file as it was or as it is, but no mixture of the two.
  void save_during_bake() {
    const Outcome before = outcome_of_clean_bake(project_);
    project_.disk.before_call = [this, countdown = editor_.below(120)](std::string_view, const std::string&) mutable {
      if (countdown-- == 0) history_ += "during the bake, " + editor_.repaint() + "\n";
    };
    const Outcome baked = outcome_of_bake(project_);
    project_.disk.before_call = nullptr;
    INFO(history_ << baked.messages);
    const auto equals = [&](const Outcome& clean) { return baked.failed ? clean.failed : baked.files == clean.files; };
    REQUIRE((equals(before) || equals(outcome_of_clean_bake(project_))));
  }

  void compare() {
    const Tree before = project_.output(subject);
    const Outcome clean = outcome_of_clean_bake(project_);
    const Outcome baked = outcome_of_bake(project_);
    INFO(history_);
    REQUIRE(baked.messages == clean.messages);
    REQUIRE(differing(baked.files, clean.failed ? before : clean.files) == no_files);
    failed_ = baked.failed;
  }

  TestProject project_;
  Editor editor_;
  std::string history_;
  bool failed_ = false;
};

void try_edits(const Fixture& fixture, uint32_t first_seed, uint32_t seeds) {
  uint32_t succeeded = 0;
  for (uint32_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    INFO("kind " << fixture.kind << ", SPRITEBAKE_SEED=" << seed);
    Sequence sequence(fixture, seed);
    for (uint32_t edit = 0; edit < edits_per_seed; ++edit) succeeded += sequence.step() ? 1U : 0U;
  }
  fmt::print("{}: {} edits, after which {} bakes succeeded\n", fixture.kind, seeds * edits_per_seed, succeeded);
  CHECK(succeeded > seeds * edits_per_seed / 4);
}

}  // namespace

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
