#include "kinds/hats/format.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake::hats {

Format hat_format(Size size, const std::string& file) {
  std::vector<std::string> known;
  for (const Format& format : formats) {
    if (format.size() == size) return format;
    known.push_back(fmt::format("{} ({})", to_string(format.size()), format.name));
  }
  throw Error({file}, fmt::format("this image is {}, and a hat is one of {}", to_string(size), join(known, ", ")),
              "change the size of its canvas; `spritebake hat template` draws a guide for each");
}

Format wearer_format(Size size, const std::string& file) {
  if (size == animated_format.size()) return animated_format;
  throw Error({file},
              fmt::format("this image is {}, and a wearer is {}", to_string(size), to_string(animated_format.size())),
              fmt::format("lay its {} frames of {} down two columns, as in the game's Hedgehog/Idle.png", frame_count,
                          to_string(cell_size)));
}

}  // namespace spritebake::hats
