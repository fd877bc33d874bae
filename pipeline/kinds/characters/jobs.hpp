// Wraps the base split and the item extraction as cached jobs, whose images recipes can use.
#pragma once

#include <array>
#include <map>

#include "kinds/characters/body_files.hpp"
#include "sources/kind.hpp"

namespace spritebake::characters {

/// The base job's sheets, in the order of its images.
constexpr std::array<std::string_view, 4> base_sheets{"body", "skin_shade", "top_tee_shade", "bottom_shorts_shade"};

/// An item's sheets for one body, in the order of its job's images.
std::array<std::string, 2> item_sheets(const std::string& id);

/// Maps BODY/NAME to a sheet. Each sheet has its body's layout and holds every move.
using Sheets = std::map<std::string, Recipe>;

/// Adds the jobs and the loose sheets of the bodies that have frames, and of their items. An item is one job for all
/// the bodies that have it.
Sheets describe_bodies(std::span<const BodyFiles> bodies, const Wardrobe& wardrobe, Description& description);

/// Both return a sheet that shows the class of each pixel, in the colours that override files use. `body` is one of
/// `bodies`, and both it and `item` have frames.
Recipe base_classes(const BodyFiles& body, const Wardrobe& wardrobe);
Recipe item_classes(std::span<const BodyFiles> bodies, const BodyFiles& body, const ItemFiles& item,
                    const Wardrobe& wardrobe);

}  // namespace spritebake::characters
