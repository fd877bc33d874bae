// The exports that only list regions: Starling's XML, cocos2d's plist and CSS.
#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>

#include "exports/escapes.hpp"
#include "exports/mustache.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

/// For a rotated sprite, "width" and "height" are its size on the page, while the frame attributes stay upright.
constexpr const char* starling_template =
    R"(<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="{{file}}" width="{{w}}" height="{{h}}">
{{#sprites}}
  <SubTexture name="{{name}}" x="{{x}}" y="{{y}}" width="{{stored_w}}" height="{{stored_h}}")"
    R"({{#trimmed}} frameX="{{frame_x}}" frameY="{{frame_y}}" frameWidth="{{width}}" frameHeight="{{height}}"{{/trimmed}})"
    R"({{#pivot}} pivotX="{{pixels_x}}" pivotY="{{pixels_y}}"{{/pivot}}{{#rotated}} rotated="true"{{/rotated}}/>
{{/sprites}}
</TextureAtlas>
)";

/// The plist format puts numbers in braces, so this template uses [[ ]] as its delimiters.
/// BLANK_CORNER and BLANK_SIZE are replaced before the template is filled.
constexpr const char* cocos2d_template = R"({{=[[ ]]=}}<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>frames</key>
  <dict>
[[#sprites]]
    <key>[[name]]</key>
    <dict>
      <key>aliases</key><array/>
[[#pivot]]
      <key>anchor</key><string>{[[x]],[[y_up]]}</string>
[[/pivot]]
[[#blank]]
      <key>spriteOffset</key><string>{0,0}</string>
      <key>spriteSize</key><string>{BLANK_SIZE}</string>
      <key>spriteSourceSize</key><string>{[[width]],[[height]]}</string>
      <key>textureRect</key><string>{{BLANK_CORNER},{BLANK_SIZE}}</string>
[[/blank]]
[[^blank]]
      <key>spriteOffset</key><string>{[[centre_x]],[[centre_y]]}</string>
      <key>spriteSize</key><string>{[[w]],[[h]]}</string>
      <key>spriteSourceSize</key><string>{[[width]],[[height]]}</string>
      <key>textureRect</key><string>{{[[x]],[[y]]},{[[w]],[[h]]}}</string>
[[/blank]]
      <key>textureRotated</key>[[#rotated]]<true/>[[/rotated]][[^rotated]]<false/>[[/rotated]]
[[#mesh]]
      <key>triangles</key><string>[[#triangles]][[a]] [[b]] [[c]][[^last]] [[/last]][[/triangles]]</string>
      <key>vertices</key><string>[[#vertices]][[x]] [[y]][[^last]] [[/last]][[/vertices]]</string>
      <key>verticesUV</key><string>[[#vertices]][[page_x]] [[page_y]][[^last]] [[/last]][[/vertices]]</string>
[[/mesh]]
    </dict>
[[/sprites]]
  </dict>
  <key>metadata</key>
  <dict>
    <key>format</key><integer>3</integer>
    <key>pixelFormat</key><string>RGBA8888</string>
    <key>premultiplyAlpha</key>[[#premultiply]]<true/>[[/premultiply]][[^premultiply]]<false/>[[/premultiply]]
    <key>realTextureFileName</key><string>[[file]]</string>
    <key>size</key><string>{[[w]],[[h]]}</string>
    <key>textureFileName</key><string>[[file]]</string>
  </dict>
</dict>
</plist>
)";

/// Finds an unused pixel on the first page. Its neighbours must be unused too, since filtering would blend them in.
std::optional<Point> find_clear_pixel(const Manifest& manifest) {
  const Size size = manifest.pages.front().size;
  std::vector<bool> is_taken(static_cast<size_t>(size.w) * static_cast<size_t>(size.h));
  for (const Manifest::Entry& sprite : manifest.sprites) {
    if (sprite.place.page != 0) continue;
    const Rect reach = intersect(grown(sprite.place.covered(sprite.box.size()), manifest.extrude + 1), rect_of(size));
    for (int y = reach.y; y < reach.bottom(); ++y) {
      const auto row = is_taken.begin() + std::ptrdiff_t{y} * size.w;
      std::fill(row + reach.x, row + reach.right(), true);
    }
  }
  const std::ptrdiff_t at = std::find(is_taken.begin(), is_taken.end(), false) - is_taken.begin();
  if (at == std::ssize(is_taken)) return std::nullopt;
  return Point{static_cast<int>(at % size.w), static_cast<int>(at / size.w)};
}

/// Parts of cocos2d treat an all-zero rectangle as the whole page, so a blank sprite gets a transparent pixel.
/// If the page has none to spare, the sprite gets a 1x0 rectangle, which also draws nothing.
std::string cocos2d_template_for(const Manifest& manifest) {
  const bool has_blank = std::ranges::any_of(manifest.sprites, &Manifest::Entry::is_blank);
  const std::optional<Point> clear = has_blank ? find_clear_pixel(manifest) : std::nullopt;
  const std::string corner = clear ? fmt::format("{},{}", clear->x, clear->y) : "0,0";
  return with_all_replaced(with_all_replaced(cocos2d_template, "BLANK_CORNER", corner), "BLANK_SIZE",
                           clear ? "1,1" : "1,0");
}

/// Replaces white space with hyphens, because HTML splits a class attribute at white space.
std::string css_class(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' '; }, '-');
  return name;
}

/// Writes the CSS rule for a sprite. The trimmed margins become padding, which the background does not cover, so the
/// element has the untrimmed size. All lengths are converted to scale 1.
std::string css_rule(const Manifest& manifest, const Manifest::Entry& sprite, const std::string& prefix) {
  const Rect box = sprite.is_blank() ? Rect{} : sprite.box;
  const auto px = [&](int pixels) { return fmt::format("{}px", pixels / manifest.scale); };
  std::string rule =
      fmt::format(".{} {{ display: inline-block; box-sizing: content-box; width: {}; height: {}; padding: {} {} {} {};",
                  css_escaped(css_class(prefix + sprite.name)), px(box.w), px(box.h), px(box.y),
                  px(sprite.size.w - box.right()), px(sprite.size.h - box.bottom()), px(box.x));
  if (!sprite.is_blank()) {
    const Manifest::Page& page = manifest.pages[page_listing(sprite)];
    rule += fmt::format(R"( background: url("{}") {} {} no-repeat content-box;)", url_escaped(page.file),
                        px(-sprite.place.at.x), px(-sprite.place.at.y));
    if (manifest.scale != 1) rule += fmt::format(" background-size: {} {};", px(page.size.w), px(page.size.h));
  }
  return rule + " }\n";
}

}  // namespace

std::vector<ExportedFile> plan_starling(const ExportRequest& request) {
  std::vector<Listing> listings;
  for (PageSheet& sheet : page_sheets(request.manifest)) listings.push_back(std::move(sheet.sprites));
  return filled_for_each_page(request.atlas + ".xml", {starling_template, xml_escaped}, request, std::move(listings));
}

std::vector<ExportedFile> plan_cocos2d(const ExportRequest& request) {
  return filled_for_each_page(request.atlas + ".plist", {cocos2d_template_for(request.manifest), xml_escaped}, request,
                              listings_by_page(request.manifest));
}

std::vector<ExportedFile> plan_css(const ExportRequest& request) {
  const Json* given = request.option("prefix");
  const std::string prefix = given != nullptr ? given->string() : "";
  std::map<std::string, std::string_view> owners;
  for (const Manifest::Entry& sprite : request.manifest.sprites) {
    const auto [first, is_new] = owners.emplace(css_class(sprite.name), sprite.name);
    if (is_new) continue;
    throw Error(
        {}, fmt::format("the sprites {} and {} would have one class", in_quotes(first->second), in_quotes(sprite.name)),
        "rename one of them");
  }
  return {{request.main_file(request.atlas + ".css"), [&manifest = request.manifest, prefix] {
             std::string text = "@charset \"UTF-8\";\n";
             for (const Manifest::Entry& sprite : manifest.sprites) text += css_rule(manifest, sprite, prefix);
             return text;
           }}};
}

}  // namespace spritebake
