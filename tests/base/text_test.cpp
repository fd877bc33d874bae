#include "base/text.hpp"

#include <algorithm>
#include <random>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

/// Optimal string alignment, with the whole table filled in.
size_t plain_distance(const std::string& a, const std::string& b) {
  std::vector<std::vector<size_t>> table(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& cost = table[i][j];
      cost = i + j;
      if (i == 0 || j == 0) continue;
      cost = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = std::min(cost, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

}  // namespace

TEST_CASE("a mistyped word gets the nearest, and a strange one the list") {
  CHECK(suggest("paddnig", {"trim", "padding"}) == R"(did you mean "padding"?)");
  CHECK(suggest("TRIM", {"trim", "padding"}) == R"(did you mean "trim"?)");
  CHECK(suggest("zebra", {"trim", "padding"}) == R"(the choices are "trim", "padding")");
}

TEST_CASE("in a short list the suggestion is the first of the nearest words") {
  std::mt19937 random(1);
  const auto random_word = [&] {
    std::string word(1 + random() % 12, ' ');
    for (char& letter : word) letter = "abc"[random() % 3];
    return word;
  };
  std::vector<std::string> words(30);
  for (int round = 0; round < 500; ++round) {
    std::generate(words.begin(), words.end(), random_word);
    const std::string typed = random_word();
    size_t least = std::max<size_t>(2, typed.size() / 3) + 1;
    std::string wanted = "the choices are";
    for (const std::string& word : words) {
      const size_t distance = plain_distance(typed, word);
      if (distance >= least || distance >= std::max(typed.size(), word.size())) continue;
      least = distance;
      wanted = "did you mean " + in_quotes(word);
    }
    const std::string said = Suggester().among(typed, [&] { return Words(words.begin(), words.end()); });
    REQUIRE(said.substr(0, wanted.size()) == wanted);
  }
}

TEST_CASE("a long list is asked for once, and slips at either end of a word are found in it") {
  std::vector<std::string> words(2000);
  for (size_t i = 0; i < words.size(); ++i) words[i] = "Unit_" + std::to_string(i) + "_idle";
  int asked = 0;
  const auto list = [&] {
    ++asked;
    return Words(words.begin(), words.end());
  };
  const Suggester suggester;
  CHECK(suggester.among("nit_1234_idle", list) == R"(did you mean "Unit_1234_idle"?)");
  CHECK(suggester.among("UNIT_777_idel", list) == R"(did you mean "Unit_777_idle"?)");
  CHECK(suggester.among("zebra", list) == suggest("zebra", {words.begin(), words.end()}));
  CHECK(asked == 1);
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

TEST_CASE("base 64 is padded to whole groups, and decodes to the same bytes") {
  for (const auto& [bytes, text] : {std::pair("", ""),
                                    {"f", "Zg=="},
                                    {"fo", "Zm8="},
                                    {"foo", "Zm9v"},
                                    {"foo\xFF", "Zm9v/w=="},
                                    {"\xFB\xEF\xBE", "++++"}}) {
    CHECK(to_base64(bytes) == text);
    CHECK(from_base64(text) == bytes);
  }
}

TEST_CASE("only plain relative names count as contained") {
  CHECK(is_contained_name("a/b..c.png"));
  for (const char* name : {"", "/a", "../a", "a/../../b", "a//b", "a/.", "a\\b", "C:a"}) {
    INFO(name);
    CHECK_FALSE(is_contained_name(name));
  }
}

TEST_CASE("names that differ in case or in the encoding of an accent fold alike") {
  CHECK(fold_case("\u00C9P\u00C9E") == fold_case("e\u0301p\u00E9e"));
  CHECK(fold_case("Stra\u00DFe") == fold_case("STRASSE"));
  CHECK(fold_case("\u00E9") != fold_case("e"));
  CHECK(fold_case("a\xFF") == "a\xFF");
}

TEST_CASE("a number is read whole, and within the range of its type") {
  CHECK(parse_number<double>("1.5e3") == 1500);
  CHECK(number_length("1.5GiB") == 3);
  for (const char* text : {"", "1x", "inf", "nan", "1e39", "1e-46"}) CHECK_FALSE(parse_number<float>(text));
}

TEST_CASE("paths are made normal and relative by their text") {
  CHECK(normal_path("/a/./b//../c/") == "/a/c");
  CHECK(normal_path("/..") == "/");
  CHECK(relative_path("/a/b", "/a/c/d") == "../c/d");
  CHECK(relative_path("/a", "/a") == ".");
  CHECK(parent_of("/a") == "/");
}

}  // namespace spritebake
