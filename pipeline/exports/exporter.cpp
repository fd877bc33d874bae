#include "exports/exporter.hpp"
#include "base/path.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace spritebake {

// Each of these is defined in the source file for its engine.
using ExportPlan = std::vector<ExportedFile>(const ExportRequest& request);
ExportPlan plan_aseprite, plan_cocos2d, plan_cpp, plan_css, plan_defold, plan_godot, plan_godot4, plan_json_array,
    plan_json_hash, plan_libgdx, plan_love, plan_phaser, plan_pixi, plan_starling, plan_template, plan_tpsheet,
    plan_unity;
bool libgdx_needs_bleed(const Json* options);
std::optional<Diagnostic> find_libgdx_block_mismatch(const ExportRequest& request);

namespace {

Diagnostic refusal(std::string message, std::string remedy) {
  return {{}, Severity::error, std::move(message), std::move(remedy)};
}

bool always_needs_bleed(const Json* /*options*/) { return true; }

/// Godot has no image format for 6x6 blocks, and its KTX loader miscounts the bytes of 8x8 blocks.
std::optional<Diagnostic> find_godot4_block_mismatch(const ExportRequest& request) {
  if (request.pages.block == 4) return std::nullopt;
  return refusal(fmt::format("Godot cannot load ASTC pages with blocks of {0}x{0}", request.pages.block),
                 R"(set the format's "block" to "4x4", or give the export other "pages")");
}

/// PixiJS's KTX loader computes the length of each mipmap level as if blocks were 4x4. For 8x8 blocks, that is right
/// only in the first level.
/// Its KTX and DDS loaders both treat compressed pages as straight alpha, whatever `alphaMode` they are given.
std::optional<Diagnostic> find_pixi_block_mismatch(const ExportRequest& request) {
  const PageFormat& pages = request.pages;
  if (pages.block == 6) {
    return refusal("PixiJS cannot load ASTC pages with blocks of 6x6",
                   R"(set the format's "block" to "4x4", or give the export other "pages")");
  }
  if (pages.block == 8 && pages.mipmaps) {
    return refusal("PixiJS cannot draw ASTC pages with blocks of 8x8 and mipmaps",
                   R"(set the format's "block" to "4x4", or remove its "mipmaps")");
  }
  if (!pages.premultiply) return std::nullopt;
  return refusal(fmt::format("PixiJS takes {} pages for straight alpha, and would draw premultiplied ones too dark",
                             pages.encoder->title),
                 R"(remove "premultiply" from "atlas" and from the format, or give the export other "pages")");
}

/// Phaser premultiplies an image as it uploads it, and from version 4 also flips it.
/// It can do neither to a block-compressed page, so such a page must be prepared in advance.
std::optional<Diagnostic> find_phaser_block_mismatch(const ExportRequest& request) {
  const PageFormat& pages = request.pages;
  for (const Manifest::Page& page : request.manifest.pages) {
    if (!pages.mipmaps || std::has_single_bit(static_cast<uint64_t>(page.size.area()))) continue;
    return refusal(fmt::format("Phaser cannot load mipmaps of a page of {}, whose sides must be powers of two",
                               to_string(page.size)),
                   pages.block == 6
                       ? R"(remove the format's "mipmaps", or set its "block" to "4x4" and "power_of_two" to true)"
                       : R"(set "power_of_two" to true in "atlas", or remove the format's "mipmaps")");
  }
  if (pages.premultiply && request.settings.formats_that_state_flip.contains(pages.encoder->name)) return std::nullopt;
  // A page format other than the first may be meant for another engine. The game loads it only if it asks for that
  // format's own export file, so the mismatch is only a warning.
  const bool is_twin = request.names_format && pages.encoder != request.settings.formats.front().encoder;
  return Diagnostic{
      {},
      is_twin ? Severity::warning : Severity::error,
      pages.premultiply
          ? fmt::format("Phaser 4 would draw these {} pages upside down", pages.encoder->title)
          : fmt::format("Phaser takes {} pages for premultiplied, and would draw colour around these sprites",
                        pages.encoder->title),
      fmt::format(R"(write {{"format": "{}", "premultiply": true, "flip": true}} in "image", with "flip": false )"
                  "for Phaser 3",
                  pages.encoder->name)};
}

}  // namespace

Diagnostic nesting_mismatch(std::string_view engine) {
  return refusal(fmt::format("{} draws boxes, and would show a nested sprite's neighbours", engine),
                 R"(set "nest" to false in "mesh", or use an export that draws meshes)");
}

std::span<const Exporter> all_exporters() {
  using namespace can;
  constexpr unsigned turn_either_way = turn_clockwise | turn_anticlockwise;
  constexpr unsigned details = animate | time_frames | pivot | nine_slice | hold_blank | hold_marks;
  constexpr unsigned load_any = load_webp | load_ktx | load_dds;
  constexpr unsigned generic_json = turn_clockwise | premultiply | load_any | take_flipped_pages | animate | pivot |
                                    nine_slice | hold_blank | hold_marks | draw_meshes;
  static const std::vector<Exporter> exporters = {
      {"aseprite", "Aseprite's format", details | load_webp | premultiply, plan_aseprite, {"frame_name"}},
      // cocos2d premultiplies PNG and WebP pages itself, whatever the plist says.
      {"cocos2d", "cocos2d", turn_clockwise | load_webp | pivot | hold_blank | draw_meshes, plan_cocos2d},
      {"cpp",
       "C++",
       details | turn_either_way | premultiply | load_any | take_flipped_pages | have_no_page | list_all_maps |
           draw_meshes,
       plan_cpp,
       {},
       always_needs_bleed},
      {"css", "CSS", load_webp | have_no_page | hold_blank, plan_css, {"prefix"}},
      {"defold", "Defold", turn_clockwise | pivot | hold_blank | draw_meshes, plan_defold},
      {"godot", "Godot", details | premultiply | load_webp | have_no_page | find_pages_itself, plan_godot},
      {"godot4",
       "Godot",
       details | hold_content_box | premultiply | load_any | have_no_page | show_normal_maps | find_pages_itself |
           draw_meshes,
       plan_godot4,
       {},
       nullptr,
       find_godot4_block_mismatch},
      {"json-array", "the generic JSON format", generic_json, plan_json_array, {"app"}},
      {"json-hash", "the generic JSON format", generic_json, plan_json_hash, {"app"}},
      // The format can say "rotate: 270", but libGDX's sprites and Spine's attachments treat that as no rotation.
      {"libgdx",
       "libGDX",
       details | hold_content_box | turn_anticlockwise | premultiply | load_ktx | have_no_page,
       plan_libgdx,
       {"animation_suffix", "indexes", "legacy", "filter", "wrap", "pixel_format", "folders"},
       libgdx_needs_bleed,
       find_libgdx_block_mismatch},
      {"love",
       "LÖVE",
       details | turn_either_way | premultiply | load_ktx | load_dds | have_no_page | list_all_maps | draw_meshes,
       plan_love,
       {},
       always_needs_bleed},
      // Phaser's loader accepts "rotated", but then only mirrors the frame.
      {"phaser",
       "Phaser",
       details | load_webp | load_ktx | choose_format | take_prepared_blocks | show_normal_maps,
       plan_phaser,
       {},
       nullptr,
       find_phaser_block_mismatch},
      {"pixi",
       "PixiJS",
       details | turn_clockwise | premultiply | load_any | choose_format,
       plan_pixi,
       {},
       nullptr,
       find_pixi_block_mismatch},
      {"starling", "Starling", turn_clockwise | pivot | hold_blank, plan_starling},
      {"template", "a template", ~(choose_format | find_pages_itself), plan_template, {"template", "escape"}},
      {"tpsheet",
       "TexturePacker's importer",
       load_webp | pivot | nine_slice | show_normal_maps | draw_meshes,
       plan_tpsheet,
       {"engine"}},
      {"unity",
       "Unity",
       pivot | nine_slice | have_no_page | find_pages_itself | draw_meshes,
       plan_unity,
       {"filter", "pixels_per_unit"}},
  };
  return exporters;
}

const Exporter* find_exporter(std::string_view name) {
  const auto found = std::ranges::find(all_exporters(), name, &Exporter::name);
  return found != all_exporters().end() ? &*found : nullptr;
}

namespace {

constexpr std::string_view page_mark = "{page}";

/// Refuses every placeholder except {suffix} and {page}. {page} is allowed only if the export has a file for each page.
void check_words_in_braces(const Json& file, bool is_per_page) {
  const std::string_view name = file.string();
  for (size_t at = name.find('{'); at != std::string_view::npos; at = name.find('{', at + 1)) {
    const size_t end = name.find('}', at);
    if (end == std::string_view::npos) return;
    const std::string_view word = name.substr(at, end + 1 - at);
    if ((word == page_mark && is_per_page) || word == "{suffix}") continue;
    if (word == page_mark)
      file.fail("this export has one file for all pages, so {page} means nothing here", "remove it");
    file.fail(
        fmt::format(R"({} cannot be filled in an export's "file")", word),
        word == "{hash}"
            ? R"(remove it; "page_name" in "atlas" takes {hash}, and the export then names those pages)"
            : "write the name out; only {suffix} is filled, and {page} in an export that has a file for each page");
  }
}

std::string given_file(const ExportRequest& request, std::string usual, bool is_per_page) {
  const Json* file = request.option("file");
  if (file == nullptr) return usual;
  if (!suits_file_names(file->string()) ||
      with_all_replaced(file->string(), "{suffix}", "").find_first_not_of('.') != 0 || file->string().ends_with('.'))
    file->fail("this cannot be a file's name on every system",
               "give a name with no folder, since it lies beside the pages");
  check_words_in_braces(*file, is_per_page);
  return file->string();
}

std::string with_suffix_and_format(const ExportRequest& request, std::string file) {
  file = with_suffix(std::move(file), request.suffix);
  if (request.names_format)
    file.insert(without_extension(file).size(), fmt::format(".{}", request.pages.encoder->name));
  return file;
}

/// Returns the reason why the engine cannot load or blend the request's pages, if there is one.
std::optional<Diagnostic> find_page_mismatch(const Exporter& exporter, const ExportRequest& request) {
  const PageFormat& pages = request.pages;
  const auto lacks = [&](unsigned ability) { return (exporter.abilities & ability) == 0; };
  const auto cannot = [&](std::string_view what, std::string remedy) {
    return refusal(fmt::format("{} cannot {}", exporter.engine, what), std::move(remedy));
  };
  const unsigned container = pages.is_dds ? can::load_dds : can::load_ktx;
  if (pages.is_dds && lacks(container) && !lacks(can::load_ktx))
    return cannot("load DDS files", R"(set the format's "container" to "ktx", or give the export other "pages")");
  if (pages.encoder != &png_encoder() && lacks(pages.block > 0 ? container : can::load_webp)) {
    return cannot(fmt::format("load {} pages", pages.encoder->title),
                  R"(set "image" to "png" in "atlas", or list "png" there too and give the export "pages": "png")");
  }
  if (pages.block > 0 && exporter.find_block_mismatch != nullptr) {
    if (std::optional<Diagnostic> mismatch = exporter.find_block_mismatch(request)) return mismatch;
  }
  if (pages.block > 0 && !lacks(can::take_prepared_blocks)) return std::nullopt;
  if (pages.flip && lacks(can::take_flipped_pages))
    return cannot("draw pages that are upside down", R"(remove "flip", or give the export other "pages")");
  if (pages.premultiply && lacks(can::premultiply))
    return cannot("load premultiplied pages", R"(set "premultiply" to false in "atlas")");
  return std::nullopt;
}

}  // namespace

std::string ExportRequest::main_file(std::string usual) const {
  return with_suffix_and_format(*this, given_file(*this, std::move(usual), false));
}

std::string ExportRequest::file_of_page(std::string usual, size_t page) const {
  std::string file = given_file(*this, std::move(usual), true);
  if (page > 0 && file.find(page_mark) == std::string::npos)
    file.insert(without_extension(file).size(), fmt::format("-{}", page));
  return with_suffix_and_format(*this, with_all_replaced(std::move(file), page_mark, std::to_string(page)));
}

std::string read_image_path(const Json& entry) {
  const Json* value = entry.is_object() ? entry.find("image_path") : nullptr;
  if (value == nullptr) return "";
  if (std::ranges::any_of(value->string(), [](unsigned char c) { return c < ' '; }))
    value->fail("this path has a line break or another control character");
  return value->string();
}

std::vector<PageChoice> choose_pages(const Exporter& exporter, const Json& entry, const AtlasSettings& settings) {
  Words names;
  for (const PageFormat& format : settings.formats) names.push_back(format.encoder->name);
  if (const Json* pages = entry.is_object() ? entry.find("pages") : nullptr) return {{pages->choice(names)}};
  std::vector<PageChoice> choices(1);
  if (names.size() > 1 && (exporter.abilities & can::choose_format) != 0) {
    for (size_t i = 0; i < names.size(); ++i) choices.push_back({i, true});
  }
  return choices;
}

std::vector<Diagnostic> find_mismatches(const Exporter& exporter, const ExportRequest& request) {
  const AtlasSettings& settings = request.settings;
  const Manifest& manifest = request.manifest;
  std::vector<Diagnostic> found;
  const auto lacks = [&](unsigned abilities) { return (exporter.abilities & abilities) == 0; };
  const auto refuse = [&](std::string_view what, std::string remedy) {
    found.push_back(refusal(fmt::format("{} cannot {}", exporter.engine, what), std::move(remedy)));
  };
  const auto leave_out = [&](std::string_view what, Severity severity = Severity::note) {
    found.push_back({{},
                     severity,
                     fmt::format("the {} export leaves out {}", exporter.name, what),
                     "the game can find that in manifest.json"});
  };

  if (settings.rotate && lacks(can::turn_clockwise | can::turn_anticlockwise)) {
    refuse("draw rotated sprites", R"(set "rotate" to false in "atlas")");
  } else if (settings.rotate && lacks(settings.anticlockwise ? can::turn_anticlockwise : can::turn_clockwise)) {
    refuse(fmt::format("draw rotated sprites that are turned {}clockwise, as these are",
                       settings.anticlockwise ? "anti" : ""),
           fmt::format(R"(set "rotate" to {} or to false in "atlas")",
                       settings.anticlockwise ? "true" : R"("anticlockwise")"));
  }
  if (std::optional<Diagnostic> mismatch = find_page_mismatch(exporter, request)) found.push_back(std::move(*mismatch));
  if (settings.nests && lacks(can::draw_meshes)) found.push_back(nesting_mismatch(exporter.engine));
  if (settings.mesh_vertices > 0 && !settings.nests && lacks(can::draw_meshes)) leave_out("the meshes");
  if (request.option("image_path") != nullptr && !lacks(can::find_pages_itself))
    refuse(R"(take "image_path", since its settings lie beside the pages)",
           "remove it, and choose the folder with --out");
  if (manifest.pages.empty() && lacks(can::have_no_page))
    refuse("load an atlas that has no page", "add a sprite that is not blank, or remove this export");

  if (!manifest.pages.empty() && lacks(can::list_all_maps)) {
    for (const auto& [map, file] : manifest.pages.front().maps) {
      if (map != "normal" || lacks(can::show_normal_maps)) leave_out("the map " + in_quotes(map));
    }
  }
  if (!manifest.tilesets.empty() && lacks(can::list_tilesets)) leave_out("the tilesets");

  // A game often has no use for the following data, so leaving it out is only advice, which only `check` prints.
  const auto advise = [&](unsigned ability, std::string_view what, auto has_it) {
    if (lacks(ability) && std::ranges::any_of(manifest.sprites, has_it)) leave_out(what, Severity::advice);
  };
  using Entry = Manifest::Entry;
  advise(can::pivot, "pivots", [](const Entry& sprite) { return sprite.settings && sprite.settings->pivot; });
  advise(can::nine_slice, "borders", [](const Entry& sprite) { return sprite.settings && sprite.settings->borders; });
  advise(can::hold_content_box, "content boxes",
         [](const Entry& sprite) { return sprite.settings && sprite.settings->content; });
  advise(can::hold_marks, "boxes and points", [](const Entry& sprite) { return !sprite.own_settings().marks.empty(); });
  advise(can::hold_blank, "blank sprites", &Entry::is_blank);
  if (!manifest.animations.empty() && lacks(can::time_frames))
    leave_out(lacks(can::animate) ? "animations" : "the animations' durations and repeats", Severity::advice);
  return found;
}

}  // namespace spritebake
