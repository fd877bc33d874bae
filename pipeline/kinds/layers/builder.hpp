// Turns layers into recipes of the algebra, for one choice of values at a time.
//
// A layer's result is kept under the values of the axes that it read. Line art that reads no axis is thus one node for
// all sprites, and a recipe that names another twice does not double the work.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "kinds/layers/art_folder.hpp"
#include "kinds/layers/layer.hpp"
#include "kinds/layers/palettes.hpp"

namespace spritebake::layers {

using RecipeBook = std::map<std::string, LayerRule>;

class Builder {
 public:
  /// `size` is the rule's, or 0x0. The caller changes `choice` between sprites.
  Builder(const RecipeBook& book, const Palettes& palettes, ArtFolder& art, Size size, Choice& choice,
          Diagnostics& diagnostics)
      : book_(book), palettes_(palettes), art_(art), size_(size), choice_(choice), diagnostics_(diagnostics) {}

  /// Null if a mistake was reported.
  Recipe sprite(const LayerRule& layer);

  // For sources. These throw an Error, or Reported.
  Choice& choice() { return choice_; }
  ArtFolder& art() { return art_; }
  Rgba color(const Pattern& color);
  /// Null if there is nothing to draw.
  Recipe recipe(const Pattern& name);
  /// With a size of 0x0 it is as large as its layers reach.
  Recipe group(std::span<const LayerRule> layers, Size size);

 private:
  struct Built {
    /// `unsized` is a fill that must be built again when its group's size is known.
    enum class State : uint8_t { done, unsized, failed };

    State state = State::done;
    Recipe pixels;
    std::optional<Blend> blend;
    uint8_t opacity = 255;
    Point at;
    std::optional<Size> size;
    /// Layers on the longest path down from here.
    int height = 1;
  };
  /// By the axes that were read, then by their places and the size offered.
  using Results = std::map<AxisSet, std::map<std::vector<int>, Built>>;

  /// `room` is the size that a fill takes if it has no other.
  Built build(const LayerRule& layer, Size room);
  Built build_anew(const LayerRule& layer, Size room);
  /// A layer alone on a canvas, as a sprite or a named recipe is.
  Recipe flattened(const LayerRule& layer);
  Recipe masked(Recipe pixels, const LayerRule& mask);
  std::vector<Rgba> ramp(const std::vector<Pattern>& colors);
  std::vector<int> result_key(AxisSet axes, Size room) const;
  /// Runs `work` and tells whether it succeeded. A place that fails for many sprites is reported for the first.
  template <class Work>
  bool once(Work&& work);
  Built too_deep(const LayerRule& layer);

  const RecipeBook& book_;
  const Palettes& palettes_;
  ArtFolder& art_;
  Size size_;
  Choice& choice_;
  Diagnostics& diagnostics_;

  std::map<const LayerRule*, Results> results_;
  /// The results to forget after this sprite.
  std::vector<std::pair<Results*, AxisSet>> passing_;
  std::unordered_map<Digest, Recipe, DigestHash> stacks_;
  /// The named recipes that are being built, outermost first.
  std::vector<std::string> chain_;
  std::set<std::string> in_cycles_;
  Suggester recipe_suggester_;
  std::set<Position> failed_places_;
  std::set<std::string> failures_of_values_;
  int depth_ = 0;
  int tallest_ = 0;
  bool was_too_deep_ = false;
};

}  // namespace spritebake::layers
