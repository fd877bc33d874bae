#include "atlas/settings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/limits.hpp"

namespace spritebake {
namespace {

std::vector<double> read_scales(const Json& list) {
  constexpr size_t most_scales = 8;
  if (list.one_or_many().empty() || list.one_or_many().size() > most_scales) {
    list.fail(fmt::format("an atlas has from 1 to {} scales", most_scales), "write, say, [1, 0.5]");
  }
  std::vector<double> scales;
  for (const Json& value : list.one_or_many()) {
    const double scale = value.number(0.01, 16);
    if (std::ranges::count(scales, scale) > 0) value.fail("this scale is listed twice");
    scales.push_back(scale);
  }
  return scales;
}

const PageEncoder& read_encoder(const Json& value) {
  Words names;
  for (const PageEncoder& encoder : all_page_encoders()) names.push_back(encoder.name);
  return all_page_encoders()[value.choice(names)];
}

void settle_conflicts(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics) {
  if (const PageEncoder& encoder = *settings.encoder; settings.max_size > encoder.longest_side) {
    diagnostics.error(atlas.at("max_size").position(),
                      fmt::format("a {} page has at most {} pixels a side", encoder.title, encoder.longest_side),
                      R"(lower "max_size", or use "image": "png")");
  }
  const int multiple = settings.multiple_of;
  if (multiple > settings.max_size ||
      (settings.power_of_two && !std::has_single_bit(static_cast<unsigned>(multiple)))) {
    diagnostics.error(atlas.at("multiple_of").position(),
                      fmt::format("no {} up to {} is a multiple of {}", settings.power_of_two ? "power of two" : "side",
                                  settings.max_size, multiple),
                      "block compression needs 4");
    settings.multiple_of = 1;
  }
  if (settings.bleed && settings.premultiply) {
    diagnostics.warn(atlas.at("bleed").key_position(),
                     R"("bleed" does nothing with "premultiply", which makes clear pixels black)",
                     "premultiplied alpha has no fringes, so remove it");
    settings.bleed = false;
  }
}

}  // namespace

int AtlasSettings::side_for(int length) const {
  const int side = (length + multiple_of - 1) / multiple_of * multiple_of;
  return power_of_two ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(side))) : side;
}

int AtlasSettings::largest_side() const {
  return power_of_two ? static_cast<int>(std::bit_floor(static_cast<unsigned>(max_size)))
                      : max_size / multiple_of * multiple_of;
}

AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics) {
  constexpr int widest_padding = 1024;
  constexpr int widest_extrusion = 64;
  AtlasSettings settings;
  Words known;
  const auto read = [&](std::string_view key, auto&& assign) {
    known.push_back(key);
    if (const Json* value = atlas.find(key)) diagnostics.attempt([&] { assign(*value); });
  };
  read("max_size", [&](const Json& value) { settings.max_size = value.integer(1, limits::image_side); });
  read("padding", [&](const Json& value) { settings.padding = value.integer(0, widest_padding); });
  read("extrude", [&](const Json& value) { settings.extrude = value.integer(0, widest_extrusion); });
  read("multiple_of", [&](const Json& value) { settings.multiple_of = value.integer(1, limits::image_side); });
  read("max_pages", [&](const Json& value) { settings.max_pages = value.integer(1, limits::sprites); });
  const auto flag = [&](std::string_view key, bool& setting) {
    read(key, [&](const Json& value) { setting = value.boolean(); });
  };
  flag("trim", settings.trim);
  flag("rotate", settings.rotate);
  flag("bleed", settings.bleed);
  flag("premultiply", settings.premultiply);
  flag("power_of_two", settings.power_of_two);
  flag("indexed", settings.indexed);
  read("image", [&](const Json& value) { settings.encoder = &read_encoder(value); });
  read("scales", [&](const Json& value) { settings.scales = read_scales(value); });
  read("filter", [&](const Json& value) {
    settings.filter = static_cast<ScaleFilter>(value.choice({"nearest", "smooth"}));
  });
  read("compression", [&](const Json& value) {
    settings.compression = static_cast<Compression>(value.choice({"fast", "default", "best"}));
  });
  atlas.check_keys(known, diagnostics);
  settle_conflicts(atlas, settings, diagnostics);
  return settings;
}

namespace {

int rounded_quotient(int64_t part, int64_t whole) {
  return static_cast<int>((part + (part < 0 ? -whole : whole) / 2) / whole);
}

void scale_margins(int& first, int& second, int from, int to) {
  const int room = first + second < from ? to - 1 : to;
  first = rounded_quotient(int64_t{first} * to, from);
  second = rounded_quotient(int64_t{second} * to, from);
  while (first + second > room) --(first > second ? first : second);
}

}  // namespace

std::string scale_folder(const AtlasSettings& settings, double scale) {
  return scale == settings.scales.front() ? "" : fmt::format("{}x", scale);
}

int scaled_length(int length, double scale) {
  // In decimals, as the scale was typed: as doubles, 45 * 0.7 falls short of 31.5.
  constexpr int64_t parts = 1'000'000'000;
  return rounded_quotient(length * std::llround(scale * parts), parts);
}

Size scaled_size(Size size, double scale) {
  return {std::max(1, scaled_length(size.w, scale)), std::max(1, scaled_length(size.h, scale))};
}

Borders scaled_borders(const Borders& borders, Size from, Size to) {
  Borders result = borders;
  scale_margins(result.left, result.right, from.w, to.w);
  scale_margins(result.top, result.bottom, from.h, to.h);
  return result;
}

}  // namespace spritebake
