// What differs between file systems: letter case, names that Windows refuses, and files that others hold open.
#include "support/catch.hpp"
#include "support/sprite_project.hpp"

namespace spritebake {

TEST_CASE("where case is ignored, a rule that is renamed to other case keeps its atlas") {
  TestProject project;
  project.disk.ignores_case = true;
  project.write("art/a.png", block({4, 4}, {0, 0, 4, 4}));
  const std::string rule = R"({"kind": "sprites", "source": "art"})";
  project.rule("UI", rule);
  project.bake_ok("UI");
  project.erase("rules/UI.json");
  project.rule("ui", rule);

  Progress silent;
  const auto remove_orphans = [&] { return Baker(project.project(), {}, silent).remove_orphans(false); };
  CHECK(remove_orphans().empty());
  project.bake_ok("ui");
  CHECK(remove_orphans().empty());
  CHECK(differing(project.output("ui"), project.clean_bake("ui")).empty());
  CHECK(project.project().output_names() == std::vector<std::string>{"ui"});
}

TEST_CASE("where case is ignored, a loose image that is renamed to other case stays") {
  TestProject project;
  project.disk.ignores_case = true;
  project.rule("hats", R"({"kind": "hats", "source": "art", "export": ["hedgewars"]})");
  for (const std::string name : {"zoo/hat", "zoo/Hat", "Zoo/Hat"}) {
    project.erase("art");
    project.write("art/" + name + ".png", block({32, 32}, {4, 4, 8, 8}));
    project.bake_ok("hats");
    CHECK(differing(project.output("hats"), project.clean_bake("hats")).empty());
    CHECK(project.output("hats").contains("icons/" + name + ".png"));
  }
}

TEST_CASE("check notes the names that would break a checkout elsewhere, and a bake does not") {
  TestProject project = sprite_project(1);
  for (const char* name : {"aux", "old./a", "what?", "Orc/a", "orc/b"})
    project.write(unit_file(name), block({4, 4}, {0, 0, 4, 4}));
  const std::string notes = said(project.check("units"));
  CHECK_THAT(notes, mentions("aux.png: note: Windows cannot check this out, since its name is that of a device"));
  CHECK_THAT(notes, mentions("old.: note: Windows cannot check this out, since its name ends with a dot"));
  CHECK_THAT(notes, mentions("what?.png: note: Windows cannot"));
  CHECK_THAT(notes, mentions(R"(orc: note: on Windows and macOS this is the same name as "art_src/units/Orc")"));
  CHECK(said(project.bake_ok("units")).empty());
}

TEST_CASE("any file that another program holds leaves the old atlas whole") {
  for (const std::string held : {"page-0.png", "page-1.png", "manifest.json", "provenance.json"}) {
    TestProject project = sprite_project(10);
    project.bake_ok("units");
    const Tree before = project.output("units");
    project.erase(unit_file("a"));
    project.disk.before_call = [&](std::string_view call, const std::string& path) {
      const bool is_blocked = call == "hold" || call == "rename" || call == "remove";
      if (is_blocked && file_name(path) == held) throw DiskError(path, call, DiskFault::in_use, "it is open");
    };
    CHECK_THAT(said(project.bake("units")), mentions(held));
    CHECK(differing(project.output("units"), before).empty());
  }
}

}  // namespace spritebake
