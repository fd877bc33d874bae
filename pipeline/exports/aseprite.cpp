// Exports Aseprite's own JSON format, in its array form.
// A tag is a range of frames, so the frames of each animation are listed consecutively.
#include <map>

#include "exports/exporter.hpp"
#include "exports/json_frames.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

struct AsepriteFrame {
  Manifest::Entry region;
  int ms = default_frame_ms;
  /// Empty for a sprite that is in no animation.
  std::string_view animation;
  size_t number = 0;
};

std::vector<AsepriteFrame> aseprite_frames(const Manifest& manifest, const PageSheet& sheet) {
  std::vector<AsepriteFrame> frames;
  std::set<std::string_view> listed;
  for (const auto* animation : sheet.animations) {
    size_t number = 0;
    for (const Frame& frame : animation->second) {
      frames.push_back({region_of_frame(manifest, frame), frame.ms, animation->first, number++});
      listed.insert(frame.sprite);
    }
  }
  for (const Manifest::Entry* sprite : sheet.sprites) {
    if (!listed.contains(sprite->name)) frames.push_back({*sprite});
  }
  return frames;
}

/// Fills in the pattern of the option "frame_name". Throws an Error if it has an unknown placeholder.
std::string aseprite_frame_name(const Json* pattern, const AsepriteFrame& frame, size_t index) {
  if (pattern == nullptr) return frame.region.name;
  const std::map<std::string_view, std::string> words = {
      {"{sprite}", frame.region.name},
      {"{animation}", frame.animation.empty() ? frame.region.name : std::string(frame.animation)},
      {"{frame}", std::to_string(frame.number)},
      {"{index}", std::to_string(index)}};
  std::string name;
  for (std::string_view rest = pattern->string(); !rest.empty();) {
    const std::string_view part =
        rest.substr(0, rest.starts_with('{') ? std::min(rest.find('}'), rest.size()) + 1 : rest.find('{'));
    if (part.starts_with('{') && !words.contains(part))
      pattern->fail(fmt::format("{} cannot be filled in a frame's name", in_quotes(part)),
                    suggest(part, keys_of(words)));
    name += part.starts_with('{') ? words.at(part) : part;
    rest.remove_prefix(part.size());
  }
  return name;
}

/// Returns the slice keys of one frame as JSON objects without their "frame" member, indexed by slice name.
std::map<std::string, std::string> slice_keys(const Manifest::Entry& region) {
  std::map<std::string, std::string> keys;
  const SpriteSettings& own = region.own_settings();
  // A named point becomes the pivot of the slice with the same name. If no box has that name, the slice is 1x1.
  std::map<std::string, Rect> boxes = own.marks.boxes;
  for (const auto& [name, point] : own.marks.points) boxes.emplace(name, rect_of({1, 1}, point));
  for (const auto& [name, box] : boxes) {
    JsonWriter json;
    write_rect(json.object().key("bounds"), box);
    if (const auto point = own.marks.points.find(name); point != own.marks.points.end())
      json.key("pivot").object().member("x", point->second.x - box.x).member("y", point->second.y - box.y);
    keys[name] = json.take();
  }
  if (own.pivot || own.borders) {
    JsonWriter json;
    write_rect(json.object().key("bounds"), rect_of(region.size));
    if (const auto& sides = own.borders) {
      write_rect(json.key("center"), {sides->left, sides->top, region.size.w - sides->left - sides->right,
                                      region.size.h - sides->top - sides->bottom});
    }
    if (own.pivot)
      json.key("pivot").object().member("x", own.pivot->x * region.size.w).member("y", own.pivot->y * region.size.h);
    keys["pivot"] = json.take();
  }
  return keys;
}

/// Writes the slices. A slice key applies until the next key, so one is written only where the slice changes.
/// A frame that lacks the slice gets a key with empty bounds, as in Aseprite.
void write_slices(JsonWriter& json, std::span<const AsepriteFrame> frames) {
  const std::string hidden = R"({"bounds": {"h": 0, "w": 0, "x": 0, "y": 0}})";
  std::map<std::string, std::vector<std::pair<size_t, std::string>>> slices;
  std::map<std::string, std::string> last;
  for (size_t i = 0; i < frames.size(); ++i) {
    std::map<std::string, std::string> keys = slice_keys(frames[i].region);
    for (const auto& [name, key] : last) {
      if (!keys.contains(name)) slices[name].emplace_back(i, hidden);
    }
    for (const auto& [name, key] : keys) {
      if (last[name] != key) slices[name].emplace_back(i, key);
    }
    last = std::move(keys);
  }
  json.key("slices").array(JsonWriter::lines);
  for (const auto& [name, keys] : slices) {
    json.object().member("name", name).member("color", "#0000ffff").key("keys").array();
    for (const auto& [frame, key] : keys) json.raw(fmt::format(R"({{"frame": {}, {})", frame, key.substr(1)));
    json.end().end();
  }
  json.end();
}

std::string aseprite_sheet(const ExportRequest& request, const PageSheet& sheet, size_t page) {
  const Manifest& manifest = request.manifest;
  const std::vector<AsepriteFrame> frames = aseprite_frames(manifest, sheet);
  JsonWriter json;
  json.object(JsonWriter::lines).key("frames").array(JsonWriter::lines);
  for (size_t i = 0; i < frames.size(); ++i) {
    json.object()
        .member("duration", frames[i].ms)
        .member("filename", aseprite_frame_name(request.option("frame_name"), frames[i], i));
    write_frame_place(json, frames[i].region);
    json.end();
  }
  json.end().key("meta").object(JsonWriter::lines).member("app", "spritebake").member("format", "RGBA8888");
  json.member("image", manifest.pages[page].file).member("scale", fmt::format("{}", manifest.scale));
  write_size(json.key("size"), manifest.pages[page].size);
  json.key("frameTags").array(JsonWriter::lines);
  size_t first = 0;
  for (const auto* animation : sheet.animations) {
    const auto& [name, steps] = *animation;
    json.object().member("name", name).member("from", first).member("to", first + steps.size() - 1);
    json.member("direction", "forward").member("color", "#000000ff");
    if (const int repeat = repeat_of(manifest.repeats, name); repeat > 0) json.member("repeat", std::to_string(repeat));
    json.end();
    first += steps.size();
  }
  write_slices(json.end(), frames);
  return json.take_file();
}

}  // namespace

std::vector<ExportedFile> plan_aseprite(const ExportRequest& request) {
  aseprite_frame_name(request.option("frame_name"), {}, 0);  // throws now if the pattern is invalid
  std::vector<PageSheet> sheets = page_sheets(request.manifest);
  std::set<std::string_view> tagged;
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < sheets.size(); ++page) {
    for (const auto* animation : sheets[page].animations) tagged.insert(animation->first);
    files.push_back({request.file_of_page(request.atlas + ".json", page),
                     [=, sheet = std::move(sheets[page])] { return aseprite_sheet(request, sheet, page); }});
  }
  for (const auto& [name, frames] : request.manifest.animations) {
    if (tagged.contains(name)) continue;
    throw Error(
        {}, fmt::format("Aseprite's format has one image, and the animation {} lies on several pages", in_quotes(name)),
        R"(raise "max_size", and leave "together" at its default)");
  }
  return files;
}

}  // namespace spritebake
