#include "generate/art.hpp"

#include <algorithm>
#include <cstring>

#include "base/limits.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/png_writer.hpp"
#include "image/patch.hpp"
#include "platform/files.hpp"

namespace spritebake::generate {
namespace {

constexpr size_t most_description_letters = 2000;

/// Makes `path` appear with all of its files or not at all, and syncs it.
void save_whole(Disk& disk, const std::string& path, const Art& art) {
  if (holds_art(disk, path)) {
    throw Error({path}, "art was put here while the job ran, and is not replaced", "move it away and run this again");
  }
  // The name is hidden, so a bake does not read what a kill leaves here, and the next attempt writes over it.
  const std::string staged = staging_path(path);
  for (const ArtFile& file : art) {
    const std::string place = file.name.empty() ? staged : join_path(staged, file.name);
    make_folders(disk, parent_of(place));
    write_new_file(disk, place, encode_png(file.image));
    disk.sync_folder(parent_of(place));
  }
  disk.rename(staged, path);
  disk.sync_folder(parent_of(path));
}

Image from_rgba_bytes(std::string_view bytes, int width) {
  const size_t row = static_cast<size_t>(width) * sizeof(Rgba);
  if (bytes.empty() || bytes.size() % row != 0) throw Error({}, "an image's bytes are no whole number of rows");
  const auto height = static_cast<int>(bytes.size() / row);
  check_image_size(width, height);
  Image image = Image::uninitialised({width, height});
  std::memcpy(image.pixels().data(), bytes.data(), bytes.size());
  return image;
}

}  // namespace

Rect common_window(const Art& frames) {
  const Rect canvas = rect_of(frames.front().image.size());
  Rect figure;
  for (const ArtFile& frame : frames) figure = unite(figure, visible_box(frame.image, canvas));
  if (canvas.w <= body_side || figure.w > body_side || figure.h > body_side) return canvas;
  const int middle = (canvas.w - body_side) / 2;
  if (figure.empty()) return {middle, middle, body_side, body_side};
  return {std::clamp(middle, figure.right() - body_side, figure.x),
          std::clamp(middle, figure.bottom() - body_side, figure.y), body_side, body_side};
}

void check_frame_sizes(const Art& frames, int side) {
  for (const ArtFile& frame : frames) {
    if (frame.image.size() == Size{side, side}) continue;
    throw Unusable(fmt::format("{} came back as {}, not {}x{}", frame.name, to_string(frame.image.size()), side, side));
  }
}

bool holds_art(Disk& disk, const std::string& path) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::folder) return stat.exists();
  return std::ranges::any_of(disk.list(path), [](const FolderEntry& entry) {
    return !entry.name.starts_with('.') && (entry.kind == FileKind::folder || entry.name.starts_with("frame_"));
  });
}

bool is_delivered(Disk& disk, const std::string& root, const Payment& payment) {
  const std::string target = join_path(root, payment.target);
  return holds_art(disk, target) && std::ranges::all_of(payment.parts, [&](const std::string& part) {
           return part.empty() || holds_art(disk, join_path(target, part));
         });
}

void save_art(Disk& disk, const std::string& root, const Payment& payment, const Art& art) {
  const std::string target = join_path(root, payment.target);
  // An item's first request sets its design, so it does not join frames that someone has drawn since.
  const bool is_whole = payment.parts.empty() || payment.step == first_item_step;
  if (is_whole || !holds_art(disk, target)) return save_whole(disk, target, art);
  for (const std::string& part : payment.parts) {
    if (part.empty() || holds_art(disk, join_path(target, part))) continue;
    Art files;
    for (const ArtFile& file : art) {
      if (file.name == part) files.push_back({"", file.image});
      if (file.name.starts_with(part + "/")) files.push_back({file.name.substr(part.size() + 1), file.image});
    }
    save_whole(disk, join_path(target, part), files);
  }
}

JsonWriter image_request(const std::string& text, int side) {
  if (text.size() - static_cast<size_t>(std::ranges::count_if(text, is_utf8_continuation)) > most_description_letters) {
    throw Error({}, fmt::format("the description would be over {}", count_of(most_description_letters, "character")),
                "shorten the prompt");
  }
  JsonWriter request;
  write_square(request.object().member("description", text).key("image_size"), side);
  return request;
}

void write_square(JsonWriter& json, int side) { json.object().member("width", side).member("height", side).end(); }

void write_image(JsonWriter& json, const Image& image) {
  json.object().member("type", "base64").member("base64", to_base64(encode_png(image))).end();
}

Image read_wire_image(const Json& json, Service& service) {
  const Json* url = json.is_string() ? &json : optional_member(json, "url");
  if (url != nullptr && optional_member(json, "base64") == nullptr) return decode_png(service.download(url->string()));
  std::string_view text = json.at("base64").string();
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  const std::string bytes = from_base64(text);
  const Json* type = json.find("type");
  if (type == nullptr || type->string() != "rgba_bytes") return decode_png(bytes);
  return from_rgba_bytes(bytes, json.at("width").integer(1, limits::image_side));
}

}  // namespace spritebake::generate
