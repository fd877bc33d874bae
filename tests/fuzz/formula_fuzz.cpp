// Seeds: art_src/textures/*.json
#include "fuzz/target.hpp"
#include "sources/texture_file.hpp"

namespace spritebake {

const FuzzTarget formula_target("formula", [](std::string_view input) {
  static const JsonFile shared_file("shared.json", R"x({"grain": "noise(x, y, 1, 1)", "grained(c)": "c + grain"})x");
  Diagnostics diagnostics;
  const formula::Definitions shared(&shared_file.root(), nullptr, diagnostics);
  const JsonFile file("fuzzed.json", std::string(input));
  const TextureFile texture(file.root(), &shared, diagnostics);
  if (!texture.is_sound()) return;
  const Size size{19, 17};
  require(formula::evaluate(*formula::compile(texture.formula(), size)).size() == size, "a texture has its size");
});

}  // namespace spritebake
