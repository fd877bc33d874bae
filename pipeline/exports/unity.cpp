// Unity's own import settings: a .meta file beside each page, which cuts it into named sprites.
//
// A scene refers to a sprite by its page's GUID and the sprite's id. Both are digests of names, so a repack changes
// neither. An existing .meta file keeps the GUID and the ids that it has.
#include <algorithm>
#include <bit>
#include <memory>
#include <set>

#include "base/path.hpp"
#include "exports/exporter.hpp"
#include "exports/regions.hpp"
#include "exports/unity_meta.hpp"

namespace spritebake {
namespace {

struct UnityOptions {
  /// 0 is Point and 1 Bilinear.
  size_t filter = 1;
  double pixels_per_unit = 100;
  bool has_meshes = false;
};

/// One image file. With {hash} in their names, identical pages share a file.
struct UnityPage {
  std::string file;
  Size size;
  std::string guid;
  std::vector<const Manifest::Entry*> sprites;
};

struct UnityPages {
  std::vector<UnityPage> files;
  /// For each of the manifest's pages, its index in `files`.
  std::vector<size_t> of_page;
};

/// Groups the sprites by image file. A GUID is a digest of the page's number and not of its index, because a pinned
/// page keeps its number when an earlier page is removed.
UnityPages unity_pages(const ExportRequest& request) {
  UnityPages pages;
  std::map<std::string_view, size_t> by_file;
  for (const Manifest::Page& page : request.manifest.pages) {
    const auto [known, is_new] = by_file.emplace(page.file, pages.files.size());
    pages.of_page.push_back(known->second);
    if (!is_new) continue;
    const std::string name =
        fmt::format("unity page {} {} {}", join_path(request.home, request.atlas), request.manifest.scale, page.number);
    pages.files.push_back({page.file, page.size, to_hex(hash_bytes(name))});
  }
  for (const Manifest::Entry& sprite : request.manifest.sprites) {
    if (!sprite.is_blank()) pages.files[pages.of_page[page_listing(sprite)]].sprites.push_back(&sprite);
  }
  return pages;
}

Digest unity_sprite_digest(const Manifest::Entry& sprite) { return hash_bytes("unity sprite " + sprite.name); }

/// Returns the sprite's id. It is positive, and far above the small ids that Unity gives its own objects.
int64_t unity_id(const Manifest::Entry& sprite) {
  return static_cast<int64_t>(unity_sprite_digest(sprite).low >> 2 | uint64_t{1} << 62);
}

/// Writes the mesh as outline paths, which Unity triangulates itself. Points are relative to the sprite's centre.
std::string unity_outline(const Manifest::Entry& sprite) {
  if (!sprite.mesh) return "";
  std::string text = "      outline:\n";
  for (const std::vector<Point>& path : outlines_of(*sprite.mesh)) {
    for (const Point& at : path) {
      text += fmt::format("      {} - {{x: {}, y: {}}}\n", &at == path.data() ? '-' : ' ', at.x - sprite.box.w / 2.0,
                          sprite.box.h / 2.0 - at.y);
    }
  }
  return text + fmt::format("      tessellationDetail: {}\n", unity_mesh_mark);
}

/// Unity has no notion of trimming, so the pivot is given relative to the trimmed box. The y axis points up.
std::string unity_sprite(const Manifest::Entry& sprite, Size page) {
  const SpriteSettings& own = sprite.own_settings();
  const Pivot pivot = unity_pivot(sprite);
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
{}      spriteID: {}
      internalID: {}
)",
                     yaml_string(sprite.name), sprite.place.at.x, page.h - sprite.place.at.y - box.h, box.w, box.h,
                     pivot.x, pivot.y, borders.left, borders.bottom, borders.right, borders.top, unity_outline(sprite),
                     to_hex(unity_sprite_digest(sprite)), unity_id(sprite));
}

/// Writes a new .meta file. It makes the page a sprite texture (type 8) with multiple sprites (mode 2), neither shrunk
/// nor compressed. Unity fills in the settings that are left out.
/// Unity before 2021 looks up a sprite's id in internalIDToNameTable, and later versions in nameFileIdTable.
std::string unity_meta(const UnityPage& page, std::string_view guid, const UnityOptions& options) {
  constexpr int sprite_class = 213;
  const Size size = page.size;
  std::string by_id;
  std::string sprites;
  std::string by_name;
  for (const Manifest::Entry* listed : page.sprites) {
    const Manifest::Entry& sprite = *listed;
    by_id += fmt::format("  - first:\n      {}: {}\n    second: {}\n", sprite_class, unity_id(sprite),
                         yaml_string(sprite.name));
    sprites += unity_sprite(sprite, size);
    by_name += fmt::format("      {}: {}\n", yaml_string(sprite.name), unity_id(sprite));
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
  spriteMeshType: {7}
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
                     guid, by_id, std::bit_ceil(static_cast<unsigned>(std::max({size.w, size.h, 2048}))),
                     options.filter, options.pixels_per_unit, sprites, by_name, options.has_meshes ? 1 : 0);
}

/// With {hash} in its name, a repainted page gets a new file name, and inherits the .meta file of the page that it
/// replaces. Returns the text of that file: the one with the page's GUID, or else one that shares more sprites with
/// this page than with any other new page. Returns null if there is none.
const std::string* find_predecessor(const UnityPages& pages, const UnityPage& page, const UnityOptions& options,
                                    const Sidecars& present) {
  std::set<std::string> names;
  std::set<std::string_view> guids;
  std::vector<const UnityPage*> newcomers;
  for (const UnityPage& one : pages.files) {
    names.insert(one.file + ".meta");
    if (present.contains(one.file + ".meta")) continue;
    guids.insert(one.guid);
    newcomers.push_back(&one);
  }
  std::vector<const std::string*> unclaimed;
  for (const auto& [name, text] : present) {
    if (!name.ends_with(".meta") || names.contains(name)) continue;
    if (unity_guid_in(text) == page.guid) return &text;
    if (!guids.contains(unity_guid_in(text))) unclaimed.push_back(&text);
  }
  // Each unclaimed .meta file goes to only one page, so that no two pages get the same GUID.
  for (const std::string* text : unclaimed) {
    const UnityPage* heir = nullptr;
    size_t most = 0;
    for (const UnityPage* one : newcomers) {
      const size_t shared = count_shared_sprites(*text, unity_meta(*one, one->guid, options));
      if (shared > most) heir = one;
      most = std::max(most, shared);
    }
    if (heir == &page) return text;
  }
  return nullptr;
}

std::string revised_meta(const UnityPages& pages, const UnityPage& page, const UnityOptions& options, bool is_hashed,
                         const Sidecars& present) {
  const auto own = present.find(page.file + ".meta");
  const std::string* old = own != present.end()            ? &own->second
                           : is_hashed && !present.empty() ? find_predecessor(pages, page, options, present)
                                                           : nullptr;
  if (old != nullptr) return revise_unity_meta(*old, unity_meta(page, page.guid, options));
  // Another page may still have this GUID, from when it had this page's number. Rehash until the GUID is unused.
  std::string guid = page.guid;
  const auto has_it = [&](const auto& other) { return unity_guid_in(other.second) == guid; };
  while (std::ranges::any_of(present, has_it)) guid = to_hex(hash_bytes(guid));
  return unity_meta(page, guid, options);
}

/// Writes an index for editor scripts that point scenes at these sprites.
/// Ids are written as strings, because a double cannot hold them exactly.
std::string unity_index(const Manifest& manifest, const UnityPages& pages) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("sprites").array(JsonWriter::lines);
  for (const Manifest::Entry& sprite : manifest.sprites) {
    if (sprite.is_blank()) continue;
    const UnityPage& page = pages.files[pages.of_page[page_listing(sprite)]];
    json.object().member("name", sprite.name).member("guid", page.guid).member("page", page.file);
    json.member("fileID", std::to_string(unity_id(sprite))).end();
  }
  return json.take_file();
}

}  // namespace

std::vector<ExportedFile> plan_unity(const ExportRequest& request) {
  UnityOptions options{.has_meshes = request.settings.mesh_vertices > 0};
  if (const Json* value = request.option("filter")) options.filter = value->choice({"nearest", "linear"});
  if (const Json* value = request.option("pixels_per_unit")) options.pixels_per_unit = value->number(0.001, 1e6);
  options.pixels_per_unit *= request.manifest.scale;
  const auto pages = std::make_shared<const UnityPages>(unity_pages(request));
  const bool is_hashed = request.settings.hashes_page_names();
  std::vector<ExportedFile> files = {
      {request.main_file("unity.json"), [=] { return unity_index(request.manifest, *pages); }}};
  for (const UnityPage& page : pages->files) {
    files.push_back(
        {.name = page.file + ".meta", .revise = [=, &page](const Sidecars& present, Diagnostics& /*found*/) {
           return revised_meta(*pages, page, options, is_hashed, present);
         }});
  }
  return files;
}

}  // namespace spritebake
