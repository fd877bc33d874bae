// Seeds: rules/props.lock
#include "fuzz/small_project.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget lock_target("lock", [](std::string_view input) {
  TestProject project = small_project();
  project.rule("props",
               R"({"kind": "sprites", "source": "art_src/props", "atlas": {"max_size": 64, "compression": "fast"}})");
  project.write("rules/props.lock", std::string(input));
  if (!bake_or_refuse(project, "props")) return;
  for (const std::string& name : project.sprite_names("props")) {
    const Image source = without_hidden(project.read_image("art_src/props/" + name + ".png"));
    require(project.sprite("props", name) == source, "no lock changes a sprite's pixels");
  }
});

}  // namespace spritebake
