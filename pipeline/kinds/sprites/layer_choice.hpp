// The rule's `layers`: which layers of which files are drawn.
#pragma once

#include <optional>
#include <vector>

#include "base/hash.hpp"
#include "documents/document.hpp"
#include "sources/patterns.hpp"

namespace spritebake {

using DocumentLayers = std::span<const DocumentLayer>;

/// The names of a layer's groups, and then its own.
Words layer_path(DocumentLayers layers, int index);

/// Chooses the layers to draw. With no patterns, it chooses those that are visible in the editor.
struct LayerChoice {
  std::optional<Patterns> only;
  std::optional<Patterns> show;
  std::optional<Patterns> hide;
  std::optional<Patterns> markers;
  /// A hash of the patterns' text.
  Digest key;

  /// Whether each layer is drawn. The patterns remember what they matched.
  std::vector<bool> apply(DocumentLayers layers);
  /// Whether each layer is a marker, which is never drawn. A hidden layer can be one too.
  std::vector<bool> find_markers(DocumentLayers layers);
};

class LayerPlan {
 public:
  LayerPlan(const Json& entry, Diagnostics& diagnostics);

  const LayerChoice& choice() const { return choice_; }
  void note_layers(DocumentLayers layers);
  /// Call this after `note_layers` has seen every file.
  void warn_of_unmatched_layers(Diagnostics& diagnostics) const;

  /// The files to which the entry applies. If this is absent, it applies to every layered file.
  std::optional<Patterns> match;

 private:
  LayerChoice choice_;
  /// The layer name that sorts first. The warning shows it as an example.
  std::optional<std::string> example_;
};

using LayerPlans = std::vector<LayerPlan>;

/// Reports each mistake, and leaves that entry out.
LayerPlans read_layer_plans(const Json& rule, Diagnostics& diagnostics);

}  // namespace spritebake
