// Lifts an item that is drawn in its own colours off its mannequin.
#pragma once

#include <span>

#include "extraction/edit.hpp"
#include "extraction/steady.hpp"

namespace spritebake::extraction {

/// For each edit, every pixel that is not the mannequin's, without specks and without the mannequin's light on its rim.
std::vector<ItemFrame> lift_own_colors(std::span<const Edit> edits, const Settings& settings);

}  // namespace spritebake::extraction
