#include "atlas/manifest.hpp"

#include "base/json_text.hpp"

namespace spritebake {
namespace {

std::string write_entry(const Manifest::Entry& sprite) {
  const Rect& box = sprite.box;
  const Place& place = sprite.place;
  std::string borders;
  std::string pivot;
  if (const SpriteSettings* settings = sprite.settings.get()) {
    if (const auto& given = settings->borders)
      borders = fmt::format(R"("borders": [{}, {}, {}, {}], )", given->left, given->top, given->right, given->bottom);
    if (const auto& given = settings->pivot) pivot = fmt::format(R"("pivot": [{}, {}], )", given->x, given->y);
  }
  if (place.page < 0) {
    return fmt::format(R"({{{}"h": 0, "offset": [0, 0], {}"size": [{}, {}], "w": 0}})", borders, pivot, sprite.size.w,
                       sprite.size.h);
  }
  return fmt::format(
      R"({{{}"h": {}, "offset": [{}, {}], "page": {}, {}{}"size": [{}, {}], "w": {}, "x": {}, "y": {}}})", borders,
      box.h, box.x, box.y, place.page, pivot, place.rotated ? R"("rotated": true, )" : "", sprite.size.w, sprite.size.h,
      box.w, place.at.x, place.at.y);
}

std::string write_frames(const std::vector<Frame>& frames) {
  std::string text;
  for (const Frame& frame : frames) {
    text += text.empty() ? "{" : ", {";
    if (frame.dx != 0) text += fmt::format(R"("dx": {}, )", frame.dx);
    if (frame.dy != 0) text += fmt::format(R"("dy": {}, )", frame.dy);
    text += fmt::format(R"("ms": {}, "sprite": {}}})", frame.ms, json_string(frame.sprite));
  }
  return "[" + text + "]";
}

}  // namespace

std::string write_file_table(const FileTable& files) {
  JsonMembers members;
  for (const auto& [name, facts] : files) {
    members.emplace_back(name, fmt::format(R"({{"bytes": {}, "xxh128": "{}"}})", facts.bytes, to_hex(facts.digest)));
  }
  return json_object_lines(std::move(members), 1);
}

JsonMembers draft_manifest(const Manifest& manifest) {
  std::vector<std::string> pages;
  pages.reserve(manifest.pages.size());
  for (const Manifest::Page& page : manifest.pages) {
    pages.push_back(
        fmt::format(R"({{"file": {}, "h": {}, "w": {}}})", json_string(page.file), page.size.h, page.size.w));
  }
  JsonMembers sprites;
  sprites.reserve(manifest.sprites.size());
  for (const Manifest::Entry& sprite : manifest.sprites) sprites.emplace_back(sprite.name, write_entry(sprite));
  JsonMembers animations;
  for (const auto& [name, frames] : manifest.animations) animations.emplace_back(name, write_frames(frames));

  JsonMembers root;
  root.emplace_back("animations", json_object_lines(std::move(animations), 1));
  root.emplace_back("format", std::to_string(manifest_format));
  root.emplace_back("pages", json_array_lines(pages, 1));
  root.emplace_back("sprites", json_object_lines(std::move(sprites), 1));
  if (manifest.premultiply) root.emplace_back("premultiply", "true");
  if (manifest.extrude > 0) root.emplace_back("extrude", std::to_string(manifest.extrude));
  if (manifest.scale != 1) root.emplace_back("scale", fmt::format("{}", manifest.scale));
  if (!manifest.section.empty()) root.emplace_back(manifest.section_name, manifest.section);
  return root;
}

std::string finish_manifest(JsonMembers draft, const FileTable& files) {
  draft.emplace_back("files", write_file_table(files));
  return json_object_lines(std::move(draft), 0) + "\n";
}

}  // namespace spritebake
