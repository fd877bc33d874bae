// Unity's own import settings: a .meta file beside each page, which cuts it into named sprites.
//
// A scene refers to a sprite by its page's GUID and its own id. Both are digests of names, so a repack changes neither.
#include <algorithm>
#include <bit>

#include "exports/exporter.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

struct UnityOptions {
  /// 0 is Point and 1 Bilinear.
  size_t filter = 1;
  double pixels_per_unit = 100;
};

std::string unity_guid(const ExportRequest& request, size_t page) {
  return to_hex(hash_bytes(fmt::format("unity page {} {} {}", request.atlas, request.manifest.scale, page)));
}

Digest unity_sprite_digest(const Manifest::Entry& sprite) { return hash_bytes("unity sprite " + sprite.name); }

/// Positive, and far above the small numbers that Unity gives its own objects.
int64_t unity_id(const Manifest::Entry& sprite) {
  return static_cast<int64_t>(unity_sprite_digest(sprite).low >> 2 | uint64_t{1} << 62);
}

/// Unity knows no trimming, so the pivot is moved to where it lies from the stored part. All its y values point up.
std::string unity_sprite(const Manifest::Entry& sprite, Size page) {
  const SpriteSettings own = sprite.own_settings();
  const Pivot pivot = own.pivot.value_or(Pivot{0.5, 0.5});
  const Borders borders = own.borders.value_or(Borders{});
  const Rect& box = sprite.box;
  return fmt::format(R"(    - serializedVersion: 2
      name: {}
      rect:
        serializedVersion: 2
        x: {}
        y: {}
        width: {}
        height: {}
      alignment: 9
      pivot: {{x: {:.7f}, y: {:.7f}}}
      border: {{x: {}, y: {}, z: {}, w: {}}}
      spriteID: {}
      internalID: {}
)",
                     json_string(sprite.name), sprite.place.at.x, page.h - sprite.place.at.y - box.h, box.w, box.h,
                     (pivot.x * sprite.size.w - box.x) / box.w, (box.bottom() - pivot.y * sprite.size.h) / box.h,
                     borders.left, borders.bottom, borders.right, borders.top, to_hex(unity_sprite_digest(sprite)),
                     unity_id(sprite));
}

/// The page is a sprite texture (type 8) of many sprites (mode 2), neither shrunk nor compressed. Unity fills in the
/// settings that are left out. Before 2021 it finds a sprite's id in the first table, and since then in the last.
std::string unity_meta(const ExportRequest& request, const UnityOptions& options, size_t page) {
  constexpr int sprite_class = 213;
  const Size size = request.manifest.pages[page].size;
  std::string by_id;
  std::string sprites;
  std::string by_name;
  for (const Manifest::Entry& sprite : request.manifest.sprites) {
    if (sprite.is_blank() || page_listing(sprite) != page) continue;
    by_id += fmt::format("  - first:\n      {}: {}\n    second: {}\n", sprite_class, unity_id(sprite),
                         json_string(sprite.name));
    sprites += unity_sprite(sprite, size);
    by_name += fmt::format("      {}: {}\n", json_string(sprite.name), unity_id(sprite));
  }
  return fmt::format(R"(fileFormatVersion: 2
guid: {0}
TextureImporter:
  internalIDToNameTable:
{1}  externalObjects: {{}}
  serializedVersion: 11
  mipmaps:
    enableMipMap: 0
    sRGBTexture: 1
  maxTextureSize: {2}
  textureSettings:
    serializedVersion: 2
    filterMode: {3}
    wrapU: 1
    wrapV: 1
    wrapW: 1
  nPOTScale: 0
  spriteMode: 2
  spriteMeshType: 0
  spritePixelsToUnits: {4}
  alphaUsage: 1
  alphaIsTransparency: 1
  textureType: 8
  textureShape: 1
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: {2}
    textureFormat: -1
    textureCompression: 0
  spriteSheet:
    serializedVersion: 2
    sprites:
{5}    nameFileIdTable:
{6})",
                     unity_guid(request, page), by_id,
                     std::bit_ceil(static_cast<unsigned>(std::max({size.w, size.h, 2048}))), options.filter,
                     options.pixels_per_unit, sprites, by_name);
}

/// For editor scripts that point scenes at these sprites. An id is text, since it is too long for a double.
std::string unity_index(const ExportRequest& request) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("sprites").array(JsonWriter::lines);
  for (const Manifest::Entry& sprite : request.manifest.sprites) {
    if (sprite.is_blank()) continue;
    json.object().member("name", sprite.name).member("guid", unity_guid(request, page_listing(sprite)));
    json.member("fileID", std::to_string(unity_id(sprite))).end();
  }
  return json.take_file();
}

}  // namespace

std::vector<ExportedFile> plan_unity(const ExportRequest& request) {
  UnityOptions options;
  if (const Json* value = request.option("filter")) options.filter = value->choice({"nearest", "linear"});
  if (const Json* value = request.option("pixels_per_unit")) options.pixels_per_unit = value->number(0.001, 1e6);
  std::vector<ExportedFile> files = {{request.main_file("unity.json"), [request] { return unity_index(request); }}};
  for (size_t page = 0; page < request.manifest.pages.size(); ++page)
    files.push_back({request.manifest.pages[page].file + ".meta", [=] { return unity_meta(request, options, page); }});
  return files;
}

}  // namespace spritebake
