#include "image/simd.hpp"

#include <hwy/targets.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

const std::vector<int64_t>& targets() {
  static const std::vector<int64_t> all = hwy::SupportedAndGeneratedTargets();
  return all;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  if (name.empty()) return hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : targets()) {
    if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw Error({}, "this processor has no SIMD target " + in_quotes(name), "it has " + join(simd_targets(), ", "));
}

}  // namespace spritebake
