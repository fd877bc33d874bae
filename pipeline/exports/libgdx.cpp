// The text atlas of libGDX, which Spine's runtimes read too.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "codecs/png_writer.hpp"
#include "exports/exporter.hpp"
#include "exports/regions.hpp"
#include "exports/safe_names.hpp"

namespace spritebake {
namespace {

/// libGDX divides by a region's width and height, so a blank sprite needs one transparent pixel.
/// That pixel gets a page of its own. The atlas's pages may have no room for it, and on them filtering could blend its
/// neighbours into it.
constexpr const char* libgdx_blank_file = "libgdx-blank.png";
constexpr Size libgdx_blank_size{1, 1};

/// Returns what is wrong with a region's name, or "" if nothing is. The format has no quoting: a name takes a whole
/// line, libGDX trims that line, and a line with a colon is read as a field.
std::string_view libgdx_name_fault(std::string_view name) {
  if (name.empty()) return "is empty";
  if (name.find(':') != std::string_view::npos) return "has a colon";
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
    return "has a line break or another control character";
  if (name.starts_with(' ') || name.ends_with(' ')) return "starts or ends with a space";
  return {};
}

/// Throws one Error that lists every name that libGDX cannot accept. `ending` is appended to the animations' names.
void check_libgdx_names(const Manifest& manifest, const Animations& animations, const std::string& ending) {
  std::map<std::string_view, std::vector<std::string>> by_fault;
  const auto check = [&](std::string_view noun, std::string_view name) {
    const std::string_view fault = libgdx_name_fault(name);
    if (!fault.empty()) by_fault[fault].push_back(fmt::format("the {} {}", noun, in_quotes(name)));
  };
  for (const Manifest::Entry& sprite : manifest.sprites) check("sprite", sprite.name);
  std::vector<std::string> clashes;
  for (const auto& [animation, frames] : animations) {
    const std::string name = animation + ending;
    check("animation", name);
    if (manifest.find(name) != nullptr) {
      clashes.push_back(in_quotes(name));
    }
  }

  std::vector<std::string> faults;
  faults.reserve(by_fault.size() + 1);
  for (const auto& [fault, names] : by_fault) {
    faults.push_back(fmt::format("libGDX cannot load {}, since {} name {}", join(names, ", "),
                                 names.size() == 1 ? "its" : "each", fault));
  }
  if (!clashes.empty()) {
    faults.push_back(fmt::format("libGDX cannot tell the animation{0} {1} from the sprite{0} of the same name",
                                 clashes.size() == 1 ? "" : "s", join(clashes, ", ")));
  }
  if (faults.empty()) return;
  throw Error({}, join(faults, "; "),
              clashes.empty() ? R"(give each another name with the rule's "rename" or "rename_animations")"
              : ending.empty()
                  ? R"(export {"format": "libgdx", "animation_suffix": "_frames"}, or use the rule's "rename")"
                  : R"(choose another "animation_suffix", or use the rule's "rename")");
}

/// How the engine uploads and samples a page. The values are spelled as in the .atlas file.
struct Sampling {
  std::string filter = "Nearest, Nearest";
  std::string wrap = "none";
  std::string pixel_format = "RGBA8888";

  bool reads_mipmaps() const { return filter.starts_with("MipMap"); }
  /// Whether filtering blends the colours of transparent pixels into visible ones.
  /// This is false for formats with no alpha, where those colours are drawn as they are.
  bool shows_fringes() const {
    return filter != "Nearest, Nearest" && pixel_format != "RGB888" && pixel_format != "RGB565";
  }
};

Sampling read_sampling(const Json& object, Sampling sampling) {
  const auto word = [](const Json& value, const Words& words) { return std::string(words[value.choice(words)]); };
  if (const Json* given = object.find("filter")) {
    const std::span<const Json> both = given->one_or_many();
    if (given->is_array() && both.size() != 2) given->fail("this takes one filter or two", "write [min, mag]");
    const auto filter = [&](const Json& value) {
      std::string name = word(value, {"nearest", "linear", "Nearest", "Linear", "MipMap", "MipMapNearestNearest",
                                      "MipMapLinearNearest", "MipMapNearestLinear", "MipMapLinearLinear"});
      return name == "nearest" ? "Nearest" : name == "linear" ? "Linear" : name;
    };
    // Only minification reads mipmaps, and OpenGL refuses a mipmap filter for magnification.
    // So a single mipmap filter is paired with the matching plain filter.
    const std::string mag = filter(both.back());
    const bool is_lone_mipmap = !given->is_array() && mag.starts_with("MipMap");
    sampling.filter = filter(both.front()) + ", " +
                      (!is_lone_mipmap                    ? mag
                       : mag.starts_with("MipMapNearest") ? "Nearest"
                                                          : "Linear");
  }
  if (const Json* given = object.find("wrap")) sampling.wrap = word(*given, {"none", "x", "y", "xy"});
  if (const Json* given = object.find("pixel_format"))
    sampling.pixel_format =
        word(*given, {"RGBA8888", "RGBA4444", "RGB888", "RGB565", "Alpha", "Intensity", "LuminanceAlpha"});
  return sampling;
}

/// Where a region's `index` field comes from.
enum class Indexes : uint8_t { animations, names, none };

struct LibgdxOptions {
  Indexes indexes = Indexes::animations;
  std::string animation_suffix;
  /// Whether to write the old format, which every version of libGDX reads.
  /// Its fields have a fixed order, and it allows no custom fields.
  bool is_legacy = false;
  /// The sampling for each prefix of sprite names, such as "ui/". The prefix "" holds the default.
  std::map<std::string, Sampling> sampling{{"", {}}};

  /// Returns the sampling of the deepest folder that matches the sprite's name.
  /// If none matches, the page's folder is tried, because `rename` may have removed the folder from the name.
  const Sampling& sampling_for(std::string_view name, std::string_view page_folder) const {
    for (const std::string_view path : {name, page_folder}) {
      for (size_t end = path.rfind('/'); end != std::string_view::npos; end = path.substr(0, end).rfind('/')) {
        if (const auto found = sampling.find(std::string(path.substr(0, end + 1))); found != sampling.end())
          return found->second;
      }
    }
    return sampling.at("");
  }
  bool has_sampling(bool (Sampling::*test)() const) const {
    return std::ranges::any_of(sampling, [&](const auto& folder) { return (folder.second.*test)(); });
  }
};

LibgdxOptions read_libgdx_options(const Json* given) {
  LibgdxOptions options;
  if (given == nullptr) return options;
  if (const Json* value = given->find("indexes"))
    options.indexes = static_cast<Indexes>(value->choice({"animations", "names", "none"}));
  if (const Json* value = given->find("animation_suffix")) options.animation_suffix = value->string();
  if (const Json* value = given->find("legacy")) options.is_legacy = value->boolean();
  const Sampling common = options.sampling[""] = read_sampling(*given, {});
  if (const Json* folders = given->find("folders")) {
    for (const Json& folder : folders->members()) {
      Diagnostics unknown;
      folder.check_keys({"filter", "wrap", "pixel_format"}, unknown);
      for (const Diagnostic& key : unknown.sorted()) throw Error(key.position, key.message, key.note);
      options.sampling[folder.key() + (folder.key().ends_with('/') ? "" : "/")] = read_sampling(folder, common);
    }
  }
  return options;
}

/// Splits "walk_05" into "walk" and the index 5. A name with no such number gets the index -1.
std::pair<std::string_view, int> name_and_index(std::string_view name) {
  constexpr size_t most_digits = 9;
  const size_t mark = name.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark == 0 || name[mark] != '_' || mark + 1 == name.size()) return {name, -1};
  const std::string_view digits = name.substr(std::min(name.find_first_not_of('0', mark + 1), name.size() - 1));
  return digits.size() > most_digits ? std::pair(name, -1)
                                     : std::pair(name.substr(0, mark), std::stoi(std::string(digits)));
}

/// Throws one Error that lists all sprites whose numbers differ only in leading zeros, since libGDX would give them the
/// same name and index.
void check_libgdx_indexes(const Manifest& manifest) {
  std::map<std::pair<std::string_view, int>, std::string_view> owners;
  std::vector<std::string> clashes;
  for (const Manifest::Entry& sprite : manifest.sprites) {
    const auto [owner, is_new] = owners.emplace(name_and_index(sprite.name), sprite.name);
    if (!is_new) clashes.push_back(fmt::format("{} from {}", in_quotes(sprite.name), in_quotes(owner->second)));
  }
  if (clashes.empty()) return;
  throw Error({}, fmt::format("libGDX cannot tell {}, since they have the same name and index", join(clashes, ", or ")),
              R"(give one of them another name with the rule's "rename", or set "indexes" to "none")");
}

std::string libgdx_page(const Manifest::Page& page, bool premultiplied, const Sampling& sampling, bool is_legacy) {
  const std::string text = fmt::format("{0}\n{1}size: {2}, {3}\n{1}format: {4}\n{1}filter: {5}\n{1}repeat: {6}\n",
                                       page.file, is_legacy ? "" : "  ", page.size.w, page.size.h,
                                       sampling.pixel_format, sampling.filter, sampling.wrap);
  return is_legacy ? text : text + fmt::format("  pma: {}\n", premultiplied);
}

std::string libgdx_patch(const SpriteSettings& own, bool is_legacy) {
  const auto field = [](const char* name, const Borders& sides) {
    return fmt::format("  {}: {}, {}, {}, {}\n", name, sides.left, sides.right, sides.top, sides.bottom);
  };
  const bool has_pad = own.content && own.content != own.borders;
  const std::string split =
      own.borders || (has_pad && is_legacy) ? field("split", own.borders.value_or(Borders{})) : "";
  return has_pad ? split + field("pad", *own.content) : split;
}

/// Writes custom fields such as "box_hit" and "point_hand". As in the offsets, y counts from the sprite's bottom.
std::string libgdx_marks(const Marks& marks, int height) {
  if (marks.empty()) return "";
  std::string text;
  auto box = marks.boxes.begin();
  for (const std::string& field : safe_identifiers("box", keys_of(marks.boxes))) {
    const Rect& area = (box++)->second;
    text += fmt::format("  {}: {}, {}, {}, {}\n", field, area.x, height - area.bottom(), area.w, area.h);
  }
  auto point = marks.points.begin();
  for (const std::string& field : safe_identifiers("point", keys_of(marks.points))) {
    const Point at = (point++)->second;
    text += fmt::format("  {}: {}, {}\n", field, at.x, height - at.y);
  }
  return text;
}

std::string libgdx_region(std::string_view name, int index, const Manifest::Entry& region, bool is_legacy) {
  const Rect box = region.is_blank() ? rect_of(libgdx_blank_size, region.box.corner()) : region.box;
  const Point at = region.place.at;
  const SpriteSettings& own = region.own_settings();
  // The bounds count from the top of the page, but the offsets from the bottom of the sprite.
  const int below = region.size.h - box.bottom();
  if (is_legacy) {
    return fmt::format(
        "{}\n  rotate: {}\n  xy: {}, {}\n  size: {}, {}\n{}  orig: {}, {}\n  offset: {}, {}\n  index: {}\n", name,
        region.place.rotated, at.x, at.y, box.w, box.h, libgdx_patch(own, true), region.size.w, region.size.h, box.x,
        below, index);
  }
  std::string text = fmt::format("{}\n  bounds: {}, {}, {}, {}\n  offsets: {}, {}, {}, {}\n", name, at.x, at.y, box.w,
                                 box.h, box.x, below, region.size.w, region.size.h);
  if (region.place.rotated) text += "  rotate: true\n";
  text += libgdx_patch(own, false);
  if (own.pivot) {
    // A region's custom fields hold only integers, so the pivot is written in millionths.
    constexpr double millionths = 1e6;
    text += fmt::format("  pivot: {}, {}\n", std::llround(own.pivot->x * millionths),
                        std::llround((1 - own.pivot->y) * millionths));
  }
  text += libgdx_marks(own.marks, region.size.h);
  return index < 0 ? text : text + fmt::format("  index: {}\n", index);
}

bool has_blank_sprite(const Manifest& manifest) {
  return std::ranges::any_of(manifest.sprites, &Manifest::Entry::is_blank);
}

std::string libgdx_atlas(const Manifest& manifest, const LibgdxOptions& options, const std::string& blank_file) {
  // Each page uses the sampling settings of its first sprite.
  std::vector<std::string> pages(manifest.pages.size() + (has_blank_sprite(manifest) ? 1 : 0));
  const auto add = [&](std::string_view name, int index, const Manifest::Entry& region) -> std::string& {
    const size_t page = region.is_blank() ? manifest.pages.size() : page_listing(region);
    if (pages[page].empty()) {
      const Manifest::Page sheet =
          region.is_blank() ? Manifest::Page{blank_file, libgdx_blank_size} : manifest.pages[page];
      pages[page] =
          libgdx_page(sheet, manifest.premultiply, options.sampling_for(region.name, sheet.folder), options.is_legacy);
    }
    return pages[page] += libgdx_region(name, index, region, options.is_legacy);
  };
  for (const Manifest::Entry& sprite : manifest.sprites) {
    const auto [name, index] =
        options.indexes == Indexes::names ? name_and_index(sprite.name) : std::pair(std::string_view(sprite.name), -1);
    add(name, index, sprite);
  }

  // An animation is a run of regions that share a name and differ in their index.
  for (const auto& [animation, frames] : manifest.animations) {
    for (size_t index = 0; index < frames.size() && options.indexes == Indexes::animations; ++index) {
      std::string& page =
          add(animation + options.animation_suffix, static_cast<int>(index), region_of_frame(manifest, frames[index]));
      if (options.is_legacy) continue;
      page += fmt::format("  ms: {}\n", frames[index].ms);
      if (manifest.repeats.contains(animation)) page += fmt::format("  plays: {}\n", manifest.repeats.at(animation));
    }
  }
  return join(pages, "\n");
}

}  // namespace

bool libgdx_needs_bleed(const Json* options) {
  return read_libgdx_options(options).has_sampling(&Sampling::shows_fringes);
}

/// OpenGL cannot make the mipmaps of compressed blocks, and draws a texture black if its filter finds none.
std::optional<Diagnostic> find_libgdx_block_mismatch(const ExportRequest& request) {
  if (request.pages.mipmaps || !read_libgdx_options(request.options).has_sampling(&Sampling::reads_mipmaps))
    return std::nullopt;
  return Diagnostic{{},
                    Severity::error,
                    fmt::format("libGDX cannot make the mipmaps that a MipMap filter needs for {} pages",
                                request.pages.encoder->title),
                    R"(add "mipmaps": true to the format in "image", or set the export's "filter" to "Linear")"};
}

std::vector<ExportedFile> plan_libgdx(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  const LibgdxOptions options = read_libgdx_options(request.options);
  check_libgdx_names(manifest, options.indexes == Indexes::animations ? manifest.animations : Animations(),
                     options.animation_suffix);
  if (options.indexes == Indexes::names) check_libgdx_indexes(manifest);

  std::vector<ExportedFile> files;
  const std::string blank_file = with_suffix(libgdx_blank_file, request.suffix);
  const std::string path = request.options != nullptr ? read_image_path(*request.options) : "";
  files.push_back({request.main_file(request.atlas + ".atlas"),
                   [=, &manifest] { return libgdx_atlas(manifest, options, path + blank_file); }});
  if (has_blank_sprite(manifest)) {
    files.push_back({blank_file, [] { return encode_png(Image(libgdx_blank_size)); }});
  } else if (manifest.pages.empty()) {
    throw Error({}, "libGDX cannot load an atlas that has no page", "add a sprite, or remove this export");
  }
  return files;
}

}  // namespace spritebake
