// The layouts are those of ICC.1:2010, the third edition of PNG, and Windows' BITMAPV5HEADER.
// Nothing here changes a pixel, so it may use std::pow.
#include "codecs/color_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "codecs/inflate.hpp"
#include "codecs/metadata.hpp"
#include "codecs/png_format.hpp"

namespace spritebake {
namespace {

/// Encodes linear light, from 0 to 1, as an sRGB value from 0 to 255.
double srgb_level(double light) {
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
}

/// Whether a transfer curve, which maps stored values to linear light, is within a few levels of sRGB or gamma 2.2.
template <class Curve>
bool is_usual_curve(Curve light_of) {
  constexpr double unseen_levels = 5;
  for (int level = 15; level <= 255; level += 30) {
    const double stored = level;
    const double shown = srgb_level(light_of(stored / 255));
    const double with_gamma = srgb_level(std::pow(stored / 255, 2.2));
    if (shown < std::min(stored, with_gamma) - unseen_levels || shown > std::max(stored, with_gamma) + unseen_levels)
      return false;
  }
  return true;
}

std::string unusual_gamma(double gamma) {
  if (is_usual_curve([&](double value) { return std::pow(value, gamma); })) return {};
  return fmt::format("a gamma of {:.1f}{}", gamma, std::abs(gamma - 1) < 0.05 ? " (linear light)" : "");
}

template <size_t Count>
bool are_near(const std::array<double, Count>& found, const std::array<double, Count>& wanted) {
  return std::ranges::equal(found, wanted, [](double a, double b) { return std::abs(a - b) <= 0.02; });
}

/// `xy` has the chromaticities of red, green and blue.
/// Some programs write the sRGB primaries adapted to D50, so those are accepted too.
std::string unusual_primaries(const std::array<double, 6>& xy) {
  if (std::ranges::count(xy, 0.0) > 2 || are_near(xy, {0.64, 0.33, 0.30, 0.60, 0.15, 0.06}) ||
      are_near(xy, {0.648, 0.331, 0.321, 0.598, 0.156, 0.066})) {
    return {};
  }
  if (are_near(xy, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06})) return "the primaries of Display P3";
  if (are_near(xy, {0.64, 0.33, 0.21, 0.71, 0.15, 0.06})) return "the primaries of Adobe RGB";
  return "primaries other than those of sRGB";
}

constexpr size_t icc_header_bytes = 128;

bool is_icc_profile(std::string_view profile) {
  return profile.size() >= icc_header_bytes + 4 && profile.substr(36, 4) == "acsp";
}

std::string_view icc_tag(std::string_view profile, std::string_view name) {
  std::string_view table =
      bytes_at(profile, icc_header_bytes + 4, size_t{12} * big_endian_at(profile, icc_header_bytes));
  for (; table.size() >= 12; table.remove_prefix(12)) {
    if (table.starts_with(name)) return bytes_at(profile, big_endian_at(table, 4), big_endian_at(table, 8));
  }
  return {};
}

double icc_number(std::string_view tag, size_t at) { return static_cast<int32_t>(big_endian_at(tag, at)) / 65536.0; }

/// Evaluates a `curv` tag, which holds a gamma or a table. It maps a stored value from 0 to 1 to linear light.
double tabled_light(std::string_view tag, double value) {
  const size_t count = big_endian_at(tag, 8);
  const auto entry = [&](size_t index) { return static_cast<double>(big_endian_at(tag, 12 + 2 * index, 2)); };
  if (count < 2) return count == 0 ? value : std::pow(value, entry(0) / 256);
  const double place = value * static_cast<double>(count - 1);
  const size_t below = std::min(static_cast<size_t>(place), count - 2);
  return std::lerp(entry(below), entry(below + 1), place - static_cast<double>(below)) / 65535;
}

/// Evaluates a `para` tag, which holds the parameters of one of five formulas.
double parametric_light(std::string_view tag, double value) {
  const uint32_t formula = big_endian_at(tag, 8, 2);
  const auto parameter = [&](size_t index) { return icc_number(tag, 12 + 4 * index); };
  if (formula == 0) return std::pow(value, parameter(0));
  const double power = std::pow(std::max(parameter(1) * value + parameter(2), 0.0), parameter(0));
  if (formula <= 2) return power + (formula == 2 ? parameter(3) : 0);
  if (value >= parameter(4)) return power + (formula == 4 ? parameter(5) : 0);
  return parameter(3) * value + (formula == 4 ? parameter(6) : 0);
}

/// Whether all the named curve tags are close to sRGB. Returns nullopt if one is missing or malformed.
std::optional<bool> has_usual_curves(std::string_view profile, std::initializer_list<std::string_view> names) {
  bool are_usual = true;
  for (const std::string_view name : names) {
    const std::string_view tag = icc_tag(profile, name);
    const bool is_table = tag.starts_with("curv") && tag.size() >= 12 + uint64_t{2} * big_endian_at(tag, 8);
    if (!is_table && (!tag.starts_with("para") || tag.size() < 16)) return std::nullopt;
    const auto light_of = is_table ? tabled_light : parametric_light;
    are_usual = are_usual && is_usual_curve([&](double value) { return light_of(tag, value); });
  }
  return are_usual;
}

/// Whether a profile made of primaries and curves is close to sRGB. Returns nullopt for any other kind of profile.
std::optional<bool> is_usual_matrix_profile(std::string_view profile) {
  if (profile.substr(16, 4) == "GRAY") return has_usual_curves(profile, {"kTRC"});
  std::array<double, 9> xyz = {};
  size_t filled = 0;
  for (const std::string_view name : {"rXYZ", "gXYZ", "bXYZ"}) {
    const std::string_view tag = icc_tag(profile, name);
    if (tag.size() < 20) return std::nullopt;
    for (size_t at = 8; at < 20; at += 4) xyz[filled++] = icc_number(tag, at);
  }
  const std::optional<bool> curves = has_usual_curves(profile, {"rTRC", "gTRC", "bTRC"});
  if (!curves || !*curves) return curves;
  // The primaries should be adapted to D50, but some old sRGB profiles leave them at D65.
  return are_near(xyz, {0.4361, 0.2225, 0.0139, 0.3851, 0.7169, 0.0971, 0.1431, 0.0606, 0.7141}) ||
         are_near(xyz, {0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505});
}

/// The start of the profile's description. Each character that is not printable ASCII becomes "?".
std::string icc_name(std::string_view profile) {
  constexpr size_t longest = 60;
  const std::string_view tag = icc_tag(profile, "desc");
  const bool is_utf16 = tag.starts_with("mluc");
  const std::string_view text = is_utf16 ? bytes_at(tag, big_endian_at(tag, 24), big_endian_at(tag, 20))
                                         : bytes_at(tag, 12, big_endian_at(tag, 8));
  const size_t step = is_utf16 ? 2 : 1;
  std::string name;
  for (size_t at = 0; name.size() < longest; at += step) {
    const uint32_t letter = big_endian_at(text, at, step);
    if (letter == 0) break;
    name += letter >= ' ' && letter <= '~' ? static_cast<char>(letter) : '?';
  }
  return name;
}

/// An iCCP chunk has a name, a zero, the method of compression and a zlib stream.
std::string inflated_profile(std::string_view chunk) {
  constexpr size_t largest = 16 << 20;
  const size_t name_end = chunk.find('\0');
  if (name_end == std::string_view::npos) return {};
  const std::string_view stream = bytes_at(chunk, name_end + 2);
  for (size_t room = 4096; !stream.empty() && room <= largest; room *= 8) {
    std::string profile(room, '\0');
    if (const auto size = inflate_into(std::as_writable_bytes(std::span(profile)), stream))
      return profile.substr(0, *size);
  }
  return {};
}

/// A cICP chunk has the code points of ITU-T H.273: primaries, curve, matrix and range. 2 is "not stated".
std::string unusual_code_points(std::string_view chunk) {
  const int primaries = static_cast<uint8_t>(chunk[0]);
  const int curve = static_cast<uint8_t>(chunk[1]);
  if (curve == 16 || curve == 18) return fmt::format("the HDR curve {}", curve == 16 ? "PQ" : "HLG");
  if (primaries == 12) return "the colour profile \"Display P3\"";
  if (primaries == 9) return "the colour profile \"Rec. 2020\"";
  if (curve == 8) return unusual_gamma(1);
  const bool is_srgb = (primaries == 1 || primaries == 2) && (curve == 13 || curve == 4 || curve == 2) && chunk[3] != 0;
  return is_srgb ? "" : fmt::format("the video colour profile {}/{} (cICP)", primaries, curve);
}

/// The cICP chunk takes precedence, then iCCP, then sRGB. gAMA and cHRM are used only if the file has none of those.
std::string unusual_png_colors(std::string_view file) {
  if (const std::string_view points = find_png_chunk(file, "cICP"); points.size() == 4 && points[2] == 0)
    return unusual_code_points(points);
  const bool is_grey = (big_endian_at(file, 25, 1) & 2) == 0;
  const std::string profile = inflated_profile(find_png_chunk(file, "iCCP"));
  if (is_icc_profile(profile) && (is_grey || profile.compare(16, 4, "RGB ") == 0)) return unusual_icc_profile(profile);
  if (!find_png_chunk(file, "sRGB").empty()) return {};

  constexpr double unit = 100'000;
  if (const uint32_t inverse_gamma = big_endian_at(find_png_chunk(file, "gAMA"), 0); inverse_gamma != 0) {
    if (std::string cause = unusual_gamma(unit / inverse_gamma); !cause.empty()) return cause;
  }
  if (is_grey) return {};
  const std::string_view white_and_primaries = find_png_chunk(file, "cHRM");
  std::array<double, 6> xy = {};
  for (size_t i = 0; i < xy.size(); ++i) xy[i] = big_endian_at(white_and_primaries, 8 + 4 * i) / unit;
  return unusual_primaries(xy);
}

/// Joins the ICC profile from a JPEG file's APP2 segments. Each starts with its sequence number and the segment count.
std::string jpeg_profile(std::string_view file) {
  std::vector<std::string_view> segments = find_jpeg_segments(file, 2, {"ICC_PROFILE\0", 12});
  std::ranges::stable_sort(segments, {}, [](std::string_view segment) { return big_endian_at(segment, 0, 1); });
  std::string profile;
  for (const std::string_view segment : segments) profile += bytes_at(segment, 2);
  return profile;
}

std::string unusual_bmp_colors(std::string_view file) {
  const std::string_view header = bytes_at(file, 14);
  const auto field = [&](size_t at) { return little_endian_at(header, at); };
  if (field(0) >= 124 && bytes_at(header, 56, 4) == "DEBM")
    return unusual_icc_profile(bytes_at(header, field(112), field(116)));
  // Colour space 0 gives primaries and gammas in the header. Most programs that write it leave them all 0.
  if (field(0) < 108 || field(56) != 0 || field(96) == 0 || field(100) == 0 || field(104) == 0) return {};
  std::array<double, 6> xy = {};
  for (size_t i = 0; i < xy.size(); ++i) {
    const size_t at = 60 + 12 * (i / 2);
    const double sum = static_cast<double>(field(at)) + field(at + 4) + field(at + 8);
    if (sum == 0) return {};
    xy[i] = field(at + 4 * (i % 2)) / sum;
  }
  const std::string cause = unusual_gamma(field(100) / 65536.0);
  return cause.empty() ? unusual_primaries(xy) : cause;
}

}  // namespace

std::string unusual_icc_profile(std::string_view profile) {
  if (!is_icc_profile(profile)) return {};
  const std::optional<bool> is_usual = is_usual_matrix_profile(profile);
  if (is_usual.value_or(false)) return {};
  const std::string name = icc_name(profile);
  // A profile that is made of look-up tables has no primaries to compare, so its name decides.
  if (!is_usual && (icc_tag(profile, "A2B0").empty() || name.starts_with("sRGB"))) return {};
  return name.empty() ? "a colour profile other than sRGB" : "the colour profile " + in_quotes(name);
}

std::string unusual_colors(std::string_view file) {
  if (file.starts_with(png_signature)) return unusual_png_colors(file);
  if (is_jpeg_file(file)) return unusual_icc_profile(jpeg_profile(file));
  if (is_webp_file(file)) return unusual_icc_profile(find_webp_chunk(file, "ICCP"));
  return file.starts_with("BM") ? unusual_bmp_colors(file) : std::string();
}

}  // namespace spritebake
