// What a kept session saves, and that it gives the bytes of a clean bake.
#include "support/catch.hpp"
#include "support/test_project.hpp"
#include "watch/watcher.hpp"

namespace spritebake {
namespace {

constexpr Size side = {12, 12};
constexpr Rect box = {2, 2, 6, 5};

struct Watched {
  /// Each sprite gets a page of its own, so that drawing one reads no other.
  explicit Watched(const std::string& scales = "[1]") {
    project.rule("things", R"({"kind": "sprites", "source": "art", "export": ["json-hash"],
                               "atlas": {"max_size": 8, "scales": )" +
                               scales + "}}");
    for (uint8_t number = 0; number < 5; ++number) paint(std::string(1, static_cast<char>('a' + number)), box, number);
    project.disk.pass_time(3);
    REQUIRE_FALSE(session.run().failed);
  }

  void paint(const std::string& name, const Rect& rect, uint8_t red) {
    project.write("art/" + name + ".png", block(side, rect, {red, 40, 40, 255}));
  }

  /// Tells the session of one save, and compares what it bakes with a clean bake.
  AtlasReport after_saving(const std::string& name) {
    AtlasReport report = session.run({.files = {"art/" + name + ".png"}});
    CHECK(differing(project.output("things"), project.clean_bake("things")).empty());
    return report;
  }

  TestProject project;
  KeptSession session{project, "things"};
};

}  // namespace

TEST_CASE("a repaint that keeps its trim box packs nothing", "[session]") {
  Watched watched(GENERATE("[1]", "[1, 0.5]"));
  watched.paint("b", box, 100);
  const AtlasReport kept = watched.after_saving("b");
  CHECK(kept.counters.layouts_packed == 0);
  CHECK(kept.is_partly_checked);

  watched.paint("b", box, 101);
  CHECK(watched.project.bake_ok("things").counters.layouts_packed == 0);
}

TEST_CASE("a kept session reads only the file that was saved", "[session]") {
  Watched watched;
  watched.paint("b", box, 100);
  std::set<std::string> asked;
  watched.project.disk.before_call = [&](std::string_view /*call*/, const std::string& path) {
    if (path.starts_with("/project/art")) asked.insert(path);
  };
  CHECK(watched.session.run({.files = {"art/b.png"}}).is_partly_checked);
  CHECK(asked == std::set<std::string>{"/project/art/b.png"});
}

TEST_CASE("a repaint that changes the layout is packed again", "[session]") {
  Watched watched;
  SECTION("its box grows") { watched.paint("b", {2, 2, 7, 7}, 1); }
  SECTION("it becomes equal to another sprite") { watched.paint("b", box, 0); }
  SECTION("it stops being equal to another") {
    watched.paint("b", box, 0);
    watched.after_saving("b");
    watched.paint("b", box, 77);
  }
  const Counters counters = watched.after_saving("b").counters;
  CHECK(counters.layouts_packed == 1);
  CHECK(counters.units_described == 1);
}

TEST_CASE("a fresh session describes only the units that an edit touched", "[session]") {
  Watched watched;
  const auto bake = [&] {
    const Counters counters = watched.project.bake_ok("things").counters;
    CHECK(differing(watched.project.output("things"), watched.project.clean_bake("things")).empty());
    return std::pair(counters.units_described, counters.is_reassembled);
  };
  watched.paint("b", box, 100);
  CHECK(bake() == std::pair<size_t, bool>(1, false));
  watched.paint("ab", box, 101);
  CHECK(bake() == std::pair<size_t, bool>(1, true));
  watched.project.erase("art/a.png");
  CHECK(bake() == std::pair<size_t, bool>(0, true));
  watched.project.erase("out/things/page-1.png");
  CHECK(bake() == std::pair<size_t, bool>(0, false));
}

TEST_CASE("a file that is saved after the check, and then drawn, is found out", "[session]") {
  Watched watched;
  watched.project.rule("things", R"({"kind": "sprites", "source": "art"})");
  watched.session.run();
  watched.paint("b", box, 100);
  watched.paint("c", box, 101);
  CHECK_FALSE(watched.after_saving("b").failed);
}

TEST_CASE("the check that follows a repaint finds a save that was not heard of", "[session]") {
  Watched watched;
  watched.paint("b", box, 100);
  watched.paint("c", box, 101);
  CHECK(watched.session.run({.files = {"art/b.png"}}).is_partly_checked);
  CHECK(watched.session.run().is_stale());
  CHECK(differing(watched.project.output("things"), watched.project.clean_bake("things")).empty());
}

TEST_CASE("a check that meets a half-written file reports no error", "[session]") {
  Watched watched;
  const Project project = watched.project.project();
  Watcher watcher(project, {}, {}, true);
  Progress progress;
  std::vector<bool> failures;
  const auto bake = [&] {
    watcher.bake(progress, [&](const AtlasReport& report, double /*seconds*/) { failures.push_back(report.failed); });
  };
  bake();
  watched.project.write("art/b.png", "");
  watcher.wait();
  bake();
  const bool is_finished = GENERATE(true, false);
  if (is_finished) watched.paint("b", box, 100);
  watcher.wait();
  bake();
  CHECK(failures == std::vector<bool>{false, !is_finished});
}

}  // namespace spritebake
