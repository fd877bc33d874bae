#include "generate/steps.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/png_writer.hpp"
#include "extraction/measures.hpp"
#include "image/patch.hpp"
#include "platform/files.hpp"

namespace spritebake::generate {

bool crop_to_body(Art& frames) {
  const Size canvas = frames.front().image.size();
  if (canvas.w <= body_side) return true;
  Rect figure;
  for (const ArtFile& frame : frames) figure = unite(figure, visible_box(frame.image, rect_of(canvas)));
  if (figure.w > body_side || figure.h > body_side) return false;
  const int middle = (canvas.w - body_side) / 2;
  const Rect window{std::clamp(middle, figure.right() - body_side, figure.x),
                    std::clamp(middle, figure.bottom() - body_side, figure.y), body_side, body_side};
  for (ArtFile& frame : frames) frame.image = crop(frame.image, window);
  return true;
}

bool holds_art(Disk& disk, const std::string& path) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::folder) return stat.exists();
  return std::ranges::any_of(disk.list(path), [](const FolderEntry& entry) {
    return !entry.name.starts_with('.') && (entry.kind == FileKind::folder || entry.name.starts_with("frame_"));
  });
}

void save_art(Disk& disk, const std::string& path, const Art& art) {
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

namespace {

// Images as the API writes them in JSON.

Image from_rgba_bytes(std::string_view bytes, int width) {
  const size_t row = static_cast<size_t>(width) * sizeof(Rgba);
  if (bytes.empty() || bytes.size() % row != 0) throw Error({}, "an image's bytes are no whole number of rows");
  const auto height = static_cast<int>(bytes.size() / row);
  check_image_size(width, height);
  Image image = Image::uninitialised({width, height});
  std::memcpy(image.pixels().data(), bytes.data(), bytes.size());
  return image;
}

void write_square(JsonWriter& json, int side) { json.object().member("width", side).member("height", side).end(); }

void write_image(JsonWriter& json, const Image& image) {
  json.object().member("type", "base64").member("base64", to_base64(encode_png(image))).end();
}

/// Reads that form, with or without a "data:" prefix, and the type "rgba_bytes" with a "width". Throws an Error.
Image read_wire_image(const Json& json) {
  std::string_view text = json.at("base64").string();
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  const std::string bytes = from_base64(text);
  const Json* type = json.find("type");
  if (type == nullptr || type->string() != "rgba_bytes") return decode_png(bytes);
  return from_rgba_bytes(bytes, json.at("width").integer(1, limits::image_side));
}

using extraction::directions;

/// The base split looks for exactly these.
constexpr const char* body_clothes = "bald, white tee, grey shorts, barefoot";
constexpr const char* walk_template = "walking-4-frames";
constexpr size_t walk_frames = 4;
constexpr int portrait_side = 128;
constexpr size_t most_description_letters = 2000;
/// In generations: the top of the reported range.
constexpr int item_estimate = 20;

/// Starts the request for square images of what `text` describes.
JsonWriter image_request(const std::string& text, int side) {
  if (text.size() - static_cast<size_t>(std::ranges::count_if(text, is_utf8_continuation)) > most_description_letters) {
    throw Error({}, fmt::format("the description would be over {}", count_of(most_description_letters, "character")),
                "shorten the prompt");
  }
  JsonWriter request;
  write_square(request.object().member("description", text).key("image_size"), side);
  return request;
}

std::vector<std::string> direction_names() {
  std::vector<std::string> names;
  names.reserve(directions.size());
  for (const auto direction : directions) names.emplace_back(name_of(direction));
  return names;
}

std::vector<std::string> strings_in(const Json& list) {
  std::vector<std::string> strings;
  for (const Json& item : list.items()) strings.push_back(item.string());
  return strings;
}

void accept_job(const Json& reply, Payment& payment, Diagnostics& /*warnings*/) {
  payment.jobs = {reply.at("background_job_id").string()};
}

void accept_character(const Json& reply, Payment& payment, Diagnostics& warnings) {
  payment.character = reply.at("character_id").string();
  accept_job(reply, payment, warnings);
}

void accept_walk(const Json& reply, Payment& payment, Diagnostics& warnings) {
  payment.jobs = strings_in(reply.at("background_job_ids"));
  const std::vector<std::string> started = strings_in(reply.at("directions"));
  for (const std::string& name : direction_names()) {
    // Not yet a failure: the character may have this walk from an earlier request.
    if (std::ranges::count(started, name) == 0) warnings.warn({payment.target}, "no job was started for " + name);
  }
}

/// A whole walk in one direction. The character was made here, so it has no other animation.
std::vector<std::string> walk_urls(const Json& character, const std::string& direction) {
  std::vector<std::string> urls;
  for (const Json& animation : character.at("animations").items()) {
    for (const Json& walk : animation.at("directions").items()) {
      const bool is_wanted = walk.at("direction").string() == direction && urls.size() != walk_frames;
      if (is_wanted) urls = strings_in(walk.at("frames"));
    }
  }
  if (urls.size() == walk_frames) return urls;
  throw Unusable(
      fmt::format("the walk to the {} has {}, not {}", direction, count_of(urls.size(), "frame"), walk_frames));
}

void check_frame_sizes(const Art& frames, int side) {
  for (const ArtFile& frame : frames) {
    if (frame.image.size() == Size{side, side}) continue;
    throw Unusable(fmt::format("{} came back as {}, not {}x{}", frame.name, to_string(frame.image.size()), side, side));
  }
}

Art collect_figure(const Delivery& delivery, const std::string& target, Figure figure) {
  const Reply reply = delivery.service.get("/characters/" + url_escaped(delivery.character));
  const Json* rotations = optional_member(reply->root(), "rotation_urls");
  if (rotations == nullptr) throw TryLater({}, "the character's images are not ready", "run the command again later");
  Art frames;
  const auto add = [&](std::string name, const std::string& url) {
    frames.push_back({std::move(name), decode_png(delivery.service.download(url))});
  };
  for (const std::string& direction : direction_names()) {
    add(fmt::format("rotations/{}.png", direction), rotations->at(direction).string());
    const std::vector<std::string> urls = walk_urls(reply->root(), direction);
    for (size_t i = 0; i < urls.size(); ++i) add(fmt::format("walk4/{}/frame_{}.png", direction, i), urls[i]);
  }
  check_frame_sizes(frames, frames.front().image.width());
  if (!crop_to_body(frames) && figure == Figure::body) {
    delivery.warnings.warn({target}, fmt::format("this body does not fit in {} px, so it is kept uncropped", body_side),
                           "no item can be generated for it; crop its frames, or delete it and generate another");
  }
  return frames;
}

Art collect_item(const Json& job, const extraction::SheetLayout& layout) {
  const std::span<const Json> images = job.at("last_response").at("images").items();
  const std::vector<extraction::Pose> poses = layout.poses();
  if (images.size() != poses.size()) {
    throw Unusable(fmt::format("{} came back, not {}", count_of(images.size(), "frame"), poses.size()));
  }
  Art frames;
  for (size_t i = 0; i < poses.size(); ++i) {
    frames.push_back({fmt::format("frame_{}.png", layout.frame_number(poses[i])), read_wire_image(images[i])});
  }
  check_frame_sizes(frames, layout.cell);
  return frames;
}

/// The model follows a colour's name better than its digits.
std::string color_words(Rgba color) {
  constexpr std::array names{"red",  "orange", "yellow", "lime green", "green",   "spring green",
                             "cyan", "azure",  "blue",   "violet",     "magenta", "pink"};
  const auto nearest = static_cast<size_t>((extraction::hue(color) + 360 + 15) / 30) % names.size();
  return fmt::format("bright pure {} ({})", names[nearest], to_hex(color));
}

}  // namespace

Task figure_steps(const std::string& target, const std::string& prompt, Figure figure) {
  // Made outside the nested braces, whose finished members GCC 12 destroys twice when a later one throws.
  const JsonWriter character = image_request(figure == Figure::body ? prompt + ", " + body_clothes : prompt, body_side);
  JsonWriter walk;
  walk.object().member("template_animation_id", walk_template).key("directions").list(direction_names());
  return {{.payment = {.target = target, .step = "character", .estimate = 1},
           .endpoint = "/create-character-with-4-directions",
           .request = character,
           .accept = accept_character},
          {.payment = {.target = target, .step = "walk", .estimate = static_cast<int>(directions.size())},
           .endpoint = "/characters/animations",
           .request = walk,
           .needs_character = true,
           .accept = accept_walk,
           .collect = [=](const Delivery& delivery) { return collect_figure(delivery, target, figure); }}};
}

Step portrait_step(const std::string& target, const std::string& prompt) {
  JsonWriter request = image_request(prompt, portrait_side);
  request.member("no_background", true);
  return {.payment = {.target = target, .step = "portrait", .estimate = 1},
          .endpoint = "/create-image-pixen",
          .request = std::move(request),
          .collect = [](const Delivery& delivery) {
            Art art(1);
            art.front().image = read_wire_image(delivery.result->at("image"));
            return art;
          }};
}

void check_editable(const std::string& body, size_t count, int side) {
  const size_t most = side < 16 || side > 256 ? 0 : side <= body_side ? 16 : side <= 80 ? 9 : 4;
  if (count <= most) return;
  throw Error({body},
              fmt::format("this body has {} frames of {} px, and one edit takes {} of that size", count, side, most),
              fmt::format("give it at most 16 frames of 16 to {} px, all cropped by one window", body_side));
}

Step item_step(const std::string& target, const std::string& prompt, Rgba stand_in,
               const extraction::SheetLayout& layout, const std::vector<Image>& frames) {
  JsonWriter request = image_request(
      fmt::format("Give the character {}, drawn in {}. Change nothing else.", prompt, color_words(stand_in)),
      layout.cell);
  request.member("no_background", true).key("frames").array();
  for (const Image& frame : frames) {
    write_image(request.object().key("image"), frame);
    write_square(request.key("size"), layout.cell);
    request.end();
  }
  request.end();
  return {.payment = {.target = target, .step = "item", .estimate = item_estimate},
          .endpoint = "/edit-animation-v2",
          .request = std::move(request),
          .accept = accept_job,
          .collect = [=](const Delivery& delivery) { return collect_item(*delivery.result, layout); }};
}

}  // namespace spritebake::generate
