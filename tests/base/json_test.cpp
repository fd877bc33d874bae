#include "base/json.hpp"

#include "base/json_writer.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

Digest digest_of(std::string text) { return JsonFile("a.json", std::move(text)).root().digest(); }

std::string parse_error(const std::string& text) {
  return error_of([&] { JsonFile("a.json", text); });
}

}  // namespace

TEST_CASE("JSON as editors save it has the value of clean JSON") {
  const Digest clean = digest_of(R"({"a": [1, 2], "b": "x"})");
  CHECK(digest_of("\xEF\xBB\xBF{\r\n // note\r\n \"a\": [1, 2.0, /* c */],\r\n \"b\": \"\\u0078\",\r\n} // end") ==
        clean);
  CHECK(digest_of(R"({"$schema": "rule.json", "a": [1, 2], "b": "x"})") == clean);
  CHECK(digest_of(R"({"b": "x", "a": [1, 2]})") != clean);
  CHECK(digest_of(R"({"a": [1, 2], "b": "y"})") != clean);
}

TEST_CASE("values and keys know their line and column") {
  const JsonFile file("a.json", "{\n  \"é\": /* x */ 12, // y\n  \"b\": [true, \"p\\n\\u00e9q\"]\n}");
  CHECK(to_string(file.root().at("é").key_position()) == "a.json:2:3");
  CHECK(to_string(file.root().at("é").position()) == "a.json:2:16");
  const Json& text = file.root().at("b").items()[1];
  CHECK(to_string(text.position()) == "a.json:3:15");
  CHECK(to_string(text.position_within(4)) == "a.json:3:25");
}

TEST_CASE("a value of the wrong type or range is an error at its place") {
  const JsonFile file("a.json", R"({"n": 1.5, "s": "big"})");
  const Json& root = file.root();
  CHECK_THAT(error_of([&] { root.at("n").integer(0, 9); }),
             mentions("a.json:1:7: error: \"n\" must be a whole number"));
  CHECK_THAT(error_of([&] { root.at("n").number(2, 9); }), mentions("from 2 to 9"));
  CHECK_THAT(error_of([&] { root.at("s").number(); }), mentions("must be a number, not a string"));
  CHECK_THAT(error_of([&] { root.at("s").choice({"small", "bigg"}); }), mentions("did you mean \"bigg\"?"));
  CHECK_THAT(error_of([&] { root.at("t"); }), mentions("\"t\" is missing"));
}

TEST_CASE("of duplicate keys the last value takes the first place") {
  const JsonFile file("a.json", R"({"a": 1, "b": 2, "a": 3})");
  REQUIRE(file.root().members().size() == 2);
  CHECK(file.root().members()[0].number() == 3);
  CHECK(file.duplicate_keys().size() == 1);
}

TEST_CASE("members that were not asked for are left empty") {
  const JsonFile file("a.json", R"({"big": {"x": [1, {"y": 2}]}, "wanted": [7]})", {"wanted"});
  CHECK(file.root().at("big").members().empty());
  CHECK(to_string(file.root().at("wanted").items()[0].position()) == "a.json:1:42");
}

TEST_CASE("broken JSON gets a message that names the cause") {
  CHECK_THAT(parse_error(""), mentions("empty"));
  CHECK_THAT(parse_error("{\n\"a\" 1}"), mentions("a.json:2:5"));
  CHECK_THAT(parse_error(std::string(100'000, '[')), mentions("256"));
  CHECK(parse_error(std::string(256, '[') + std::string(256, ']')).empty());
  CHECK_THAT(parse_error(std::string("\xFF\xFE{\0}\0", 6)), mentions("UTF-16"));
  CHECK_THAT(parse_error("{\"a\": \"caf\xE9\"}"), mentions("not UTF-8"));
  CHECK_THAT(parse_error("{\n<<<<<<< ours\n"), mentions("a.json:2:1: error: this file holds merge-conflict markers"));
  CHECK_THAT(parse_error(R"({"a": "art\src"})"), mentions("backslash"));
}

TEST_CASE("any text survives being written as JSON") {
  const std::string text = "q\"\\ \n\t\x01 テスト";
  CHECK(JsonFile("a.json", json_string(text)).root().string() == text);
  CHECK(json_string("a\xFFz") == R"("a\ufffdz")");
}

TEST_CASE("the writer sorts members at any depth, in either layout, unless it is told to keep their order") {
  JsonWriter json;
  json.object(JsonWriter::lines).key("z").object().member("b", 1).member("a\"", true).member("a", 0.5).end();
  json.key("y").object().keep_order().member("x", "1").key("w").null().end();
  json.key("list").array(JsonWriter::lines).list({1, -2}).object(JsonWriter::lines);
  CHECK(json.take() == R"({
  "list": [
    [1, -2],
    {}
  ],
  "y": {"x": "1", "w": null},
  "z": {"a": 0.5, "a\"": true, "b": 1}
})");
}

TEST_CASE("a number that a double cannot hold is an error") {
  CHECK_THAT(parse_error("[1e-400]"), mentions("out of range"));
  CHECK(parse_error("[0e-400, 1e-320]").empty());
}

TEST_CASE("columns count characters on a very long line too") {
  std::string text = "\n[";
  for (int i = 0; i < 1000; ++i) text += "\"é\",";
  const JsonFile file("long.json", text + "]");
  int column = 2;
  for (const Json& item : file.root().items()) {
    REQUIRE(item.position() == Position{"long.json", 2, column});
    column += 4;
  }
}

TEST_CASE("an object that is written on all threads has the text of one that is not") {
  const auto write = [](JsonWriter& json, size_t i) { json.key(fmt::format("k{}", i)).list({1, 2}); };
  for (const size_t count : {0U, 1U, 1024U, 1025U, 5000U}) {
    JsonWriter alone(1);
    alone.object(JsonWriter::lines).keep_order();
    for (size_t i = 0; i < count; ++i) write(alone, i);
    CHECK(JsonWriter::object_in_parallel(1, count, write) == alone.take());
  }
}

}  // namespace spritebake
