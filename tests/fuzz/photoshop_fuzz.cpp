// Seeds: tests/fixtures/documents/*.psd
#include "documents/readers.hpp"
#include "fuzz/target.hpp"

namespace spritebake {

const FuzzTarget photoshop_target("photoshop", [](std::string_view input) {
  constexpr size_t most_pixels = size_t{1} << 20;  // larger ones only take longer
  const std::unique_ptr<Document> document = open_photoshop(input, nullptr);
  const Outline& outline = document->outline;
  if (outline.size.area() > most_pixels) return;
  // The visible layers give the stored picture, and any other choice is drawn.
  std::vector<bool> last_alone(outline.layers.size());
  if (!last_alone.empty()) last_alone.back() = true;
  for (const auto& layers : {visible_layers(outline.layers), std::vector(outline.layers.size(), true), last_alone}) {
    Diagnostics().attempt([&] {
      document->draw(layers, [&](Image&& frame) { require(frame.size() == outline.size, "it fills the canvas"); });
    });
  }
});

}  // namespace spritebake
