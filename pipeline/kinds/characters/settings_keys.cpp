#include "kinds/characters/settings_keys.hpp"

#include "engine/rule.hpp"
#include "kinds/characters/stand_in.hpp"

namespace spritebake::characters {
namespace {

/// A key of `thresholds`, which takes a whole number from 0 to `most`.
struct Threshold {
  std::string_view key;
  int Settings::*value;
  int most;
};

constexpr std::array<Threshold, 11> thresholds{{
    {"sure_hue_range", &Settings::sure_hue_range, 180},
    {"sure_saturation", &Settings::sure_saturation, 100},
    {"least_value", &Settings::least_value, 255},
    {"near_hue_range", &Settings::near_hue_range, 180},
    {"near_saturation", &Settings::near_saturation, 100},
    {"outline_luma", &Settings::outline_luma, 255},
    {"least_group", &Settings::least_group, 1000},
    {"speck_reach", &Settings::speck_reach, 16},
    {"detail_reach", &Settings::detail_reach, 16},
    {"most_shift", &Settings::most_shift, 8},
    {"rows_below_waist", &Settings::rows_below_waist, 128},
}};

void read_thresholds(const Json& object, Settings& settings, Diagnostics& diagnostics) {
  Words keys(thresholds.size());
  std::ranges::transform(thresholds, keys.begin(), &Threshold::key);
  object.check_keys(keys, diagnostics);
  for (const Threshold& threshold : thresholds) {
    const Json* value = object.find(threshold.key);
    if (value != nullptr) diagnostics.attempt([&] { settings.*threshold.value = value->integer(0, threshold.most); });
  }
  // The looser test must pass all that the strict one does.
  settings.near_hue_range = std::max(settings.near_hue_range, settings.sure_hue_range);
  settings.near_saturation = std::min(settings.near_saturation, settings.sure_saturation);
}

Rgba read_stand_in(const Json& value, Settings settings) {
  settings.stand_in = read_color(value);
  if (!StandIn(settings).is_sure(settings.stand_in)) {
    value.fail("the stand-in colour is too dull to be told from the body by its hue",
               R"(draw the items in a vivid colour that the body lacks, such as "#00ff00" or "#ff00ff")");
  }
  return settings.stand_in;
}

}  // namespace

Settings read_settings(const Json& object, Settings settings, Diagnostics& diagnostics) {
  const auto read = [&](std::string_view key, auto take) {
    if (const Json* value = object.find(key)) diagnostics.attempt([&] { take(*value); });
  };
  read("thresholds", [&](const Json& value) { read_thresholds(value, settings, diagnostics); });
  read("stand_in", [&](const Json& value) { settings.stand_in = read_stand_in(value, settings); });
  read("banding", [&](const Json& value) {
    settings.banding = static_cast<Banding>(value.choice({"pooled", "frame_median"}));
  });
  return settings;
}

}  // namespace spritebake::characters
