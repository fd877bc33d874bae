// Generated frames: how they travel in the API's JSON, and how they reach the source folder.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "generate/service.hpp"
#include "image/image.hpp"
#include "platform/disk.hpp"

namespace spritebake::generate {

/// The ledger's name for the first request of an item that has no frames yet.
constexpr const char* first_item_step = "item";

/// The largest frames of which one edit takes sixteen.
constexpr int body_side = 64;

struct ArtFile {
  /// Under the target folder, or empty if the target is this file itself.
  std::string name;
  Image image;
};

using Art = std::vector<ArtFile>;

/// One window of `body_side` on square frames of one size, as near the middle as their pixels allow, so that no frame
/// moves against another. It is the whole frame if that is no larger, or if no such window holds them all.
Rect common_window(const Art& frames);
/// Throws Unusable unless all are squares of that side.
void check_frame_sizes(const Art& frames, int side);

/// Whether `path` is a file, or a folder with frames or folders in it. A stray file there must not pass for a result.
bool holds_art(Disk& disk, const std::string& path);
/// Whether all that a payment makes is there.
bool is_delivered(Disk& disk, const std::string& root, const Payment& payment);
/// Saves and syncs what a payment made. A new target appears whole or not at all. In one that exists, each of the
/// payment's parts does, and a part that is there already is kept.
void save_art(Disk& disk, const std::string& root, const Payment& payment, const Art& art);

/// Starts the request for square images of what `text` describes. Throws an Error, with no position, if that is too
/// long.
JsonWriter image_request(const std::string& text, int side);
void write_square(JsonWriter& json, int side);
void write_image(JsonWriter& json, const Image& image);
/// Reads that form, with or without a "data:" prefix, the type "rgba_bytes" with a "width", or a "url". Throws an
/// Error.
Image read_wire_image(const Json& json, Service& service);

}  // namespace spritebake::generate
