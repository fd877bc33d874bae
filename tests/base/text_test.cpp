#include "base/text.hpp"

#include "base/hash.hpp"
#include "base/path.hpp"
#include "support/catch.hpp"

namespace spritebake {

TEST_CASE("a mistyped word gets the nearest, and a strange one the list") {
  CHECK(suggest("paddnig", {"trim", "padding"}) == R"(did you mean "padding"?)");
  CHECK(suggest("TRIM", {"trim", "padding"}) == R"(did you mean "trim"?)");
  CHECK(suggest("zebra", {"trim", "padding"}) == R"(the choices are "trim", "padding")");
}

TEST_CASE("counts and sizes read well") {
  CHECK(count_of(1, "page") == "1 page");
  CHECK(count_of(2'000'000, "sprite") == "2,000,000 sprites");
  CHECK(byte_size(999'999) == "1.0 MB");
}

TEST_CASE("a digest is the one that xxh128sum prints") {
  CHECK(to_hex(hash_bytes("")) == "99aa06d3014798d86001c324468d497f");
  CHECK(parse_digest("99aa06d3014798d86001c324468d497f") == hash_bytes(""));
  CHECK_FALSE(parse_digest("99aa06d3014798d86001c324468d497g"));
  CHECK(hash_of("ab", "c") != hash_of("a", "bc"));
}

TEST_CASE("only plain relative names count as contained") {
  CHECK(is_contained_name("a/b..c.png"));
  for (const char* name : {"", "/a", "../a", "a/../../b", "a//b", "a/.", "a\\b", "C:a"}) {
    INFO(name);
    CHECK_FALSE(is_contained_name(name));
  }
}

}  // namespace spritebake
