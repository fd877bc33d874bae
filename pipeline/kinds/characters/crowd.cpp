#include "kinds/characters/crowd.hpp"

#include <algorithm>

namespace spritebake::characters {

// Each choice goes to the candidate whose hash is least (rendezvous hashing). So a new item or colour changes only the
// looks that take it, where drawing indices from a generator would change nearly all.
Look random_look(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, int seed, int number) {
  const auto lot = [&](std::string_view choice, std::string_view candidate) {
    return hash_bytes(fmt::format("{} {} {} {}", seed, number, choice, candidate));
  };
  const auto pick_color = [&](std::string_view choice, const std::vector<Rgba>& colors) {
    return std::ranges::min(colors, {}, [&](Rgba color) { return lot(choice, to_hex(color)); });
  };
  Look look{&*std::ranges::min_element(bodies, {}, [&](const BodyFiles& body) { return lot("body", body.name); }),
            pick_color("skin", wardrobe.skin_tones)};
  for (const char* garment : {tee_id, shorts_id}) look.wear[garment] = pick_color(garment, wardrobe.palette);
  for (const std::string& slot : wardrobe.slots) {
    std::string_view chosen;  // none
    for (const ItemFiles& item : look.body->items) {
      if (wardrobe.slot_of(item.id) == slot && lot(slot, item.id) < lot(slot, chosen)) chosen = item.id;
    }
    if (!chosen.empty()) look.wear[std::string(chosen)] = pick_color(slot, wardrobe.palette);
  }
  return look;
}

}  // namespace spritebake::characters
