// The exports that only list regions: Starling's XML, cocos2d's plist and CSS.
#include <algorithm>
#include <map>

#include "exports/escapes.hpp"
#include "exports/mustache.hpp"

namespace spritebake {
namespace {

/// A turned sprite's width and height are those that it covers, and its frame is upright.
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

/// The format's own numbers stand in braces, so the tags have brackets.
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
      <key>spriteOffset</key><string>{[[centre_x]],[[centre_y]]}</string>
      <key>spriteSize</key><string>{[[w]],[[h]]}</string>
      <key>spriteSourceSize</key><string>{[[width]],[[height]]}</string>
      <key>textureRect</key><string>{{[[x]],[[y]]},{[[w]],[[h]]}}</string>
      <key>textureRotated</key>[[#rotated]]<true/>[[/rotated]][[^rotated]]<false/>[[/rotated]]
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

std::vector<ExportedFile> one_for_each_page(const char* text, const std::string& usual, const ExportRequest& request) {
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < request.manifest.pages.size(); ++page)
    files.push_back(filled_template(request.file_of_page(usual, page), {text, xml_escaped}, request, page));
  return files;
}

/// HTML parts its classes at white space.
std::string css_class(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' '; }, '-');
  return name;
}

/// What was trimmed becomes padding, which the background leaves out, so the element has the untrimmed size.
std::string css_rule(const Manifest& manifest, const Manifest::Entry& sprite, const std::string& prefix) {
  const Rect box = sprite.is_blank() ? Rect{} : sprite.box;
  std::string rule = fmt::format(
      ".{} {{ display: inline-block; box-sizing: content-box; width: {}px; height: {}px; padding: {}px {}px {}px {}px;",
      css_escaped(css_class(prefix + sprite.name)), box.w, box.h, box.y, sprite.size.w - box.right(),
      sprite.size.h - box.bottom(), box.x);
  if (!sprite.is_blank()) {
    rule += fmt::format(R"( background: url("{}") {}px {}px no-repeat content-box;)",
                        url_escaped(manifest.pages[page_listing(sprite)].file), -sprite.place.at.x, -sprite.place.at.y);
  }
  return rule + " }\n";
}

}  // namespace

std::vector<ExportedFile> plan_starling(const ExportRequest& request) {
  return one_for_each_page(starling_template, request.atlas + ".xml", request);
}

std::vector<ExportedFile> plan_cocos2d(const ExportRequest& request) {
  return one_for_each_page(cocos2d_template, request.atlas + ".plist", request);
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
