#include "codecs/color_profile.hpp"

#include <lodepng.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>

#include "codecs/png_format.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

using namespace std::string_literals;

std::string scaled_numbers(double unit, const std::vector<double>& values) {
  std::string bytes;
  for (const double value : values) bytes += big_endian(static_cast<uint32_t>(static_cast<int32_t>(value * unit)));
  return bytes;
}

using Colorants = std::array<std::vector<double>, 3>;
Colorants srgb_colorants() { return {{{0.436, 0.222, 0.014}, {0.385, 0.717, 0.097}, {0.143, 0.061, 0.714}}}; }
Colorants p3_colorants() { return {{{0.515, 0.241, -0.001}, {0.292, 0.692, 0.042}, {0.157, 0.067, 0.784}}}; }

std::string srgb_curve() {
  return "para\0\0\0\0\0\3\0\0"s + scaled_numbers(65536, {2.4, 0.9479, 0.0521, 0.0774, 0.04045});
}
std::string gamma_curve(double gamma) { return "curv\0\0\0\0"s + big_endian(1) + scaled_numbers(1 << 24, {gamma}); }

std::string icc_profile(const std::string& name, const Colorants& colorants, const std::string& curve,
                        const char* space = "RGB ") {
  std::map<std::string, std::string> tags = {
      {"desc", "desc\0\0\0\0"s + big_endian(static_cast<uint32_t>(name.size())) + name}, {"kTRC", curve}};
  for (size_t i = 0; i < 3; ++i) {
    tags["rgb"[i] + "XYZ"s] = "XYZ \0\0\0\0"s + scaled_numbers(65536, colorants[i]);
    tags["rgb"[i] + "TRC"s] = curve;
  }
  std::string start = std::string(128, '\0').replace(16, 4, space).replace(36, 4, "acsp") + big_endian(8);
  std::string body;
  for (const auto& [tag, data] : tags) {
    start +=
        tag + big_endian(static_cast<uint32_t>(228 + body.size())) + big_endian(static_cast<uint32_t>(data.size()));
    body += data;
  }
  return start + body;
}

std::string checked_chunk(const std::string& type_and_data) {
  return big_endian(static_cast<uint32_t>(type_and_data.size() - 4)) + type_and_data +
         big_endian(lodepng_crc32(reinterpret_cast<const unsigned char*>(type_and_data.data()), type_and_data.size()));
}

std::string profile_chunk(const std::string& profile) {
  unsigned char* bytes = nullptr;
  size_t size = 0;
  lodepng_zlib_compress(&bytes, &size, reinterpret_cast<const unsigned char*>(profile.data()), profile.size(),
                        &lodepng_default_compress_settings);
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(bytes, std::free);
  return checked_chunk("iCCPp\0\0"s + std::string(reinterpret_cast<const char*>(bytes), size));
}

std::string unusual_png(const std::string& chunks) {
  return unusual_colors(std::string(png_signature) + checked_chunk("IHDR\0\0\0\1\0\0\0\1\x08\6\0\0\0"s) + chunks);
}

TEST_CASE("a profile is judged by its primaries and curves, not by its name") {
  CHECK(unusual_icc_profile(icc_profile("My screen", srgb_colorants(), srgb_curve())).empty());
  CHECK(unusual_icc_profile(icc_profile("Plain", srgb_colorants(), gamma_curve(2.2))).empty());
  CHECK(unusual_icc_profile(icc_profile("Grey", {}, gamma_curve(2.2), "GRAY")).empty());
  CHECK(unusual_icc_profile(icc_profile("sRGB", p3_colorants(), srgb_curve())) == R"(the colour profile "sRGB")");
  CHECK(unusual_icc_profile(icc_profile("", srgb_colorants(), gamma_curve(1.8))) == "a colour profile other than sRGB");
}

TEST_CASE("the colour chunks of a PNG file count in their order of precedence") {
  const std::string linear = checked_chunk("gAMA" + big_endian(100'000));
  const std::string wide = profile_chunk(icc_profile("Wide", p3_colorants(), srgb_curve()));
  const std::string srgb = checked_chunk("sRGB\0"s);
  CHECK(unusual_png(linear) == "a gamma of 1.0 (linear light)");
  CHECK(unusual_png(checked_chunk("gAMA" + big_endian(45'455))).empty());
  CHECK(unusual_png(linear + srgb).empty());
  CHECK_THAT(unusual_png(srgb + wide), mentions("Wide"));
  CHECK(unusual_png(wide + checked_chunk("cICP\1\x0D\0\1"s)).empty());
  CHECK_THAT(unusual_png(srgb + checked_chunk("cICP\x0C\x0D\0\1"s)), mentions("Display P3"));
  CHECK_THAT(
      unusual_png(checked_chunk("cHRM" + scaled_numbers(1e5, {0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}))),
      mentions("Adobe RGB"));
}

TEST_CASE("profiles are found in JPEG, WebP and BMP files, and no cut of them throws") {
  const std::string profile = icc_profile("Wide", p3_colorants(), srgb_curve());
  const auto segment = [](char number, const std::string& part) {
    return "\xFF\xE2" + big_endian(static_cast<uint32_t>(part.size() + 16)).substr(2) + "ICC_PROFILE\0"s + number +
           '\2' + part;
  };
  const std::string forward = big_endian(static_cast<uint32_t>(profile.size()));
  const std::string length(forward.rbegin(), forward.rend());
  const std::string bmp_header =
      std::string(124, '\0').replace(0, 1, "|").replace(56, 4, "DEBM").replace(112, 1, "|").replace(116, 4, length);
  const std::string jpeg = "\xFF\xD8" + segment(2, profile.substr(99)) + segment(1, profile.substr(0, 99));
  const std::string webp = "RIFF....WEBPICCP" + length + profile;
  const std::string bmp = "BM............" + bmp_header + profile;
  for (const std::string& file : {jpeg, webp, bmp}) {
    CHECK_THAT(unusual_colors(file), mentions("Wide"));
    for (size_t size = 0; size < file.size(); ++size) CHECK_NOTHROW(unusual_colors(file.substr(0, size)));
  }
}

}  // namespace
}  // namespace spritebake
