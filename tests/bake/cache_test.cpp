#include "cache/cache.hpp"

#include "cache/pixel_store.hpp"
#include "support/catch.hpp"
#include "support/sprite_project.hpp"

namespace spritebake {
namespace {

constexpr const char* database = "/cache/cache.db";

Cache open_cache(MemoryDisk& disk, Cache::Access access = Cache::Access::write) {
  static Progress unheard;
  return {disk, "/cache", access, unheard};
}

}  // namespace

TEST_CASE("a damaged entry is a counted miss, and is then replaced") {
  MemoryDisk disk;
  open_cache(disk).put_blob(hash_of(1), "precious data");
  std::string bytes = disk.content(database);
  bytes[bytes.find("precious")] = 'q';
  disk.save(database, bytes);
  Cache cache = open_cache(disk);
  CHECK_FALSE(cache.blob(hash_of(1)));
  CHECK(cache.damaged_entries() == 1);
  cache.put_blob(hash_of(1), "again");
  CHECK(cache.blob(hash_of(1)) == "again");
}

TEST_CASE("a file that is no database, or is another build's, is started afresh") {
  MemoryDisk disk;
  open_cache(disk).put_blob(hash_of(1), "old");
  std::string bytes = disk.content(database);
  constexpr size_t user_version = 60;
  bytes[GENERATE(size_t{0}, user_version + 3)] ^= 1;
  disk.save(database, bytes);
  Cache cache = open_cache(disk);
  CHECK_FALSE(cache.blob(hash_of(1)));
  cache.put_blob(hash_of(1), "new");
  CHECK(cache.blob(hash_of(1)) == "new");
}

TEST_CASE("a cache that is opened for reading keeps nothing") {
  MemoryDisk disk;
  open_cache(disk, Cache::Access::read).put_blob(hash_of(1), "x");
  CHECK_FALSE(disk.exists("/cache"));
}

TEST_CASE("shrinking drops what this run did not use first") {
  MemoryDisk disk;
  for (int i = 0; i < 20; ++i) open_cache(disk).put_blob(hash_of(i), std::string(100'000, 'x'));
  {
    Cache cache = open_cache(disk);
    CHECK(cache.blob(hash_of(0)));
    cache.shrink_to(400'000);
  }
  CHECK(disk.content(database).size() <= 400'000);
  Cache cache = open_cache(disk);
  CHECK(cache.blob(hash_of(0)));
  CHECK(cache.blob(hash_of(19)));
  CHECK_FALSE(cache.blob(hash_of(1)));
}

TEST_CASE("facts that no bake uses do not pile up") {
  MemoryDisk disk;
  {
    Cache cache = open_cache(disk);
    for (int i = 0; i < 50'000; ++i) cache.put_fact(hash_of(i), "fact");
  }
  {
    Cache cache = open_cache(disk);
    cache.load_facts();
    CHECK(cache.fact(hash_of(0)) == "fact");
    cache.shrink_to(UINT64_MAX);
  }
  Cache cache = open_cache(disk);
  cache.load_facts();
  CHECK(cache.fact(hash_of(0)) == "fact");
  CHECK(cache.fact(hash_of(49'999)) == "fact");
  CHECK_FALSE(cache.fact(hash_of(1)));
}

TEST_CASE("a bake goes on without a cache that it cannot write") {
  TestProject project = sprite_project(3);
  project.write(".spritebake", "a file in the way");
  CHECK_THAT(said(project.bake_ok("units")), mentions("working without the cache"));
}

TEST_CASE("the pixel store stays within its budget and keeps what is asked for") {
  PixelStore store(20'000);
  for (int i = 0; i < 50; ++i) {
    store.put(hash_of(i), share(whole_patch(Image({32, 32}))));
    CHECK(store.find(hash_of(0)));
    CHECK(store.bytes() <= 20'000);
  }
  CHECK_FALSE(store.find(hash_of(1)));
}

TEST_CASE("every kind gives the same bytes with no memory to keep pixels in") {
  TestProject project;
  project.copy_from_checkout("rules");
  project.copy_from_checkout("art_src");
  project.memory = 0;
  for (const std::string& name : project.project().rule_names()) {
    INFO(name);
    project.bake_ok(name);
    CHECK(differing(project.output(name), project.clean_bake(name)).empty());
  }
}

}  // namespace spritebake
