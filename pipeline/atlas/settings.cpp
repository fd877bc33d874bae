#include "atlas/settings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "atlas/page_formats.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

AtlasScale read_scale(const Json& entry, Diagnostics& diagnostics) {
  if (!entry.is_object()) return {read_scale_factor(entry)};
  entry.check_keys({"scale", "suffix"}, diagnostics);
  AtlasScale scale{read_scale_factor(entry.at("scale"))};
  if (const Json* suffix = entry.find("suffix")) {
    const std::string& text = scale.suffix.emplace(suffix->string());
    if (!text.empty() && (!suits_file_names(text) || text.find_first_of("{}") != std::string::npos))
      suffix->fail("this cannot be a part of a file's name on every system", R"(write, say, "@2x" or "-hd")");
  }
  return scale;
}

std::vector<AtlasScale> read_scales(const Json& list, Diagnostics& diagnostics) {
  constexpr size_t most_scales = 8;
  if (list.one_or_many().empty() || list.one_or_many().size() > most_scales) {
    list.fail(fmt::format("an atlas has from 1 to {} scales", most_scales), "write, say, [1, 0.5]");
  }
  std::vector<AtlasScale> scales;
  std::set<std::string> suffixes;
  for (const Json& entry : list.one_or_many()) {
    const AtlasScale scale = read_scale(entry, diagnostics);
    if (std::ranges::count(scales, scale.factor, &AtlasScale::factor) > 0) entry.fail("this scale is listed twice");
    if ((scale.suffix || scales.empty()) && !suffixes.insert(fold_case(scale.suffix.value_or(""))).second)
      entry.fail("this scale's files would have the names of another's", R"(give each its own "suffix")");
    scales.push_back(scale);
  }
  return scales;
}

std::string read_page_name(const Json& value) {
  const std::string& name = value.string();
  for (size_t at = 0; (at = name.find_first_of("{}", at)) != std::string::npos; at = name.find('}', at) + 1) {
    const std::string_view rest = std::string_view(name).substr(at);
    if (!rest.starts_with("{atlas}") && !rest.starts_with("{page}") && !rest.starts_with("{hash}") &&
        !rest.starts_with("{suffix}"))
      value.fail("braces in a page's name hold one of four words", "write {atlas}, {page}, {hash} or {suffix}");
  }
  if (!suits_file_names(name) || with_all_replaced(name, "{suffix}", "").find_first_not_of(". ") != 0) {
    value.fail("this cannot be a file's name on every system",
               R"(use none of / \ < > : " | ? *, and start with no dot or space)");
  }
  return name;
}

void read_rotation(const Json& value, AtlasSettings& settings) {
  settings.anticlockwise = value.is_string() && value.choice({"clockwise", "anticlockwise"}) == 1;
  settings.rotate = value.is_string() || value.boolean();
}

void read_mesh(const Json& value, AtlasSettings& settings, Diagnostics& diagnostics) {
  constexpr int usual_vertices = 16;
  if (!value.is_boolean() && !value.is_object())
    value.fail(R"("mesh" takes true or an object)", R"(write, say, {"vertices": 16, "nest": true})");
  settings.mesh_vertices = value.is_object() || value.boolean() ? usual_vertices : 0;
  if (!value.is_object()) return;
  value.check_keys({"vertices", "nest"}, diagnostics);
  if (const Json* vertices = value.find("vertices")) settings.mesh_vertices = read_mesh_vertices(*vertices);
  if (const Json* nest = value.find("nest")) settings.nests = nest->boolean();
}

void settle_conflicts(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics) {
  const int multiple = settings.multiple_of;
  const int shorter = std::min(settings.max_size.w, settings.max_size.h);
  if (multiple > shorter || (settings.power_of_two && !std::has_single_bit(static_cast<unsigned>(multiple)))) {
    diagnostics.error(atlas.at(atlas.find("multiple_of") != nullptr ? "multiple_of" : "image").position(),
                      fmt::format("no {} up to {} is a multiple of {}", settings.power_of_two ? "power of two" : "side",
                                  shorter, multiple),
                      "block compression needs a multiple of the block's side");
    settings.multiple_of = 1;
  }
  if (rect_of(settings.largest_sprite()).empty()) {
    diagnostics.error(atlas.at("border").position(),
                      fmt::format("this leaves no room on a page of {}", to_string(settings.largest_page())),
                      R"(lower "border" or "align", or raise "max_size")");
    settings.border = 0;
  }
  if (const Size least = settings.page_for({1, 1}), most = settings.largest_page();
      atlas.find("min_size") != nullptr && (least.w > most.w || least.h > most.h)) {
    diagnostics.error(
        atlas.at("min_size").position(),
        fmt::format("this asks for a page of {}, and the largest is {}", to_string(least), to_string(most)),
        R"(lower it, or raise "max_size")");
  }
  if (settings.keeps_hidden_color && (settings.bleed || settings.premultiply)) {
    diagnostics.error(
        atlas.at("clear_pixels").position(),
        fmt::format(R"("{}" would overwrite the colours that this keeps)", settings.bleed ? "bleed" : "premultiply"),
        "remove one of the two");
  }
  if (settings.keeps_hidden_color && settings.nests) {
    diagnostics.error(atlas.at("clear_pixels").position(),
                      R"("nest" would put other sprites over the colours that this keeps)", "remove one of the two");
  }
  if (settings.bleed && settings.premultiply) {
    diagnostics.warn(atlas.at("bleed").key_position(),
                     R"("bleed" does nothing with "premultiply", which makes clear pixels black)",
                     "premultiplied alpha has no fringes, so remove it");
    settings.bleed = false;
  }
}

}  // namespace

Size AtlasSettings::page_for(Size reach) const {
  reach = {std::max(reach.w, min_size.w), std::max(reach.h, min_size.h)};
  const auto side = [&](int length) {
    length = round_up(square ? std::max(reach.w, reach.h) : length, multiple_of);
    return power_of_two ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(length))) : length;
  };
  return {side(reach.w), side(reach.h)};
}

Size AtlasSettings::largest_page() const {
  const auto side = [&](int most) {
    if (square) most = std::min(max_size.w, max_size.h);
    return power_of_two ? static_cast<int>(std::bit_floor(static_cast<unsigned>(most)))
                        : most / multiple_of * multiple_of;
  };
  return {side(max_size.w), side(max_size.h)};
}

int AtlasSettings::longest_side() const {
  int side = limits::image_side;
  for (const PageFormat& format : formats) side = std::min(side, format.encoder->longest_side);
  return side;
}

int AtlasSettings::origin() const { return round_up(far_margin(), align); }

Size AtlasSettings::largest_sprite() const {
  const Size page = largest_page();
  return {page.w - origin() - far_margin(), page.h - origin() - far_margin()};
}

bool AtlasSettings::fits(Size sprite, bool may_turn) const {
  const Size most = largest_sprite();
  return (sprite.w <= most.w && sprite.h <= most.h) || (may_turn && sprite.h <= most.w && sprite.w <= most.h);
}

bool AtlasSettings::can_store(Size sprite, bool may_turn) const {
  if (!own_pages) return fits(sprite, may_turn);
  const Size page = page_for({sprite.w + origin() + far_margin(), sprite.h + origin() + far_margin()});
  return std::max(page.w, page.h) <= longest_side();
}

std::string_view AtlasSettings::section_of(std::string_view path) const {
  std::string_view folder = path.substr(0, path.rfind('/') + 1);
  while (!separates_folders && !folder.empty() && !separate_folders.contains(folder))
    folder = folder.substr(0, folder.substr(0, folder.size() - 1).rfind('/') + 1);
  return folder;
}

Size read_extent(const Json& value, int least) {
  const std::span<const Json> numbers = value.one_or_many();
  if (value.is_array() && numbers.size() != 2)
    value.fail("this takes one number or two", "write one for both directions, or [across, down]");
  return {numbers.front().integer(least, limits::image_side), numbers.back().integer(least, limits::image_side)};
}

Trim read_trim(const Json& value) {
  if (!value.is_string()) return value.boolean() ? Trim::on : Trim::off;
  return value.choice({"crop", "crop_flush"}) == 0 ? Trim::crop : Trim::crop_flush;
}

double read_scale_factor(const Json& value) { return value.number(0.01, 16); }

int read_mesh_vertices(const Json& value) { return value.integer(least_mesh_vertices, most_mesh_vertices); }

bool suits_file_names(std::string_view text) {
  constexpr size_t longest = 100;
  return !text.empty() && text.size() <= longest && text.find_first_of(R"(/\<>:"|?*)") == std::string_view::npos &&
         std::ranges::none_of(text, [](unsigned char c) { return c < ' '; });
}

std::string name_hash(const Digest& digest) { return to_hex(digest).substr(0, 16); }

std::string page_file_name(const AtlasSettings& settings, std::string_view atlas, int number, std::string_view suffix,
                           std::string_view map, const PageFormat& format, const Digest& digest) {
  const bool places_suffix = settings.page_name.find("{suffix}") != std::string::npos;
  const std::string name =
      fmt::format(fmt::runtime(settings.page_name), fmt::arg("atlas", atlas), fmt::arg("page", number),
                  fmt::arg("hash", name_hash(digest)), fmt::arg("suffix", suffix));
  return fmt::format("{}{}{}{}{}", name, places_suffix ? "" : suffix, map.empty() ? "" : ".", map, format.ending());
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
  read("max_size", [&](const Json& value) { settings.max_size = read_extent(value, 1); });
  read("padding", [&](const Json& value) { settings.padding = value.integer(0, widest_padding); });
  read("extrude", [&](const Json& value) { settings.extrude = value.integer(0, widest_extrusion); });
  read("multiple_of", [&](const Json& value) { settings.multiple_of = value.integer(1, limits::image_side); });
  read("max_pages", [&](const Json& value) { settings.max_pages = value.integer(1, limits::sprites); });
  const auto flag = [&](std::string_view key, bool& setting) {
    read(key, [&](const Json& value) { setting = value.boolean(); });
  };
  read("min_size", [&](const Json& value) { settings.min_size = read_extent(value, 1); });
  read("trim", [&](const Json& value) { settings.trim = read_trim(value); });
  read("source_scale", [&](const Json& value) { settings.source_scale = read_scale_factor(value); });
  flag("square", settings.square);
  read("rotate", [&](const Json& value) { read_rotation(value, settings); });
  read("align", [&](const Json& value) { settings.align = value.integer(1, widest_padding); });
  read("border", [&](const Json& value) { settings.border = value.integer(0, widest_padding); });
  read("trim_threshold", [&](const Json& value) { settings.trim_threshold = value.integer(0, 254); });
  read("trim_margin", [&](const Json& value) { settings.trim_margin = value.integer(0, widest_extrusion); });
  read("separate", [&](const Json& value) {
    settings.separates_folders = value.is_boolean() && value.boolean();
    if (value.is_boolean()) return;
    for (const Json& folder : value.items())
      settings.separate_folders.insert(composed(tidy_path(folder.string())) + "/");
  });
  read("clear_pixels", [&](const Json& value) { settings.keeps_hidden_color = value.choice({"zero", "keep"}) == 1; });
  read("oversize", [&](const Json& value) { settings.own_pages = value.choice({"error", "own_page"}) == 1; });
  read("page_name", [&](const Json& value) { settings.page_name = read_page_name(value); });
  read("together", [&](const Json& value) {
    settings.together = static_cast<Together>(value.choice({"animations", "folders", "none"}));
  });
  read("mesh", [&](const Json& value) { read_mesh(value, settings, diagnostics); });
  flag("bleed", settings.bleed);
  flag("premultiply", settings.premultiply);
  flag("power_of_two", settings.power_of_two);
  flag("indexed", settings.indexed);
  read("image", [&](const Json& value) { read_page_formats(value, settings, diagnostics); });
  read("scales", [&](const Json& value) { settings.scales = read_scales(value, diagnostics); });
  read("filter", [&](const Json& value) {
    settings.filter = static_cast<ScaleFilter>(value.choice({"nearest", "smooth"}));
  });
  read("compression", [&](const Json& value) {
    settings.compression = static_cast<Compression>(value.choice({"fast", "default", "best"}));
  });
  atlas.check_keys(known, diagnostics);
  adapt_to_formats(atlas, settings, diagnostics);
  settle_conflicts(atlas, settings, diagnostics);
  return settings;
}

namespace {

void scale_margins(int& first, int& second, int from, int to) {
  const int room = first + second < from ? to - 1 : to;
  first = rounded_quotient(int64_t{first} * to, from);
  second = rounded_quotient(int64_t{second} * to, from);
  while (first + second > room) --(first > second ? first : second);
}

}  // namespace

std::string ScalePlace::manifest_path() const {
  if (name.empty() || !folder.empty()) return path_of("manifest.json");
  return fmt::format("manifest{}.json", suffix.empty() ? "@" + name : suffix);
}

ScalePlace place_of_scale(const AtlasSettings& settings, size_t index) {
  const AtlasScale& scale = settings.scales[index];
  const std::string name = index == 0 ? "" : fmt::format("{}x", scale.factor);
  return {name, scale.suffix ? "" : name, scale.suffix.value_or("")};
}

std::string with_suffix(std::string file, std::string_view suffix) {
  constexpr std::string_view mark = "{suffix}";
  if (file.find(mark) != std::string::npos) return with_all_replaced(std::move(file), mark, suffix);
  return file.insert(without_extension(file).size(), suffix);
}

double scale_product(double a, double b) {
  constexpr double parts = 1e9;
  return a == 1 ? b : b == 1 ? a : static_cast<double>(std::llround(a * b * parts)) / parts;
}

ScaleFilter filter_at(const AtlasSettings& settings, double scale) {
  return settings.filter.value_or(scale == static_cast<int>(scale) ? ScaleFilter::nearest : ScaleFilter::smooth);
}

int rounded_quotient(int64_t part, int64_t whole) {
  return static_cast<int>((part + (part < 0 ? -whole : whole) / 2) / whole);
}

int scaled_length(int length, double scale) {
  // Multiply in fixed-point decimal, to match the scale as it was typed. With doubles, 45 * 0.7 falls short of 31.5.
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
