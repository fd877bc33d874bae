// Turns a rule's layers into recipes, for one choice of axis values at a time.
//
// A layer's result is cached under the values of the axes that it read. So line art that reads no axis is one node
// shared by all sprites, and a recipe that names another twice does not double the work.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kinds/layers/layer.hpp"
#include "kinds/layers/palettes.hpp"
#include "sources/texture_file.hpp"

namespace spritebake::layers {

// The images and textures under the rule's "source". Each is loaded from `Sources` once, however many layers name it.

class ArtFolder {
 public:
  ArtFolder(const Json& rule, Sources& sources)
      : sources_(sources), folder_(sources.folder(rule.at("source"))), shared_(rule, sources) {}

  /// `where` is the place in the rule that names the file.
  Recipe image(const std::string& name, const Position& where);
  const Sheet& sheet(const std::string& name, Size cell, const Position& where);
  /// Both return null if a formula definition has a mistake, which has already been reported.
  Recipe texture(const std::string& name, Size size, const Position& where);
  Recipe drawn(const formula::Expression& expression, Size size) const;

 private:
  /// The paths of all the files with one ending, for messages about a file that is missing.
  struct Listing {
    std::vector<std::string> paths;
    Suggester suggester;
  };

  const Listing& listing_of(std::string_view ending);
  SourcePath existing(const std::string& name, std::string_view ending, const Position& where);

  Sources& sources_;
  SourcePath folder_;
  SharedDefinitions shared_;
  std::map<std::string, TextureFile> textures_;
  std::map<std::string, Recipe> images_;
  std::map<std::pair<std::string, Size>, Sheet> sheets_;
  std::map<std::string, Listing, std::less<>> listings_;
};

using NamedLayers = std::map<std::string, LayerRule>;

class Builder {
 public:
  /// `size` is the rule's "size", or 0x0 if it has none. The caller changes `choice` between sprites.
  Builder(const NamedLayers& named_layers, const Palettes& palettes, ArtFolder& art, Size size, Choice& choice,
          Diagnostics& diagnostics)
      : named_layers_(named_layers),
        palettes_(palettes),
        art_(art),
        size_(size),
        choice_(choice),
        diagnostics_(diagnostics) {}

  /// Builds the sprite for the current choice. Returns null if a mistake was reported.
  Recipe sprite(const LayerRule& layer);

  // A layer's source calls these to make its pixels. On a mistake they throw an Error, or Reported if it has already
  // been reported.
  Choice& choice() { return choice_; }
  ArtFolder& art() { return art_; }
  Rgba color(const Pattern& color);
  /// Builds the named recipe. Returns null if there is nothing to draw.
  Recipe recipe(const Pattern& name);
  /// Stacks the layers. If `size` is 0x0, the result is just large enough to hold them.
  Recipe group(std::span<const LayerRule> layers, Size size);

 private:
  struct Built {
    /// `unsized` marks a fill layer that must be built again once its group's size is known.
    enum class State : uint8_t { done, unsized, failed };

    State state = State::done;
    Recipe pixels;
    std::optional<Blend> blend;
    uint8_t opacity = 255;
    Point at;
    std::optional<Size> size;
    /// The nesting height: the number of layers on the longest path down from this one, itself included.
    int height = 1;
  };
  /// The cached results of one layer. The outer key is the set of axes that it read. The inner key is `result_key`: the
  /// size offered, and the indices of those axes' values.
  using Results = std::map<AxisSet, std::map<std::vector<int>, Built>>;

  /// `room` is the size that a fill layer takes if nothing else gives it one.
  Built build(const LayerRule& layer, Size room);
  Built build_anew(const LayerRule& layer, Size room);
  /// Draws one layer alone on a canvas, as a sprite or a named recipe needs.
  Recipe flattened(const LayerRule& layer);
  Recipe masked(Recipe pixels, const LayerRule& mask);
  SharedSwaps swaps(const SwapRule& rule);
  std::vector<Rgba> ramp(const std::vector<Pattern>& colors);
  std::vector<int> result_key(AxisSet axes, Size room) const;
  /// Runs `work` and returns whether it succeeded. If one place in the rule fails for many sprites, only the first
  /// failure is reported.
  template <class Work>
  bool once(Work&& work);
  Built too_deep(const LayerRule& layer);

  const NamedLayers& named_layers_;
  const Palettes& palettes_;
  ArtFolder& art_;
  Size size_;
  Choice& choice_;
  Diagnostics& diagnostics_;

  std::map<const LayerRule*, Results> results_;
  /// The cached results that no other sprite of the family can reuse. They are dropped after the current sprite.
  std::vector<std::pair<Results*, AxisSet>> passing_;
  std::unordered_map<Digest, Recipe, DigestHash> stacks_;
  std::unordered_map<Digest, SharedSwaps, DigestHash> swap_tables_;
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
