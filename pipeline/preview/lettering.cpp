#include "preview/lettering.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spritebake {
namespace {

constexpr std::string_view known_letters = "abcdefghijklmnopqrstuvwxyz0123456789_-/@+., ?";
/// For each, five rows from the top. A digit's three bits are a row's pixels.
constexpr std::string_view letter_rows =
    "25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644 25563 65655 34216 "
    "72222 55557 55552 55775 55255 55222 71247 75557 26227 61247 61216 55711 74616 34757 71122 75757 75716 00007 00700 "
    "11244 25743 02720 00002 00024 00000 61202 ";
static_assert(letter_rows.size() == 6 * known_letters.size());

}  // namespace

void draw_text(Image& image, std::string_view text, Point corner, Rgba color) {
  for (const char letter : to_lower(text)) {
    int y = corner.y;
    for (const char row : letter_rows.substr(6 * std::min(known_letters.find(letter), known_letters.size() - 1), 5)) {
      for (int x = 0; x < 3; ++x) {
        if (((row - '0') & (4 >> x)) != 0 && image.contains(corner.x + x, y)) image.at(corner.x + x, y) = color;
      }
      ++y;
    }
    corner.x += letter_size.w;
  }
}

}  // namespace spritebake
