// Seeds: rules/*.json
#include "fuzz/small_project.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget rule_target("rule", [](std::string_view input) {
  TestProject project = small_project();
  project.rule("fuzzed", std::string(input));
  bake_or_refuse(project, "fuzzed");
});

}  // namespace spritebake
