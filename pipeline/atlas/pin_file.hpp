// The pin file, rules/NAME.lock: where each sprite was when the layout was pinned.
//
// The file has one line for each sprite, sorted by name, and no totals or checksum. So two branches that add different
// sprites merge without a conflict. If the merge gives two sprites one place, the layout moves one of them.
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
  /// The sprite's top left corner on the page, and its unrotated size.
  Rect rect;
  /// A digest that tells which sprite was edited, when two claim the same pixels of the page.
  /// If sprites share the place, it is their `shared_digest`, so that the edited sprite is the one that moves.
  /// For any other nested sprite it is the shape's digest, so that a sprite that grows moves and its neighbours stay.
  /// Otherwise it is absent.
  std::optional<Digest> shared;
  bool rotated = false;
};

/// A digest of a sprite's pixels and those of its companion maps.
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
  /// The buffer that the entries' names point into. Copies of the table share it.
  std::shared_ptr<const std::string> names_;
  std::vector<Entry> entries_;
};

/// Serialises pins for the cache. This binary form loads much faster than the pin file.
std::string stored_pins(const Pins& pins);
Pins load_pins(std::string_view stored);

/// The layout of one scale of an atlas. `folder` is the scale's `ScalePlace::name`, which is empty for the first scale.
struct PinnedLayout {
  std::string_view folder;
  std::span<const Sprite> sprites;
  const Layout& layout;
};

std::string write_pin_file(std::span<const PinnedLayout> scales);
/// Reads the pins of the scale that `folder` names. The result is empty if the file lacks that scale.
/// Throws an Error at the first mistake.
Pins read_pin_file(const Json& root, std::string_view folder = {});

}  // namespace spritebake
