#include "switching/libgdx_settings.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "switching/rule_parts.hpp"

namespace spritebake {
namespace {

void write_libgdx_scales(OldSettings& old, JsonWriter& atlas) {
  const std::vector<std::string> suffixes = old.list("scaleSuffix");
  std::vector<AtlasScale> scales;
  for (const std::string& text : old.list("scale", {"1"})) {
    const std::string suffix = scales.size() < suffixes.size() ? suffixes[scales.size()] : "";
    const double factor = parse_number<double>(text).value_or(0);
    if (factor < 0.01 || factor > 16) return old.warn("scale", "a scale is from 0.01 to 16");
    scales.push_back({factor, suffix.empty() ? std::nullopt : std::optional(suffix)});
  }
  const bool is_nearest = old.list("scaleResampling") == std::vector<std::string>(scales.size(), "nearest");
  // When there are several scales, libGDX puts each one that has no suffix in a folder such as 2/.
  if (scales.size() > 1 && std::ranges::any_of(scales, [](const AtlasScale& scale) { return !scale.suffix; }))
    old.warn("scale",
             "of the scales that have no suffix, the first is in no folder, and the others in folders such as 0.5x/");
  write_scales(scales, is_nearest, atlas);
}

}  // namespace

FolderChoices read_folder_choices(OldSettings& old) {
  const Words filters = {
      "Nearest",           "Linear", "MipMap", "MipMapNearestNearest", "MipMapLinearNearest", "MipMapNearestLinear",
      "MipMapLinearLinear"};
  const bool trims_x = old.flag("stripWhitespaceX");
  const bool trims_y = old.flag("stripWhitespaceY");
  if (trims_x != trims_y)
    old.warn(trims_x ? "stripWhitespaceX" : "stripWhitespaceY", "both axes are trimmed or neither, so neither is");
  std::string wrap;
  for (const auto& [key, axis] : {std::pair("wrapX", "x"), {"wrapY", "y"}}) {
    // The .atlas format cannot express MirroredRepeat, so libGDX's own packer loses it too.
    if (old.word(key, {"ClampToEdge", "Repeat", "MirroredRepeat"}) == "Repeat") wrap += axis;
  }
  return {trims_x && trims_y,
          old.flag("ignore"),
          old.flag("flattenPaths"),
          old.flag("combineSubdirectories"),
          {old.word("filterMin", filters), old.word("filterMag", filters)},
          wrap.empty() ? "none" : wrap,
          old.word("format", {"RGBA8888", "RGBA4444", "RGB888", "RGB565", "Alpha", "Intensity", "LuminanceAlpha"})};
}

bool is_packed_by_libgdx(const std::string& file) {
  const std::string ending = extension_of(file);
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg";
}

void write_libgdx_atlas(std::span<OldSettings* const> all, bool trims, bool trims_any, JsonWriter& atlas) {
  OldSettings& old = *all.front();
  const auto largest = [&](const char* key, int usual, int least, int most) {
    int value = least;
    for (OldSettings* some : all) value = std::max(value, some->integer(key, usual, least, most));
    return value;
  };
  atlas.key("max_size")
      .list({largest("maxWidth", 1024, 1, limits::image_side), largest("maxHeight", 1024, 1, limits::image_side)});
  if (std::ranges::any_of(all, [](OldSettings* some) { return some->has("minWidth") || some->has("minHeight"); }))
    atlas.key("min_size")
        .list({largest("minWidth", 16, 1, limits::image_side), largest("minHeight", 16, 1, limits::image_side)});
  const int gap = std::max(largest("paddingX", 2, 0, 128), largest("paddingY", 2, 0, 128));
  const int extrude = old.flag("duplicatePadding") ? gap / 2 : 0;
  atlas.member("padding", gap - 2 * extrude);
  if (extrude > 0) atlas.member("extrude", extrude);
  if (old.flag("edgePadding", true) && extrude == 0 && gap > 0) atlas.member("border", gap);
  atlas.member("trim", trims);
  if (trims_any && old.flag("duplicatePadding")) atlas.member("trim_margin", 1);
  if (const int threshold = old.integer("alphaThreshold", 0, 0, 254); threshold > 0)
    atlas.member("trim_threshold", threshold);
  if (old.flag("rotation")) atlas.member("rotate", "anticlockwise");
  if (old.flag("pot", true)) atlas.member("power_of_two", true);
  if (old.flag("multipleOfFour")) atlas.member("multiple_of", 4);
  if (const bool was_forced = old.flag("forceSquareOutput"); old.flag("square") || was_forced)
    atlas.member("square", true);
  const bool bleeds = old.flag("bleed", true);
  if (old.flag("premultiplyAlpha")) {
    atlas.member("premultiply", true);
  } else {
    atlas.member("bleed", bleeds);
  }
  if (to_lower(old.text("outputFormat", "png")) != "png")
    old.warn("outputFormat", "the pages are PNG files, which the atlas names");
  write_libgdx_scales(old, atlas);
  atlas.member("page_name", "{atlas}-{page}");
}

void write_sampling(const FolderChoices& choices, JsonWriter& options) {
  options.key("filter").list(choices.filter).member("wrap", choices.wrap).member("pixel_format", choices.pixel_format);
}

void write_libgdx_export(OldSettings& old, const FolderChoices& choices, const std::string& name, JsonWriter& options) {
  options.member("format", "libgdx").member("indexes", old.flag("useIndexes", true) ? "names" : "none");
  options.member("legacy", old.flag("legacyOutput", true));
  if (const std::string ending = old.text("atlasExtension", ".atlas"); old.has("atlasExtension"))
    options.member("file", name + ending);
  write_sampling(choices, options);
}

bool is_harmless_in_libgdx(const std::string& key, const std::string& value) {
  const Words tuning = {"fast",        "silent",      "limitMemory",       "bleedIterations",
                        "jpegQuality", "prettyPrint", "ignoreBlankImages", "alias"};
  return std::ranges::count(tuning, key) > 0 || ((key == "debug" || key == "grid") && value == "false");
}

}  // namespace spritebake
