#include "fuzz/target.hpp"

#include <cstdlib>

#include "atlas/manifest.hpp"
#include "base/parallel.hpp"
#include "codecs/decoders.hpp"

namespace spritebake {
namespace {

FuzzTarget::Function chosen = nullptr;

}  // namespace

FuzzTarget::FuzzTarget(std::string_view name, Function function) noexcept {
  const char* wanted = std::getenv("SPRITEBAKE_FUZZ_TARGET");
  if (wanted != nullptr && name == wanted) chosen = function;
}

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken: {}\n", promise);
  std::abort();
}

bool bake_or_refuse(TestProject& project, const std::string& name) {
  AtlasReport report;
  // One thread, so that an input always covers the same code.
  with_threads(1, [&] { report = project.bake(name); });
  if (report.failed) {
    require(!report.diagnostics.empty(), "a failure has a message");
    require(project.output(name).empty(), "a failure publishes nothing");
  } else {
    require(Diagnostics().attempt([&] { read_manifest(project.manifest(name)); }), "a bake's manifest can be read");
  }
  return !report.failed;
}

void decode_or_refuse(std::string_view input, std::string_view ending) {
  constexpr size_t most_pixels = 1 << 20;  // larger ones only take longer
  const ImageDecoder* named = decoder_for_name(ending);
  const Size declared = declared_image_size(input, named);
  if (declared.area() > most_pixels) return;
  require(decode_image(input, named).size() == declared, "an image has its declared size");
  decode_movie(input, named, [](Image&& /*frame*/) {});
}

}  // namespace spritebake

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace spritebake;
  require(chosen != nullptr, "SPRITEBAKE_FUZZ_TARGET names a target");
  Diagnostics().attempt([&] { chosen({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
