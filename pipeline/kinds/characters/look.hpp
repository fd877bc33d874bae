// A look: a body, a skin tone and what it wears in which colours.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "kinds/characters/body_files.hpp"
#include "kinds/characters/jobs.hpp"
#include "kinds/characters/wardrobe.hpp"
#include "sources/kind.hpp"

namespace spritebake::characters {

/// The body's own garments. A look may colour them, and they are drawn under whatever else it wears.
constexpr const char* tee_id = "top_tee";
constexpr const char* shorts_id = "bottom_shorts";

using Colors = std::map<std::string, Rgba>;

struct Look {
  const BodyFiles* body = nullptr;
  Rgba skin = white_pixel;
  /// By item id; it always has the tee and the shorts. The colour of an item that has its own means nothing.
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

// Turns looks into recipes over the baked sheets.

class Dresser {
 public:
  Dresser(const Wardrobe& wardrobe, Sheets sheets) : wardrobe_(wardrobe), sheets_(std::move(sheets)) {}

  /// For each direction, the frames of all moves. Empty if a sheet is missing, which has been reported as an error in
  /// its frames.
  std::vector<std::vector<Recipe>> frames(const Look& look);

  /// Adds the sprites NAME/MOVE/DIRECTION/N and the animations NAME/MOVE/DIRECTION. If the rule has no moves, they are
  /// NAME/DIRECTION/COLUMN and the walk NAME/DIRECTION.
  void add(const std::string& name, const Look& look, const std::string& origin, Description& description);

 private:
  Recipe in_color(Recipe shades, Rgba color);
  Recipe whole_sheet(const Look& look);

  const Wardrobe& wardrobe_;
  Sheets sheets_;
  std::map<Rgba, SharedSwaps> tables_;
};

}  // namespace spritebake::characters
