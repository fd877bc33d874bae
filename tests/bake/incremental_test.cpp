// Work is proportional to the edit, and the result is that of a clean bake.
#include <random>

#include "base/parallel.hpp"
#include "codecs/png_writer.hpp"
#include "support/catch.hpp"
#include "support/sprite_project.hpp"

namespace spritebake {
namespace {

const Image green_unit = block({24, 24}, {2, 2, 20, 20}, {0, 200, 0, 255});

bool equals_clean_bake(TestProject& project) { return project.output("units") == project.clean_bake("units"); }

}  // namespace

TEST_CASE("a cold bake decodes each file once") {
  TestProject project = sprite_project(20);
  const AtlasReport report = project.bake_ok("units");
  CHECK(report.counters.files_decoded == 20);
  CHECK(report.counters.invalidated == 20);
  CHECK(report.counters.pages_encoded == 3);
}

TEST_CASE("a check finds one changed byte anywhere in a large file") {
  TestProject project;
  const std::string path = TestProject::path("file");
  // The check reads 128 KiB at a time.
  for (const size_t size : {1U, 131'071U, 131'072U, 131'073U, 262'144U, 300'000U}) {
    const std::string bytes(size, 'a');
    Observation seen{.stat = {.size = size}, .digest = hash_bytes(bytes)};
    project.write("file", bytes);
    CHECK(file_is_unchanged(project.disk, path, seen));
    for (const size_t at : {size_t{0}, size / 2, size - 1}) {
      project.write("file", std::string(bytes).replace(at, 1, "b"));
      CHECK_FALSE(file_is_unchanged(project.disk, path, seen));
    }
  }
}

TEST_CASE("a bake with nothing to do opens no source and writes no output") {
  TestProject project = sprite_project(20);
  project.bake_ok("units");
  int touched = 0;
  project.disk.before_call = [&](std::string_view call, const std::string& path) {
    const bool opens_source = call == "open" && !path.starts_with("/project/out");
    if (opens_source || (call == "create" && path.starts_with("/project/out"))) ++touched;
  };
  CHECK(project.bake_ok("units").summary.sprites == 20);
  CHECK(touched == 0);
}

TEST_CASE("a large file that is saved at the same size is read once, and decoded only if it changed") {
  TestProject project = sprite_project(3);
  std::string bytes = project.read(unit_file("a")) + std::string(8 << 20, 'x');
  project.write(unit_file("a"), bytes);
  project.bake_ok("units");
  int opened = 0;
  project.disk.before_call = [&](std::string_view call, const std::string& path) {
    if (call == "open" && path.ends_with(unit_file("a"))) ++opened;
  };
  for (const char last : {'y', 'y', 'z'}) {
    const bool has_changed = std::exchange(bytes.back(), last) != last;
    project.disk.pass_time(3);
    project.write(unit_file("a"), bytes);
    opened = 0;
    const AtlasReport report = project.bake_ok("units");
    CHECK(opened == 1);
    CHECK(report.counters.files_decoded == (has_changed ? 1U : 0U));
    CHECK(report.changes.empty() != has_changed);
  }
}

TEST_CASE("saving a file unchanged, or reformatting the rule, writes nothing") {
  TestProject project = sprite_project(3);
  project.bake_ok("units");
  project.write(unit_file("a"), project.read(unit_file("a")));
  write_units_rule(project, "{\r\n  \"max_size\": 64, // small\r\n}");
  const AtlasReport report = project.bake_ok("units");
  CHECK(report.changes.empty());
  CHECK(report.counters.files_decoded == 0);
}

TEST_CASE("a repaint remakes one sprite and one page, and says why") {
  TestProject project = sprite_project(20);
  project.bake_ok("units");
  project.write(unit_file("b"), green_unit);
  project.options.explain = true;
  const Tree before = project.output("units");
  const AtlasReport foreseen = project.status("units");
  CHECK(project.output("units") == before);
  const AtlasReport report = project.bake_ok("units");
  CHECK(report.counters.invalidated == 1);
  CHECK(report.counters.pages_encoded == 1);
  CHECK(report.files_written() == 3);
  CHECK(report.reasons == foreseen.reasons);
  CHECK_THAT(join(report.reasons, "\n"), mentions("render b: it reads art_src/units/b.png"));
  CHECK(equals_clean_bake(project));
}

TEST_CASE("a save within the clock tick of the last bake is noticed") {
  TestProject project = sprite_project(1);
  // Padded after its end, so that both versions have one size.
  const auto padded = [](const Image& image) {
    std::string file = encode_png(image);
    file.resize(500);
    return file;
  };
  project.write(unit_file("a"), padded(block({24, 24}, {2, 2, 20, 20})));
  project.bake_ok("units");
  const FileStat before = project.disk.stat(TestProject::path(unit_file("a")));
  project.write(unit_file("a"), padded(green_unit));
  REQUIRE(project.disk.stat(TestProject::path(unit_file("a"))) == before);
  project.bake_ok("units");
  CHECK(project.sprite("units", "a") == green_unit);
}

TEST_CASE("a save between two reads of a file restarts the atlas") {
  TestProject project = sprite_project(3);
  project.memory = 0;
  int opened = 0;
  project.disk.before_call = [&](std::string_view call, const std::string& path) {
    if (call == "open" && path.ends_with("/b.png") && ++opened == 2) project.write(unit_file("b"), green_unit);
  };
  project.bake_ok("units");
  CHECK(opened > 2);
  CHECK(equals_clean_bake(project));
}

TEST_CASE("a file that grows just before it is read is not taken for cut short") {
  TestProject project = sprite_project(1);
  std::mt19937 random(1);
  const Image longer = random_image({24, 24}, random);
  project.disk.before_call = [&](std::string_view call, const std::string& path) {
    if (call == "read" && path.ends_with("/a.png")) project.write(unit_file("a"), longer);
  };
  project.bake_ok("units");
  CHECK(project.sprite("units", "a") == without_hidden(longer));
}

TEST_CASE("an interrupted bake keeps its finished pages and counts the rest as pending") {
  TestProject project = sprite_project(20);
  struct Killed {};
  project.disk.before_call = [](std::string_view call, const std::string& path) {
    if (call == "create" && path.find(".staged-") != std::string::npos) throw Killed();
  };
  with_threads(1, [&] { CHECK_THROWS_AS(project.bake("units"), Killed); });
  project.disk.before_call = nullptr;
  CHECK(project.status("units").counters.resumed == 2);
  const AtlasReport report = project.bake_ok("units");
  CHECK(report.counters.invalidated == 0);
  CHECK(report.counters.pages_encoded == 2);
  CHECK(report.counters.resumed == 2);
  CHECK(equals_clean_bake(project));
}

TEST_CASE("warnings are replayed, so --strict fails warm as it does cold") {
  TestProject project = sprite_project(1);
  project.write("art_src/units/photo.xcf", "");
  const std::string cold = said(project.bake_ok("units"));
  CHECK_THAT(cold, mentions("photo.xcf: warning: skipped"));
  project.options.strict = true;
  const AtlasReport warm = project.bake("units");
  CHECK(warm.failed);
  CHECK(said(warm) == cold);
}

TEST_CASE("an atlas with errors reports them all and keeps its output") {
  TestProject project = sprite_project(3);
  project.bake_ok("units");
  const Tree good = project.output("units");
  project.write(unit_file("a"), "not a picture");
  project.write(unit_file("b"), Image({65, 1}, white_pixel));
  write_units_rule(project, R"({"max_size": 64, "trm": true, "padding": -1})");
  const AtlasReport report = project.bake("units");
  CHECK(report.failed);
  CHECK(report.diagnostics.size() == 4);
  CHECK(project.output("units") == good);
}

TEST_CASE("other atlases add nothing to what a bake asks of the disk", "[incremental]") {
  const auto paths_resolved_among = [](int atlases) {
    TestProject project;
    project.write("art/dot.png", block({2, 2}, {0, 0, 2, 2}));
    for (int number = 0; number < atlases; ++number)
      project.rule(fmt::format("a{}", number), R"({"kind": "sprites", "source": "art"})");
    project.bake_ok("a1");
    project.disk.pass_time(3);
    project.bake_ok("a0");
    project.disk.before_call = [&](std::string_view call, const std::string& path) {
      CHECK_FALSE((call == "list" && path == TestProject::path("out")));
    };
    with_threads(1, [&] { project.bake_ok("a0"); });
    return project.disk.paths_resolved;
  };
  CHECK(paths_resolved_among(2) == paths_resolved_among(40));
}

}  // namespace spritebake
