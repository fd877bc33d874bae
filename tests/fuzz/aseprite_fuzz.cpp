// Seeds: art_src/aseprite/*.aseprite
#include "documents/aseprite_file.hpp"
#include "fuzz/target.hpp"

namespace spritebake {
namespace {

/// A valid file of a few bytes may ask for a gigabyte of frames, which a fuzzer would report as a hang.
constexpr size_t most_fuzzed_pixels = size_t{1} << 20;

}  // namespace

const FuzzTarget aseprite_target("aseprite", [](std::string_view input) {
  const std::unique_ptr<Document> document = aseprite::open(input, nullptr);
  const Outline& outline = document->outline;
  if (outline.size.area() * outline.durations.size() > most_fuzzed_pixels) return;
  size_t frames = 0;
  document->draw(std::vector<bool>(outline.layers.size(), true), [&](Image&& frame) {
    require(frame.size() == outline.size, "a frame has the size of the canvas");
    ++frames;
  });
  require(frames == outline.durations.size(), "every frame is drawn");
});

}  // namespace spritebake
