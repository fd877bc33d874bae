// A look: a body, a skin tone and what it wears in which colours.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "kinds/characters/body_files.hpp"
#include "kinds/characters/wardrobe.hpp"

namespace spritebake::characters {

/// The body's own garments. A look may colour them, and they are drawn under whatever else it wears.
constexpr const char* tee_id = "top_tee";
constexpr const char* shorts_id = "bottom_shorts";

using Colors = std::map<std::string, Rgba>;

struct Look {
  const BodyFiles* body = nullptr;
  Rgba skin = white_pixel;
  /// By item id; it always has the tee and the shorts.
  Colors wear;
};

using Looks = std::map<std::string, Look>;

class LookReader {
 public:
  /// Reads the rule's `base_colors`. The arguments outlive this object and the looks. The bodies are sorted by name,
  /// and their items by id.
  LookReader(const Json& rule, const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, Diagnostics& diagnostics);

  /// Reports mistakes in what it wears, and throws those that leave no look at all.
  Look read(const Json& value) const;
  /// The rule's `looks`, and its `crowd`. Throws an Error if together they have too many sprites.
  Looks read_all() const;
  const Colors& base_colors() const { return base_colors_; }

 private:
  const BodyFiles& read_body(const Json& value) const;
  void read_worn(const Json& item, Look& look) const;
  void add_crowd(const Json& crowd, Looks& looks) const;

  const Json& rule_;
  const Wardrobe& wardrobe_;
  std::span<const BodyFiles> bodies_;
  Diagnostics& diagnostics_;
  Colors base_colors_;
  Suggester body_suggester_;
  /// One for each body.
  std::vector<Suggester> item_suggesters_;
};

/// As a rule would give them, on one line.
std::string to_json(const Colors& colors);
std::string to_json(const Look& look);

}  // namespace spritebake::characters
