// A layer as the rule gives it, read once and checked as far as can be without choosing values for the axes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "kinds/layers/axes.hpp"
#include "recipe/recipe.hpp"

namespace spritebake::layers {

class Builder;
struct LayerRule;
struct Settings;

/// Where a layer's pixels come from. layer_sources.cpp lists the forms.
struct Source {
  /// The size is that of the layer, else that of the rule, else 0x0. Null means that there is nothing to draw.
  std::function<Recipe(Builder&, const Settings&, Size)> make;
  /// Whether it has no size by nature, and so takes that of its mask or its group.
  bool fills = false;
  /// Whether it reads the layer's "cell".
  bool has_cells = false;
};

struct CellChoice {
  /// A column and a row, or one index in reading order.
  std::vector<std::variant<int, Pattern>> numbers;
  Position where;
};

/// Colours, or palettes' lists of them, and what each becomes.
using SwapRule = std::vector<std::pair<Pattern, Pattern>>;

/// The keys that a layer or an override sets. The large values are shared, so that overriding copies little.
struct Settings {
  std::shared_ptr<const Source> source;
  std::shared_ptr<const CellChoice> cell;
  std::shared_ptr<const SwapRule> swap;
  std::shared_ptr<const std::vector<Pattern>> ramp;
  std::shared_ptr<const Pattern> tint;
  std::shared_ptr<const LayerRule> mask;
  std::optional<Size> size;
  std::optional<bool> mirror;
  std::optional<Point> offset;
  std::optional<Blend> blend;
  std::optional<uint8_t> opacity;
  std::optional<bool> hidden;
};

struct LayerRule {
  struct Override {
    Condition when;
    Settings settings;
  };

  Position where;
  /// It has a mistake that was reported.
  bool broken = false;
  Condition when;
  Settings settings;
  std::vector<Override> overrides;

  /// With the overrides that hold, of which later ones win.
  Settings settings_for(Choice& choice) const;
};

class LayerReader {
 public:
  LayerReader(const Axes& axes, Diagnostics& diagnostics) : axes_(axes), diagnostics_(diagnostics) {}

  const Axes& axes() const { return axes_; }
  /// An object, a list (a group), or a string (a PNG file, or else a recipe). Reports its mistakes.
  LayerRule read(const Json& value);

 private:
  void read_object(const Json& object, LayerRule& layer);
  /// False if there was a mistake.
  bool read_settings(const Json& object, Words keys, Settings& settings);
  void read_setting(const Json& value, Settings& settings);

  const Axes& axes_;
  Diagnostics& diagnostics_;
};

/// [width, height].
Size read_size(const Json& value);

}  // namespace spritebake::layers
