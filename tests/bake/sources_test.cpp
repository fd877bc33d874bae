#include "bake/pipeline.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {

TEST_CASE("a walk is sorted by whole paths, not folder by folder") {
  const std::vector<std::string> sorted = {"a b/x", "a-b/c/x", "a-b/y", "a.png", "a/x", "a0", "b/x"};
  TestProject project;
  for (const std::string& path : sorted) project.write("art/" + path, "");
  std::vector<std::string> found;
  Progress silent;
  with_fresh_workspace(project.project(), "any", silent, [&](Workspace& /*work*/, Reading& reading) {
    found = reading.sources.walk({"art", "source"});
  });
  CHECK(found == sorted);
}

}  // namespace spritebake
