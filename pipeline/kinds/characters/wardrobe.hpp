// The rule's own keys, with their defaults.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "extraction/settings.hpp"
#include "kinds/characters/motion.hpp"

namespace spritebake::characters {

using namespace extraction;

/// An entry of the rule's `items`.
struct ItemRule {
  Position position;
  std::optional<std::string> slot;
  std::optional<bool> clip;
  /// The slots whose items are not drawn while this one is worn.
  std::vector<std::string> hides;
  /// What `generate` asks for. Empty if there is none.
  std::string prompt;
  /// The rule's, with the item's own changes.
  Settings settings;
};

/// An entry of the rule's `bodies` or `npcs`.
struct FigureRule {
  Position position;
  /// What `generate` asks for. Empty if there is none.
  std::string prompt;
  /// Likewise, for an NPC's portrait.
  std::string portrait;
};

using FigureRules = std::map<std::string, FigureRule>;

struct Wardrobe {
  /// In drawing order, the lowest first.
  std::vector<std::string> slots;
  std::vector<Rgba> skin_tones;
  std::vector<Rgba> palette;
  std::map<std::string, ItemRule> items;
  /// A body need not be listed here: every folder that is no NPC's is a body.
  FigureRules bodies;
  FigureRules npcs;
  Motion motion;
  Settings settings;

  /// What the rule says, or else the id up to its first "_". It need not be one of `slots`.
  std::string slot_of(const std::string& item) const;
  /// Whether the item is cut off below the waist.
  bool clips(const std::string& item) const;
  bool has_prompt(const std::string& item) const;
  bool has_own_colors(const std::string& item) const { return settings_of(item).colors == ItemColors::own; }
  std::span<const std::string> slots_hidden_by(const std::string& item) const;
  const Settings& settings_of(const std::string& item) const;
};

/// Throws an Error unless `generate` could make a folder of that name.
void check_folder_name(const std::string& name, const Position& where);

/// Reports each mistake, and keeps the default in its place.
Wardrobe read_wardrobe(const Json& rule, Diagnostics& diagnostics);

}  // namespace spritebake::characters
