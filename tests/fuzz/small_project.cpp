#include "fuzz/small_project.hpp"

namespace spritebake {
namespace {

void add_props(TestProject& project, std::mt19937& random) {
  project.write("art_src/props/loot/coin_1.png", random_image({4, 4}, random));
  project.write("art_src/props/loot/coin_2.png", random_image({2, 7}, random));
  project.write("art_src/props/nature/oak.png", block({9, 9}, {1, 2, 5, 3}));
  project.write("art_src/props/nature/pine.png", block({6, 6}, {0, 0, 5, 3}));
  project.write("art_src/props/blank.png", Image({3, 3}));
}

void add_cats(TestProject& project, std::mt19937& random) {
  project.copy_from_checkout("art_src/cats/dicts");
  project.write("art_src/cats/dicts/pose_sprite_data.json", R"({"sheet_layout": [1, 1], "poses": ["kitten"]})");
  project.write("art_src/cats/lineart.png", Image({1, 1}));
  project.write("art_src/cats/pelt_parts_masks.png", random_image({5, 3}, random));
}

}  // namespace

TestProject small_project() {
  static const TestProject original = [] {
    TestProject project;
    std::mt19937 random;
    add_props(project, random);
    add_cats(project, random);
    return project;
  }();
  return original;
}

}  // namespace spritebake
