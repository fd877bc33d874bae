// The sprites and animations of an Aseprite file: its frames, numbered from 0, and its tags.
#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "documents/aseprite_file.hpp"
#include "base/hash.hpp"
#include "kinds/sprites/art_file.hpp"
#include "project/patterns.hpp"

namespace spritebake {

// The rule's `layers`: which layers of which Aseprite files are drawn.

/// With no patterns, it chooses what is visible in the editor.
struct LayerChoice {
  std::optional<Patterns> only;
  std::optional<Patterns> show;
  std::optional<Patterns> hide;
  /// Of the patterns' text.
  Digest key;

  /// Whether each layer is drawn. The patterns remember what they matched.
  std::vector<bool> apply(std::span<const aseprite::Layer> layers);
};

class LayerPlan {
 public:
  LayerPlan(const Json& entry, Diagnostics& diagnostics);

  /// Both are safe from any thread.
  LayerChoice choice();
  void note_layers(std::span<const aseprite::Layer> layers);
  /// Call it once every file's layers are noted.
  void warn_of_unmatched_layers(Diagnostics& diagnostics) const;

  /// Absent for every Aseprite file.
  std::optional<Patterns> match;

 private:
  std::mutex mutex_;
  LayerChoice choice_;
  /// The first by name, so that the message does not depend on threads.
  std::optional<std::string> example_;
};

using LayerPlans = std::deque<LayerPlan>;

/// Reports each mistake, and leaves that entry out.
LayerPlans read_layer_plans(const Json& rule, Diagnostics& diagnostics);

/// Runs on any thread, and throws an Error for a file that it cannot read. `frame_ms` is for frames with no duration.
FileArt read_aseprite_art(const ArtFile& file, int frame_ms, Sources& sources);

}  // namespace spritebake
