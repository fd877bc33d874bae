// An interruption at any call to the disk does no harm. After SQLite's method: fail the first call, then the second,
// and so on to the last.
#include <map>
#include <random>
#include <set>

#include "base/parallel.hpp"
#include "kinds/kinds.hpp"
#include "promises/fixtures.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

/// The version that the output should show, or none if the atlas should be gone.
using Target = std::optional<Version>;

constexpr const char* artists_file = "notes.txt";

enum class Fault : uint8_t { error_once, disk_full };

bool takes_space(std::string_view call) { return call == "write" || call == "create" || call == "make_folder"; }

/// Whether the call changes a file that ships, and not just the journal or a staged file.
bool swaps(std::string_view call, const std::string& path) {
  return (call == "rename" || call == "remove") && path.starts_with(TestProject::path("out/")) &&
         !file_name(path).starts_with('.');
}

AtlasReport run_towards(TestProject& project, Target target) {
  Progress progress;
  return target ? project.bake(subject) : Baker(project.project(), {}, progress).remove(subject, false);
}

/// One command on one project, to be interrupted in every way at every call.
class Trial {
 public:
  Trial(const Fixture& fixture, Target from, Target to) : fixture_(fixture), from_(from), to_(to) {
    start_.write(join_path(join_path("out", subject), artists_file), "mine");
    if (from) {
      prepare(start_, from);
      start_.bake_ok(subject);
    }
    prepare(start_, to);
    start_.disk.sync_all();
  }

  /// Returns the number of fault points.
  size_t inject(Fault fault) {
    size_t point = 0;
    while (fail_at(point, fault)) ++point;
    return point;
  }

  /// Before each call and after the last: kills the process, cuts the power, and cuts it on a disk that reorders work.
  size_t crash_everywhere() {
    TestProject project = start_;
    std::mt19937 chance(1);
    size_t points = 0;
    const auto crash_now = [&](std::string_view call, const std::string& path) {
      INFO("stopped before call " << points << ", " << call << " " << path);
      check_aftermath(project);
      for (std::mt19937* reordering : {static_cast<std::mt19937*>(nullptr), &chance}) {
        TestProject crashed = project;
        crashed.disk.crash(reordering);
        check_aftermath(crashed);
      }
      points += 3;
    };
    project.disk.before_call = crash_now;
    REQUIRE_FALSE(run_towards(project, to_).failed);
    crash_now("exit", "");
    return points;
  }

 private:
  void prepare(TestProject& project, Target target) const {
    if (target) fixture_.install(project, *target);
    project.disk.pass_time(10);
  }

  const Tree& goal(Target target) {
    const auto [place, is_new] = goals_.try_emplace(target);
    if (is_new) {
      TestProject project;
      prepare(project, target);
      if (target) place->second = project.clean_bake(subject);
      place->second[artists_file] = "mine";
    }
    return place->second;
  }

  /// False if the command makes too few calls to reach `point`.
  bool fail_at(size_t point, Fault fault) {
    TestProject project = start_;
    size_t calls = 0;
    std::string failed_call;
    bool swapping = false;
    project.disk.before_call = [&](std::string_view call, const std::string& path) {
      const bool full = fault == Fault::disk_full;
      if (full ? takes_space(call) && calls++ >= point : calls++ == point) {
        failed_call += fmt::format("{} {}\n", call, path);
        throw DiskError(path, call, full ? DiskFault::full : DiskFault::other, "the test says so");
      }
      swapping = swapping || swaps(call, path);
    };
    const AtlasReport report = run_towards(project, to_);
    INFO("failed from call " << point << ": " << failed_call << said(report));
    if (!report.failed) {
      require_output(project, goal(to_));
    } else if (!swapping || fault == Fault::disk_full) {
      require_output(project, goal(from_));
    }
    check_aftermath(project);
    return !failed_call.empty();
  }

  static void require_output(const TestProject& project, const Tree& wanted) {
    REQUIRE(differing(project.output(subject), wanted) == no_files);
  }

  /// Most faults leave the same files as the one before, and those are not tried again.
  bool is_new(const TestProject& project, std::initializer_list<const char*> folders) {
    ByteWriter state;
    for (const char* folder : folders) {
      state.put(std::string_view(folder));
      for (const auto& [name, bytes] : project.disk.tree(TestProject::path(folder))) state.put(name, hash_bytes(bytes));
    }
    return seen_.insert(hash_bytes(state.bytes())).second;
  }

  void check_aftermath(const TestProject& project) {
    if (is_new(project, {"out", ".spritebake"})) check_recovery(project, to_);
    if (!is_new(project, {"out"})) return;
    REQUIRE(broken_files(project) == no_files);
    TestProject without_cache = project;
    without_cache.erase(".spritebake");
    check_recovery(without_cache, to_);
    // With the edit undone, only the journal knows of the files that it brought.
    prepare(without_cache, from_);
    check_recovery(without_cache, from_);
  }

  void check_recovery(TestProject project, Target target) {
    const AtlasReport report = run_towards(project, target);
    INFO("the next run " << (target == to_ ? "" : "went back and ") << "said: " << said(report));
    REQUIRE_FALSE(report.failed);
    require_output(project, goal(target));
    // What a killed run left unsynced must not be lost from under the manifest of the run after it.
    project.disk.crash();
    REQUIRE(broken_files(project) == no_files);
  }

  const Fixture& fixture_;
  Target from_;
  Target to_;
  TestProject start_;
  std::map<Target, Tree> goals_;
  std::set<Digest> seen_;
};

void try_every_fault(std::string_view command, Target from, Target to) {
  for (const Kind* kind : all_kinds()) {
    INFO("kind " << kind->name);
    // On one thread the calls come in the same order every time.
    with_threads(1, [&] {
      Trial trial(fixture_of(*kind), from, to);
      const size_t errors = trial.inject(Fault::error_once);
      const size_t full_disks = trial.inject(Fault::disk_full);
      fmt::print("{}, {}: {} I/O errors, {} full disks, {} crashes\n", kind->name, command, errors, full_disks,
                 trial.crash_everywhere());
    });
  }
}

}  // namespace

TEST_CASE("every kind has a fixture whose large version has more files", "[faults]") {
  for (const Kind* kind : all_kinds()) {
    INFO("kind " << kind->name);
    const auto file_count = [&](Version version) {
      TestProject project;
      fixture_of(*kind).install(project, version);
      return project.clean_bake(subject).size();
    };
    CHECK(file_count(Version::small) < file_count(Version::large));
  }
}

TEST_CASE("a cold bake survives any fault", "[faults]") { try_every_fault("cold bake", {}, Version::large); }

TEST_CASE("a bake that changes and adds files survives any fault", "[faults]") {
  try_every_fault("growing", Version::small, Version::large);
}

TEST_CASE("a bake that changes and removes files survives any fault", "[faults]") {
  try_every_fault("shrinking", Version::large, Version::small);
}

TEST_CASE("the removal of an atlas survives any fault", "[faults]") { try_every_fault("removal", Version::large, {}); }

}  // namespace spritebake
