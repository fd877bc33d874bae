// Dresses a character of the baked sample as a game would at run time, and writes its frames as a PNG file.
//
//   scripts/bake && cmake --build build --target compose_look && build/examples/compose_look out/characters look.png
//
// lodepng stands in for whatever the game decodes images with.
#include <lodepng.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include "spritebake_look.hpp"

namespace sb = spritebake::runtime;

namespace {

class SheetLoader {
 public:
  explicit SheetLoader(std::string folder) : folder_(std::move(folder)) {}

  template <class Sheet>
  Sheet load(const std::string& name) {
    const std::string path = folder_ + "/" + name + ".png";
    unsigned char* rgba = nullptr;
    if (const unsigned error = lodepng_decode32_file(&rgba, &width, &height, path.c_str())) {
      throw std::runtime_error(path + ": " + lodepng_error_text(error));
    }
    const std::unique_ptr<unsigned char, void (*)(void*)> owner(rgba, std::free);
    return {rgba, std::size_t{width} * height};
  }

  /// A game takes `z` from the manifest: characters.items.ID.z.
  sb::Item item(const std::string& id, int z) {
    return {load<sb::ShadeSheet>(id + "_shade"), load<sb::FixedSheet>(id), z};
  }

  unsigned width = 0;
  unsigned height = 0;

 private:
  std::string folder_;
};

void write_look(const std::string& atlas, const std::string& file) {
  // Once, when the game loads.
  SheetLoader sheets(atlas + "/scout");
  const sb::Body scout{sheets.load<sb::ShadeSheet>("skin_shade"), sheets.load<sb::ShadeSheet>("top_tee_shade"),
                       sheets.load<sb::ShadeSheet>("bottom_shorts_shade"), sheets.load<sb::FixedSheet>("body")};
  const sb::Item boots = sheets.item("shoes_boots", 0);
  const sb::Item jacket = sheets.item("top_jacket", 2);
  const sb::Item hair = sheets.item("hair_long", 3);

  // Whenever the player changes something.
  sb::Look look;
  look.body = &scout;
  look.skin = {0xc0, 0x7a, 0x4b};
  look.wear = {{&hair, {0x40, 0x20, 0x10}}, {&jacket, {0xc0, 0x30, 0x30}}, {&boots, {0x70, 0x48, 0x28}}};
  std::vector<unsigned char> rgba(4 * scout.fixed.pixels());
  sb::compose(look, rgba.data());

  if (const unsigned error = lodepng_encode32_file(file.c_str(), rgba.data(), sheets.width, sheets.height)) {
    throw std::runtime_error(file + ": " + lodepng_error_text(error));
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: compose_look BAKED_CHARACTERS_FOLDER OUT.png\n", stderr);
    return 2;
  }
  try {
    write_look(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
