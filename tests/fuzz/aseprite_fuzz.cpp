// Seeds: art_src/aseprite/*.aseprite
#include "documents/aseprite_file.hpp"
#include "fuzz/target.hpp"

namespace spritebake {
namespace {

/// A valid file of a few bytes may ask for a gigabyte of frames, which a fuzzer would report as a hang.
constexpr size_t most_fuzzed_pixels = size_t{1} << 20;

}  // namespace

const FuzzTarget aseprite_target("aseprite", [](std::string_view input) {
  const aseprite::Document document = aseprite::parse(input);
  if (document.size.area() * document.frames.size() > most_fuzzed_pixels) return;
  const std::vector<Patch> frames = aseprite::draw_frames(document, std::vector<bool>(document.layers.size(), true));
  require(frames.size() == document.frames.size(), "every frame is drawn");
  for (const Patch& frame : frames) require(frame.size == document.size, "a frame has the size of the canvas");
});

}  // namespace spritebake
