// The system's own disk keeps the promises of the interface. scripts/test-windows runs this under wine.
#include "platform/disk.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "bake/baker.hpp"
#include "codecs/png_writer.hpp"
#include "kinds/kinds.hpp"
#include "platform/files.hpp"
#include "platform/spool.hpp"
#include "platform/system.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {
namespace {

/// A new folder under the current one, which goes when the test ends.
struct Scratch {
  Scratch() { make_folders(disk, root); }
  ~Scratch() {
    Diagnostics().attempt([&] { remove_tree(root); });
  }

  std::string operator/(std::string_view name) const { return join_path(root, name); }
  std::string read(std::string_view name) const { return read_file(disk, *this / name, 1 << 20).bytes; }

  void write(std::string_view name, std::string_view bytes) const {
    make_folders(disk, parent_of(*this / name));
    replace_file(disk, *this / name, bytes);
  }

  void remove_tree(const std::string& folder) const {
    for (const auto& [name, kind] : disk.list(folder)) {
      kind == FileKind::folder ? remove_tree(join_path(folder, name)) : disk.remove(join_path(folder, name));
    }
    disk.remove_folder(folder);
  }

  Disk& disk = system_disk();
  std::string root = fmt::format("scratch-{}", std::random_device()());
};

}  // namespace

TEST_CASE("files are written, listed, replaced and removed, whatever their names' letters and length") {
  const Scratch scratch;
  Disk& disk = scratch.disk;
  const std::string folder = fmt::format("{0}/{0}/{0}", std::string(120, 'x'));
  const std::string name = folder + "/\u5263 \U0001F408.png";
  scratch.write(name, "old");
  const FileStat old = disk.stat(scratch / name);
  scratch.write(name, "newer");
  CHECK(scratch.read(name) == "newer");
  CHECK(disk.stat(scratch / name) != old);
  REQUIRE(disk.list(scratch / folder).size() == 1);
  CHECK(disk.list(scratch / folder).front().name == file_name(name));
  CHECK_THROWS_AS(disk.open(scratch / name, OpenMode::create), DiskError);
  CHECK_FALSE(disk.remove_folder(scratch / folder));
  CHECK_FALSE(disk.stat(scratch / name + "/inside").exists());
  disk.remove(scratch / name);
  disk.remove(scratch / name);
  CHECK(disk.remove_folder(scratch / folder));
}

TEST_CASE("a file is the same under every spelling of its path, and keeps its date") {
  const Scratch scratch;
  Disk& disk = scratch.disk;
  scratch.write("a/one", "1");
  scratch.write("a/two", "1");
  const std::string real = disk.real_path(scratch / "a/one");
  CHECK(is_absolute(real));
  CHECK(disk.real_path(scratch / "a/../a/./new/file") == parent_of(real) + "/new/file");
  CHECK(disk.stat(real).is_same_file(disk.stat(scratch / "a/one")));
  CHECK_FALSE(disk.stat(real).is_same_file(disk.stat(scratch / "a/two")));

  const int64_t date = 1'600'000'000'000'000'000;
  set_file_date(real, date);
  CHECK(disk.stat(real).modified_ns == date);
  CHECK(disk.stat(real).changed_ns > date);
}

TEST_CASE("a file that is removed while it is open is no error to look at, and its name comes free") {
  const Scratch scratch;
  Disk& disk = scratch.disk;
  scratch.write("a", "old");
  std::unique_ptr<File> reader = disk.open(scratch / "a", OpenMode::read);
  disk.remove(scratch / "a");
  CHECK_NOTHROW(disk.stat(scratch / "a"));
  CHECK_NOTHROW(disk.stat_link(scratch / "a"));
  CHECK_NOTHROW(disk.remove(scratch / "a"));
  reader.reset();
  CHECK_FALSE(disk.stat(scratch / "a").exists());
  write_new_file(disk, scratch / "a", "new");
  CHECK(scratch.read("a") == "new");
}

TEST_CASE("a file keeps its identity when it is opened or renamed, and no other has it") {
  const Scratch scratch;
  Disk& disk = scratch.disk;
  scratch.write("a", "1");
  const FileStat before = disk.stat(scratch / "a");
  disk.rename(scratch / "a", scratch / "b");
  scratch.write("a", "1");
  CHECK(before.is_same_file(disk.stat(scratch / "b")));
  CHECK(before.is_same_file(disk.open(scratch / "b", OpenMode::read)->stat()));
  CHECK_FALSE(before.is_same_file(disk.stat(scratch / "a")));
  CHECK_FALSE(before.is_same_file(disk.stat(scratch.root)));
}

TEST_CASE("a spool gives back what it was given, from memory or from its file") {
  Spool spool(system_disk(), 4);
  const std::vector<std::string> texts = {"", "abc", "defgh", "i", "jklmnop"};
  for (const std::string& text : texts) spool.put(text, text);
  CHECK(spool.names() == texts);
  for (const std::string& text : texts) CHECK(spool.get(text) == text);
  CHECK_FALSE(spool.contains("other"));
}

TEST_CASE("a folder has one lock, which leaves nothing in it") {
  const Scratch scratch;
  Disk& disk = scratch.disk;
  auto lock = disk.lock_folder(scratch.root, false);
  REQUIRE(lock);
  CHECK_FALSE(disk.lock_folder(disk.real_path(scratch.root), false));
  CHECK(disk.list(scratch.root).empty());
  lock.reset();
  CHECK(disk.lock_folder(scratch.root, false));
  CHECK_FALSE(disk.lock_folder(scratch / "absent", true));
}

TEST_CASE("a scratch file is read where it was written") {
  const std::unique_ptr<File> file = system_disk().open_scratch();
  file->write(5, "abc");
  std::string bytes(4, '-');
  CHECK(file->read(6, bytes) == 2);
  CHECK(bytes == "bc--");
}

TEST_CASE("a page that a game has open is replaced, or else named, and the atlas stays whole") {
  const Scratch scratch;
  const Project project(scratch.disk, all_kinds(), scratch.root);
  Progress silent;
  const auto bake = [&](Rgba color) {
    scratch.write("art/a.png", encode_png(Image({4, 4}, color)));
    return Baker(project, {}, silent).run("a", Goal::publish);
  };
  scratch.write("rules/a.json", R"({"kind": "sprites", "source": "art"})");
  REQUIRE_FALSE(bake({1, 2, 3, 255}).failed);
  const std::string before = scratch.read("out/a/manifest.json") + scratch.read("out/a/page-0.png");

  std::ifstream game(scratch / "out/a/page-0.png");
  const AtlasReport report = bake(white_pixel);
  CHECK(report.failed == windows_paths);
  if (report.failed) {
    CHECK_THAT(said(report), mentions("page-0.png: error: cannot replace this file: another program has it open"));
    CHECK(scratch.read("out/a/manifest.json") + scratch.read("out/a/page-0.png") == before);
    CHECK(scratch.disk.list(scratch / "out/a").size() == 3);
  }

  // This time the game lets go while the bake is trying.
  std::thread player([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    game.close();
  });
  const AtlasReport later = bake(white_pixel);
  player.join();
  CHECK(said(later).empty());
}

TEST_CASE("Windows has drives and shares for roots") {
  if (!windows_paths) {
    CHECK_FALSE(is_absolute("C:/art"));
    return;
  }
  CHECK(tidy_path(R"(\\?\C:\art\)") == "C:/art");
  CHECK(tidy_path(R"(C:\)") == "C:/");
  CHECK(parent_of("C:/art") == "C:/");
  CHECK(join_path("project", "D:/art") == "D:/art");
  CHECK(normal_path(typed_path(R"(\\?\UNC\host\share\a\..\..\b)")) == "//host/share/b");
  CHECK(relative_path("C:/a", "c:/b") == "../b");
  CHECK(relative_path("C:/a", "D:/b") == "D:/b");
}

}  // namespace spritebake
