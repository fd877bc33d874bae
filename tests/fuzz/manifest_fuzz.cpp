// Seeds: out/props/manifest.json
#include "atlas/manifest.hpp"
#include "fuzz/target.hpp"

namespace spritebake {
namespace {

std::string rewritten(std::string_view text) {
  const Manifest manifest = read_manifest(JsonFile(manifest_name, std::string(text)).root());
  return write_manifest(manifest, write_lists(manifest));
}

}  // namespace

const FuzzTarget manifest_target("manifest", [](std::string_view input) {
  const std::string once = rewritten(input);
  std::string twice;
  Diagnostics().attempt([&] { twice = rewritten(once); });
  require(twice == once, "a manifest that we wrote reads back the same");
});

}  // namespace spritebake
