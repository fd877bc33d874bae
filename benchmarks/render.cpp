// Given a project and an atlas, prints how many of its sprites one core draws in a second, once the sources are
// decoded.
#include <algorithm>
#include <chrono>

#include "bake/pipeline.hpp"
#include "kinds/kinds.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

/// Each round starts afresh, so that it has to draw what sprites share, too.
double sprites_a_second(const Project& project, const std::string& atlas) {
  double rate = 0;
  Progress silent;
  with_fresh_workspace(project, atlas, silent, [&](Workspace& work, Reading& reading) {
    const Rule rule = read_site_rule(work, reading);
    const Description description = rule.kind.describe(rule, reading.sources);
    const auto start = std::chrono::steady_clock::now();
    for (const NamedRecipe& sprite : description.sprites) render(*sprite.recipe, work.pixels);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    rate = static_cast<double>(description.sprites.size()) / time.count();
  });
  return rate;
}

}  // namespace
}  // namespace spritebake

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a benchmark may end abruptly
  using namespace spritebake;
  if (argc != 3) return 2;
  prepare_process();
  const Project project(system_disk(), all_kinds(), argv[1]);
  std::vector<double> rates(11);
  for (double& rate : rates) rate = sprites_a_second(project, argv[2]);
  std::sort(rates.begin(), rates.end());
  fmt::print("{:.0f}\n", rates[rates.size() / 2]);
  return rates.front() > 0 ? 0 : 1;
}
