// A bake restores its own files, removes those that it no longer wants, and touches no other.
#include <set>

#include "platform/files.hpp"
#include "publish/publisher.hpp"
#include "support/catch.hpp"
#include "support/sprite_project.hpp"

namespace spritebake {
namespace {

void replace_in(TestProject& project, const std::string& file, const std::string& from, const std::string& to) {
  std::string text = project.read(file);
  REQUIRE(text.find(from) != std::string::npos);
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  project.write(file, text);
}

void shrink_to_one_page(TestProject& project) { project.erase(unit_file("j")); }

void publish(MemoryDisk& disk, const Tree& files) {
  make_folders(disk, "/out");
  Publisher publisher(disk, "/out", {.owner = {Owner::Type::rule, "a"}}, {});
  std::set<std::string> names = {manifest_name};
  for (const auto& [name, bytes] : files) names.insert(name);
  publisher.expect(names);
  FileTable table;
  for (const auto& [name, bytes] : files) table[name] = publisher.offer(name, bytes);
  publisher.offer(manifest_name, write_manifest({.files = table}, write_lists({})));
  publisher.commit();
}

Tree published(const MemoryDisk& disk) {
  Tree files = disk.tree("/out");
  files.erase(manifest_name);
  return files;
}

}  // namespace

TEST_CASE("a deleted or altered output is restored, and nothing else is written") {
  TestProject project = sprite_project(10);
  project.bake_ok("units");
  const Tree good = project.output("units");
  const std::string name = GENERATE("page-1.png", "manifest.json", "provenance.json");
  std::string bytes = good.at(name);
  bytes[bytes.size() / 2] ^= 1;
  if (GENERATE(false, true)) {
    project.erase("out/units/" + name);
  } else {
    project.write("out/units/" + name, bytes);
  }
  if (GENERATE(false, true)) project.erase(".spritebake");
  CHECK(project.bake_ok("units").files_written() == 1);
  CHECK(project.output("units") == good);
}

TEST_CASE("an obsolete page goes and the artist's own stays, even with the cache and the manifest lost") {
  TestProject project = sprite_project(10);
  project.bake_ok("units");
  project.write("out/units/page-7.png", "mine");
  shrink_to_one_page(project);
  project.erase(".spritebake");
  if (GENERATE(false, true)) project.erase("out/units/manifest.json");
  project.bake_ok("units");
  CHECK(differing(project.output("units"), project.clean_bake("units")) == std::vector<std::string>{"page-7.png"});
  CHECK(project.read("out/units/page-7.png") == "mine");
}

TEST_CASE("a damaged manifest cannot claim the artist's file") {
  TestProject project = sprite_project(10);
  project.bake_ok("units");
  project.write("out/units/page-7.png", "mine");
  replace_in(project, "out/units/manifest.json", "page-1.png", "page-7.png");
  project.bake_ok("units");
  CHECK(project.read("out/units/page-7.png") == "mine");
}

TEST_CASE("a file that no bake wrote is not overwritten") {
  TestProject project = sprite_project(10);
  const std::string name = GENERATE("page-1.png", "manifest.json");
  project.write("out/units/" + name, R"({"name": "my web app"})");
  const Tree before = project.output("units");
  CHECK_THAT(said(project.bake("units")), mentions(name + ": error: a file that no bake wrote"));
  CHECK(project.output("units") == before);
}

TEST_CASE("nothing is written before a foreign file stops the bake") {
  TestProject project = sprite_project(10);
  project.write("out/units/provenance.json", "mine");
  std::vector<std::string> created;
  project.disk.before_call = [&](std::string_view call, const std::string& path) {
    if (call == "create" && path.starts_with("/project/out/")) created.push_back(path);
  };
  CHECK(project.bake("units").failed);
  CHECK(created.empty());
}

TEST_CASE("an output may turn from a file into a folder and back, whenever the process is killed") {
  const Tree file = {{"hat", "file"}};
  const Tree folder = {{"hat/red/a.png", "a"}, {"hat/b.png", "b"}};
  const bool to_folder = GENERATE(false, true);
  const Tree& from = to_folder ? file : folder;
  const Tree& to = to_folder ? folder : file;
  MemoryDisk disk;
  publish(disk, from);
  disk.before_call = [&](std::string_view /*call*/, const std::string& /*path*/) {
    for (const Tree* wanted : {&from, &to}) {
      MemoryDisk killed = disk;
      publish(killed, *wanted);
      REQUIRE(published(killed) == *wanted);
    }
  };
  publish(disk, to);
  CHECK(published(disk) == to);
}

TEST_CASE("a folder that holds a foreign file does not make way for an output") {
  MemoryDisk disk;
  publish(disk, {{"hat/a.png", "a"}});
  disk.save("/out/hat/mine.txt", "mine");
  const Tree before = disk.tree("/out");
  CHECK_THROWS_AS(publish(disk, {{"hat", "file"}}), Error);
  CHECK(disk.tree("/out") == before);
}

TEST_CASE("an atlas can be removed from a full disk") {
  TestProject project = sprite_project(10);
  project.bake_ok("units");
  project.disk.before_call = [](std::string_view call, const std::string& path) {
    if (call == "write" || call == "create" || call == "make_folder")
      throw DiskError(path, call, DiskFault::full, "no space left");
  };
  Progress progress;
  CHECK(said(Baker(project.project(), {}, progress).remove("units", false)).empty());
  CHECK(project.output("units").empty());
}

TEST_CASE("a flipped bit in the owner's name does not make the folder another's") {
  TestProject project = sprite_project(1);
  project.bake_ok("units");
  const Tree good = project.output("units");
  replace_in(project, "out/units/provenance.json", R"("units")", R"("unitr")");
  project.erase(".spritebake");
  project.bake_ok("units");
  CHECK(project.output("units") == good);
}

TEST_CASE("no name in a manifest or a journal leads out of the folder") {
  TestProject project = sprite_project(10);
  project.bake_ok("units");
  project.write("out/victim.png", project.read("out/units/page-1.png"));
  replace_in(project, "out/units/manifest.json", "page-1.png", "../victim.png");
  replace_in(project, "out/units/provenance.json", "page-1.png", "/project/out/victim.png");
  project.write("out/units/.journal", R"({"format": 1, "files": ["../victim.png", "/project/out/victim.png"]})");
  project.disk.before_call = [](std::string_view /*call*/, const std::string& path) {
    if (path.find("victim") != std::string::npos) throw Error({path}, "was touched");
  };
  CHECK(said(project.bake("units")).empty());
}

TEST_CASE("the output of a newer release is left alone") {
  TestProject project = sprite_project(1);
  project.bake_ok("units");
  for (const char* file : {"out/units/manifest.json", "out/units/provenance.json"}) {
    replace_in(project, file, R"("format": 1)", R"("format": 2)");
  }
  CHECK_THAT(said(project.bake("units")), mentions("from a newer spritebake"));
}

}  // namespace spritebake
