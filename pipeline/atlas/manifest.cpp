#include "atlas/manifest.hpp"

#include <climits>

#include "base/json_text.hpp"
#include "base/path.hpp"

namespace spritebake {
namespace {

std::string write_entry(const Manifest::Entry& sprite) {
  const Rect& box = sprite.box;
  const Place& place = sprite.place;
  if (place.page < 0) {
    return fmt::format(R"({{"h": 0, "offset": [0, 0], "size": [{}, {}], "w": 0}})", sprite.size.w, sprite.size.h);
  }
  return fmt::format(R"({{"h": {}, "offset": [{}, {}], "page": {}, "size": [{}, {}], "w": {}, "x": {}, "y": {}}})",
                     box.h, box.x, box.y, place.page, sprite.size.w, sprite.size.h, box.w, place.at.x, place.at.y);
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

std::string write_manifest(const Manifest& manifest) {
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
  root.emplace_back("files", write_file_table(manifest.files));
  root.emplace_back("format", std::to_string(manifest_format));
  root.emplace_back("pages", json_array_lines(pages, 1));
  root.emplace_back("sprites", json_object_lines(std::move(sprites), 1));
  if (!manifest.section.empty()) root.emplace_back(manifest.section_name, manifest.section);
  return json_object_lines(std::move(root), 0) + "\n";
}

FileTable read_file_table(const Json& files) {
  constexpr double largest_exact = 1ULL << 53;
  FileTable table;
  for (const Json& file : files.members()) {
    if (!is_contained_name(file.key())) {
      throw Error(file.key_position(), fmt::format("{} is no path inside the atlas's folder", in_quotes(file.key())));
    }
    const std::optional<Digest> digest = parse_digest(file.at("xxh128").string());
    if (!digest) file.at("xxh128").fail("a digest has 32 hexadecimal digits");
    table[file.key()] = {static_cast<uint64_t>(file.at("bytes").number(0, largest_exact)), *digest};
  }
  return table;
}

void check_format(const Json& root, int newest) {
  const Json& format = root.at("format");
  if (const int version = format.integer(1, INT_MAX); version > newest) {
    format.fail(
        fmt::format("this file has format {}, from a newer spritebake; this one reads up to {}", version, newest),
        "upgrade spritebake");
  }
}

}  // namespace spritebake
