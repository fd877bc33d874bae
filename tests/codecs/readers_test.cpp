// Every reader against files that are cut short or changed. tests/cli/test_readers.py checks the pixels.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "codecs/color_profile.hpp"
#include "codecs/decoders.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

struct ImageFixture {
  explicit ImageFixture(const std::filesystem::path& path)
      : name(path.filename().string()), named(decoder_for_name(name)) {
    std::ifstream in(path, std::ios::binary);
    bytes.assign(std::istreambuf_iterator<char>(in), {});
  }

  std::string name;
  const ImageDecoder* named;
  std::string bytes;
};

std::vector<ImageFixture> image_fixtures() {
  std::vector<ImageFixture> fixtures;
  for (const auto& entry : std::filesystem::directory_iterator(SPRITEBAKE_SOURCE_DIR "/tests/fixtures/images"))
    fixtures.emplace_back(entry.path());
  return fixtures;
}

size_t count_frames(std::string_view file, const ImageDecoder* named) {
  size_t frames = 0;
  decode_movie(file, named, [&](Image&& /*frame*/) { ++frames; });
  return frames;
}

TEST_CASE("a file that is cut short is refused, unless it has lost no pixel") {
  for (const auto& [name, named, bytes] : image_fixtures()) {
    const Image whole = decode_image(bytes, named);
    const size_t frames = count_frames(bytes, named);
    for (size_t size = 0; size < bytes.size(); ++size) {
      const std::string start = bytes.substr(0, size);
      Image image;
      if (!error_of([&, &named = named] { image = decode_image(start, named); }).empty()) continue;
      INFO(name << " cut to " << size);
      CHECK((image == whole));
      CHECK(count_frames(start, named) == frames);
    }
  }
}

TEST_CASE("a changed file is refused, or gives an image of its declared size") {
  for (const ImageFixture& fixture : image_fixtures()) {
    std::mt19937 random(7);
    for (int round = 0; round < 300; ++round) {
      std::string file = fixture.bytes;
      for (int change = 0; change <= round % 3; ++change)
        file[random() % std::min<size_t>(file.size(), round % 2 == 0 ? 64 : file.size())] = static_cast<char>(random());
      unusual_colors(file);
      const Size declared = declared_image_size(file, fixture.named);
      if (declared.area() > 1 << 16) continue;
      INFO(fixture.name << " in round " << round);
      Size size = declared;
      error_of([&] {
        size = decode_image(file, fixture.named).size();
        count_frames(file, fixture.named);
      });
      CHECK(size == declared);
    }
  }
}

TEST_CASE("a file of a type that is not read is named, whatever its ending") {
  const auto refusal = [](std::string_view file) {
    return error_of([&] { decode_image(file, decoder_for_name("a.png")); });
  };
  CHECK_THAT(refusal("8BPS"), mentions("a Photoshop file"));
  CHECK_THAT(refusal("....ftypavif"), mentions("an AVIF file"));
  CHECK(decoder_for_name("hero.PXO")->decode == nullptr);
  CHECK(is_read_image("sky.jfif"));
}

}  // namespace
}  // namespace spritebake
