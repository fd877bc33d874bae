#include "support/catch.hpp"
#include "support/sprite_project.hpp"

namespace spritebake {
namespace {

TestProject project_of(const std::vector<std::string>& names) {
  TestProject project = sprite_project(0);
  for (const std::string& name : names) project.write(unit_file(name), Image({2, 2}, white_pixel));
  return project;
}

/// "walk: walk_1 walk_2", one for each animation.
std::vector<std::string> animations_of(TestProject& project) {
  project.bake_ok("units");
  std::vector<std::string> found;
  for (const Json& animation : project.manifest("units").at("animations").members()) {
    found.push_back(animation.key() + ":");
    for (const Json& frame : animation.items()) found.back() += " " + frame.at("sprite").string();
  }
  return found;
}

}  // namespace

TEST_CASE("a sprite is named by its path; hidden files and other endings are skipped") {
  TestProject project = project_of({"a", "sub/a", "v1.2", ".hidden", ".git/x"});
  project.write("art_src/units/LOUD.PNG", project.read(unit_file("a")));
  project.write("art_src/units/notes.txt", "");
  CHECK(said(project.bake_ok("units")).empty());
  CHECK(project.sprite_names("units") == std::set<std::string>{"LOUD", "a", "sub/a", "v1.2"});
}

TEST_CASE("sprites come back exact under every setting") {
  std::mt19937 random(1);
  TestProject project = sprite_project(0);
  std::vector<Image> images = {Image({9, 34})};
  for (int i = 1; i < 30; ++i) {
    paste(images.emplace_back(Size{40, 30}), random_image({i, 30 - i}, random), {i % 7, i % 3});
  }
  for (size_t i = 0; i < images.size(); ++i) project.write(unit_file(std::to_string(i)), images[i]);
  write_units_rule(project, GENERATE("{}", R"({"trim": false, "max_size": 90})", R"({"padding": 0, "max_size": 29})",
                                     R"({"padding": 7, "compression": "best"})"));
  project.bake_ok("units");
  for (size_t i = 0; i < images.size(); ++i)
    CHECK(project.sprite("units", std::to_string(i)) == without_hidden(images[i]));
}

TEST_CASE("numbered names form animations in numeric order") {
  TestProject project = project_of({"walk_10", "walk_2", "walk_01", "run/0", "run/1", "solo1", "x2y", "x3y",
                                    "big 99999999999999999999999", "big 5"});
  CHECK(animations_of(project) == std::vector<std::string>{"big: big 5 big 99999999999999999999999", "run: run/0 run/1",
                                                           "walk: walk_01 walk_2 walk_10"});
  project.rule("units", R"({"kind": "sprites", "source": "art_src/units", "animations": false})");
  CHECK(animations_of(project).empty());
}

TEST_CASE("groups that would share a name form none, and only check says so") {
  TestProject project = project_of({"a_1", "a_2", "a-1", "a-2"});
  CHECK(animations_of(project).empty());
  CHECK(said(project.bake("units")).empty());
  CHECK_THAT(said(project.check("units")), mentions("would both be the animation \"a\""));
}

TEST_CASE("frames last as long as the rule says") {
  TestProject project = project_of({"a1", "a2"});
  project.rule("units", R"({"kind": "sprites", "source": "./art_src\\units/", "frame_ms": 40})");
  project.bake_ok("units");
  CHECK(project.manifest("units").at("animations").at("a").items()[1].at("ms").number() == 40);
}

TEST_CASE("the output and the cache are not sources, even under the source folder") {
  TestProject project = project_of({"a"});
  project.rule("units", R"({"kind": "sprites", "source": "."})");
  project.bake_ok("units");
  CHECK(project.bake_ok("units").changes.empty());
  CHECK(project.sprite_names("units") == std::set<std::string>{"art_src/units/a"});
}

}  // namespace spritebake
