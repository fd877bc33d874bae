// Seeds: tests/fixtures/documents/*.fnt
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget bmfont_target("bmfont", [](std::string_view input) {
  TestProject project;
  project.write("art/old.fnt", std::string(input));
  project.write("art/page.png", Image({16, 8}, white_pixel));
  project.rule("a", R"({"kind": "sprites", "source": "art", "fonts": {"ui": {"file": "old.fnt"}}, "export": "phaser",
                        "atlas": {"max_size": 64, "trim": false, "scales": [1, 0.5]}})");
  bake_or_refuse(project, "a");
});

}  // namespace spritebake
