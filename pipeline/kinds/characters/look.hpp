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
  /// The colour of each worn item, by id. The tee and the shorts are always present. The colour is ignored for an item
  /// that has its own colours.
  Colors wear;
};

using Looks = std::map<std::string, Look>;

class LookReader {
 public:
  /// Reads the rule's `base_colors`. The arguments outlive this object and the looks. The bodies are sorted by name,
  /// and their items by id.
  LookReader(const Json& rule, const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, Diagnostics& diagnostics);

  /// Reads one look. Mistakes in its skin and worn items are reported. A mistake that leaves no look at all, such as an
  /// unknown body, throws an Error.
  Look read(const Json& value) const;
  /// Reads the rule's `looks` and `crowd`. Throws an Error if together they have too many sprites.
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

  /// Returns one row for each direction, with the frames of all moves. The result is empty if a sheet is missing. An
  /// error about that sheet's frames has then been reported.
  std::vector<std::vector<Recipe>> frames(const Look& look);

  /// Adds the sprites NAME/MOVE/DIRECTION/N and the animations NAME/MOVE/DIRECTION. If the rule has neither `moves` nor
  /// `directions`, the sprites are NAME/DIRECTION/COLUMN and the walk is NAME/DIRECTION.
  void add(const std::string& name, const Look& look, const std::string& origin, Description& description);

 private:
  Recipe in_color(Recipe shades, Rgba color);
  Recipe whole_sheet(const Look& look);

  const Wardrobe& wardrobe_;
  Sheets sheets_;
  std::map<Rgba, SharedSwaps> tables_;
};

}  // namespace spritebake::characters
