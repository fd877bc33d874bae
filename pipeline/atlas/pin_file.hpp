// The pin file, rules/NAME.lock: where each sprite was when the layout was pinned.
//
// One line a sprite, sorted by name, and nothing that sums them up, so that two branches that add different sprites
// merge without a conflict. If the merge gives two sprites one place, the layout moves one of them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/json.hpp"
#include "image/image.hpp"

namespace spritebake {

struct Layout;

constexpr int pin_file_format = 1;

struct Pin {
  /// The number in the page's file name.
  int page = 0;
  /// Its corner on the page, and its upright size.
  Rect rect;
  /// Only where sprites share the place: their `shared_digest`, so that when one is edited it is that one which moves.
  /// For any other nested sprite it is its shape's digest, so that one which grows moves, and its neighbours stay.
  std::optional<Digest> shared;
  bool rotated = false;
};

/// Stands for a sprite's pixels and those of its companion maps.
Digest shared_digest(const Sprite& sprite);

/// Pins by the names of their sprites, as a sorted table.
class Pins {
 public:
  using Entry = std::pair<std::string_view, Pin>;

  Pins() = default;
  /// Copies the names. Of several entries with one name, the first counts.
  explicit Pins(std::vector<Entry> entries);

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  std::vector<Entry>::const_iterator find(std::string_view name) const;
  /// The pin of each sprite, or null. The sprites are sorted by name, so this takes one pass over both lists.
  std::vector<const Pin*> of(std::span<const Sprite> sprites) const;

 private:
  /// What the entries' names point into. Copies of the table share it.
  std::shared_ptr<const std::string> names_;
  std::vector<Entry> entries_;
};

/// For the cache, since these bytes load much faster than the pin file.
std::string stored_pins(const Pins& pins);
Pins load_pins(std::string_view stored);

/// One scale of an atlas. The first has no `folder`.
struct PinnedLayout {
  std::string_view folder;
  std::span<const Sprite> sprites;
  const Layout& layout;
};

std::string write_pin_file(std::span<const PinnedLayout> scales);
/// The pins of the scale that lies in `folder`, which may be none. Throws an Error at the first mistake.
Pins read_pin_file(const Json& root, std::string_view folder = {});

}  // namespace spritebake
