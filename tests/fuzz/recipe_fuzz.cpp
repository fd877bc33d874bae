// Seeds: art_src/cats/dicts/pelt_recipes/*.json
#include "fuzz/small_project.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget recipe_target("recipe", [](std::string_view input) {
  TestProject project = small_project();
  project.rule("cats", R"({"kind": "pelts", "source": "art_src/cats", "pelts": "Patchwork", "colors": "BISCUIT"})");
  project.write("art_src/cats/dicts/pelt_recipes/Patchwork.json", std::string(input));
  bake_or_refuse(project, "cats");
});

}  // namespace spritebake
