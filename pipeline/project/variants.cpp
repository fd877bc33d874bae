#include "project/variants.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

#include "base/limits.hpp"
#include "image/recolor.hpp"

namespace spritebake {
namespace {

// Team colours work as in Battle for Wesnoth.
// The art is drawn in a range of key colours, which become shades of the team's colour.

struct TeamColor {
  Rgba color;
  Rgba shadow{0, 0, 0, 255};
  Rgba highlight = white_pixel;
};

/// The first key becomes the team's colour. A darker key is blended from the team's colour towards the shadow, and a
/// lighter key towards the highlight. The blend weight is how far the key's mean channel value lies from the first
/// key's mean towards 0 or 255. `keys` must not be empty.
std::vector<ColorSwap> team_swaps(std::span<const Rgba> keys, const TeamColor& team) {
  const auto mean = [](Rgba color) { return (color.r + color.g + color.b) / 3; };
  const int middle = mean(keys.front());
  std::vector<ColorSwap> swaps;
  swaps.reserve(keys.size());
  for (const Rgba key : keys) {
    const bool is_darker = mean(key) < middle;
    const Rgba end = is_darker ? team.shadow : team.highlight;
    const int span = std::max(is_darker ? middle : 255 - middle, 1);
    const int way = std::abs(mean(key) - middle);
    const auto mix = [&](int from, int to) { return static_cast<uint8_t>((from * (span - way) + to * way) / span); };
    swaps.push_back({key, {mix(team.color.r, end.r), mix(team.color.g, end.g), mix(team.color.b, end.b), 255}});
  }
  return swaps;
}

Rgba opaque(Rgba color) { return {color.r, color.g, color.b, 255}; }

void check_swap_count(size_t count, const Json& value) {
  if (count <= limits::swaps) return;
  value.fail(
      fmt::format("this has {}, past the limit of {}", count_of(count, "colour"), count_of(limits::swaps, "colour")),
      "list only the colours that change");
}

/// Returns the swaps without those that change nothing. Throws an Error if one colour has two different targets.
std::vector<ColorSwap> checked(std::span<const ColorSwap> swaps, const Json& value) {
  std::map<Rgba, Rgba> targets;
  for (const ColorSwap& swap : swaps) {
    const Rgba earlier = targets.emplace(opaque(swap.from), swap.to).first->second;
    if (earlier == swap.to) continue;
    value.fail(
        fmt::format("{} would become both {} and {}", to_hex(opaque(swap.from)), to_hex(earlier), to_hex(swap.to)),
        "list each source colour once");
  }
  std::vector<ColorSwap> changes;
  for (const auto& [from, to] : targets) {
    if (from != to) changes.push_back({from, to});
  }
  return changes;
}

std::vector<ColorSwap> read_swap(const Json& object) {
  check_swap_count(object.members().size(), object);
  std::vector<ColorSwap> swaps;
  for (const Json& member : object.members()) {
    const std::optional<Rgba> from = parse_color(member.key());
    if (!from) throw Error(member.key_position(), in_quotes(member.key()) + " is no colour", R"(write "#RRGGBB")");
    swaps.push_back({*from, read_color(member)});
  }
  return swaps;
}

TeamColor read_team(const Json& value) {
  if (!value.is_array()) return {read_color(value)};
  const std::span<const Json> colors = value.items();
  if (colors.size() != 3) value.fail("a team has one colour or three", "write [shadow, colour, highlight]");
  return {read_color(colors[1]), read_color(colors[0]), read_color(colors[2])};
}

/// Returns the swaps from the palette's first row to `row`.
/// A column is skipped if either of its two pixels is transparent.
std::vector<ColorSwap> row_swaps(const Image& palette, int row) {
  std::vector<ColorSwap> swaps;
  for (int x = 0; x < palette.width(); ++x) {
    if (palette.at(x, 0).a > 0 && palette.at(x, row).a > 0)
      swaps.push_back({palette.at(x, 0), opaque(palette.at(x, row))});
  }
  return swaps;
}

class VariantReader {
 public:
  VariantReader(Rule& rule, Sources& sources) : rule_(rule), sources_(sources) {}

  void read_all(const Json& object) {
    for (const Json& value : object.members()) sources_.diagnostics().attempt([&] { read(value); });
  }

 private:
  void read(const Json& value) {
    if (value.key().empty()) throw Error(value.key_position(), "a variant needs a name");
    value.check_keys({"swap", "tint", "palette", "row", "team", "outline", "shadow"}, sources_.diagnostics());
    Variant variant{composed(value.key()), value.key_position()};
    variant.effects = read_effects(value, rule_.atlas, sources_.diagnostics());
    if (const Json* tint = value.find("tint")) variant.tint = read_color(*tint);
    std::vector<ColorSwap> swaps;
    if (const Json* swap = value.find("swap")) swaps = read_swap(*swap);
    if (const Json* team = value.find("team")) {
      const TeamColor color = read_team(*team);
      std::ranges::copy(team_swaps(team_keys(*team), color), std::back_inserter(swaps));
    }
    if (value.find("palette") != nullptr || value.find("row") != nullptr) return add_rows(variant, swaps, value);
    add(std::move(variant), swaps, value);
  }

  void add_rows(const Variant& common, const std::vector<ColorSwap>& common_swaps, const Json& value) {
    const Json& file = value.at("palette");
    const Image& palette = image_named(file, fmt::format("variants/{}/palette", value.key()));
    if (palette.height() < 2)
      file.fail("this palette has only its source colours", "add a row of pixels for each variant");
    const Json* chosen = value.find("row");
    const int last = chosen != nullptr ? chosen->integer(1, palette.height() - 1) : palette.height() - 1;
    for (int row = chosen != nullptr ? last : 1; row <= last; ++row) {
      Variant variant = common;
      std::vector<ColorSwap> swaps = common_swaps;
      if (chosen == nullptr) variant.name += fmt::format("-{}", row);
      std::ranges::copy(row_swaps(palette, row), std::back_inserter(swaps));
      add(std::move(variant), swaps, file);
    }
  }

  void add(Variant variant, std::span<const ColorSwap> swaps, const Json& value) {
    if (!names_.insert(variant.name).second)
      value.fail("two variants would be named " + in_quotes(variant.name), "rename one");
    if (std::vector<ColorSwap> changes = checked(swaps, value); !changes.empty())
      variant.swaps = make_swap_table(std::move(changes), Match::rgb);
    rule_.variants.push_back(std::move(variant));
  }

  std::vector<Rgba> team_keys(const Json& team) {
    const Json* value = rule_.json.find("team_keys");
    if (value == nullptr) {
      team.fail(R"(a team colour needs the rule's "team_keys")",
                "list the colours that the art is drawn in, the main one first");
    }
    std::vector<Rgba> keys;
    if (value->is_string() && !value->string().starts_with('#')) {
      std::ranges::copy_if(image_named(*value, "team_keys").row(0), std::back_inserter(keys),
                           [](Rgba key) { return key.a > 0; });
    } else {
      std::ranges::transform(value->one_or_many(), std::back_inserter(keys), read_color);
    }
    if (keys.empty()) value->fail("there is no key colour here", "list the colours that the art is drawn in");
    check_swap_count(keys.size(), *value);
    return keys;
  }

  const Image& image_named(const Json& value, const std::string& label) {
    const SourcePath file = sources_.file(value, label);
    rule_.palette_files.insert(file.path);
    if (!images_.contains(file.path)) {
      const Recipe cell = sources_.image(file);
      check_swap_count(static_cast<size_t>(cell->size.w), value);
      images_.emplace(file.path, sources_.pixels(cell));
    }
    return images_.at(file.path);
  }

  Rule& rule_;
  Sources& sources_;
  std::set<std::string> names_;
  std::map<std::string, Image> images_;
};

/// Throws an Error if the page format or scaling would alter colours.
/// A game swaps exact colours, so the pages must keep them as they were drawn.
void check_exact_colors(const Rule& rule, const Json& key) {
  const AtlasSettings& atlas = rule.atlas;
  if (std::ranges::any_of(atlas.formats, &PageFormat::is_lossy))
    key.fail("a game cannot swap colours that a lossy page has changed",
             R"(use a lossless "image", or bake the variants)");
  std::set<double> own_scales = {1};
  for (const Override& one : rule.settings) own_scales.insert(one.settings.scale.value_or(1));
  for (const AtlasScale& scale : atlas.scales) {
    for (const double own : own_scales) {
      const double factor = scale_product(scale.factor, own);
      if (factor != 1 && filter_at(atlas, factor) != ScaleFilter::nearest) {
        key.fail(fmt::format("a game cannot swap colours that scaling by {} has mixed", factor),
                 R"(set "filter" to "nearest" in "atlas", or bake the variants)");
      }
    }
  }
}

/// Moves the rule's variants to `unbaked_variants`.
/// Throws an Error if a game could not reproduce what baking them would give.
void leave_variants_to_the_game(Rule& rule, const Json& key) {
  rule.unbaked_variants = std::exchange(rule.variants, {});
  std::set<Rgba> swapped;
  for (const Variant& variant : rule.unbaked_variants) {
    if (!variant.effects.empty()) {
      throw Error(
          variant.where,
          fmt::format("the variant {} has an outline or a shadow, which only a bake can draw", in_quotes(variant.name)),
          R"(remove that, or "bake_variants")");
    }
    for (const ColorSwap& swap : variant.swaps ? variant.swaps->swaps : std::vector<ColorSwap>())
      swapped.insert(swap.from);
  }
  check_swap_count(swapped.size(), key);
  if (std::ssize(rule.unbaked_variants) >= limits::image_side)
    key.fail("the variants are past the limit of " + count_of(limits::image_side - 1, "row"));
  if (!swapped.empty()) check_exact_colors(rule, key);
}

}  // namespace

void read_variants(Rule& rule, Sources& sources) {
  if (const Json* object = rule.json.find("variants"))
    sources.diagnostics().attempt([&] { VariantReader(rule, sources).read_all(*object); });
  if (const Json* key = rule.json.find("bake_variants")) {
    sources.diagnostics().attempt([&] {
      if (!key->boolean()) leave_variants_to_the_game(rule, *key);
    });
  }
}

}  // namespace spritebake
