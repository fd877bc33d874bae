#include "engine/page_canvas.hpp"

#include "base/parallel.hpp"

namespace spritebake {

void PageCanvas::draw(std::span<const size_t> wanted, const std::function<void(size_t band, const Image& rows)>& use) {
  // Fetched for all the bands first, since many sprites lie in two.
  std::vector<bool> is_needed(stamps_.size());
  for (const size_t band : wanted) {
    for (const size_t stamp : bands_[band].stamps) is_needed[stamp] = !stamps_[stamp];
  }
  parallel_for(stamps_.size(), [&](size_t i) {
    if (is_needed[i]) stamps_[i] = finish_stamp(page_, i, pixels_(page_.stamps[i].sprite));
  });
  parallel_for(wanted.size(), [&](size_t i) { use(wanted[i], draw_band(page_, bands_[wanted[i]], stamps_)); });
}

}  // namespace spritebake
