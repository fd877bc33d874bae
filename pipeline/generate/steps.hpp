// The four things that can be bought: what each asks of the service, and how its result becomes art.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "extraction/sheet.hpp"
#include "generate/service.hpp"
#include "image/image.hpp"
#include "platform/disk.hpp"

namespace spritebake::generate {

// Generated frames, and how they reach the source folder.

/// The largest frames of which one edit takes a whole body's.
constexpr int body_side = 64;

struct ArtFile {
  /// Under the target folder, or empty if the target is this file itself.
  std::string name;
  Image image;
};

using Art = std::vector<ArtFile>;

/// Cuts square frames of one size down to `body_side` by one window, as near the middle as their pixels allow, so that
/// no frame moves against another. Returns false, and changes nothing, if no window holds them all.
bool crop_to_body(Art& frames);

/// Whether `path` is a file, or a folder with frames or folders in it. A stray file there must not pass for a result.
bool holds_art(Disk& disk, const std::string& path);

/// Makes `path` appear with all of its files or not at all, and syncs it.
void save_art(Disk& disk, const std::string& path, const Art& art);

/// What a step's result is made from.
struct Delivery {
  Service& service;
  /// The completed job, or the reply itself if the request starts none. It may be null for a character's walk.
  const Json* result;
  const std::string& character;
  Diagnostics& warnings;
};

/// One paid request.
struct Step {
  /// Its target, step and estimate; and the rest once it is in the ledger.
  Payment payment;
  bool is_sent = false;

  std::string endpoint;
  /// An object that is still open.
  JsonWriter request;
  /// The request also names the character that the step before it made.
  bool needs_character = false;
  /// Takes the ids from the reply. Null if the reply is the result.
  void (*accept)(const Json& reply, Payment& payment, Diagnostics& warnings) = nullptr;
  /// Null if a later step saves the target. Throws as `Service::get` does, or another Error if the result is unfit.
  std::function<Art(const Delivery&)> collect;
};

/// Steps that must run in order.
using Task = std::vector<Step>;

enum class Figure : uint8_t { body, npc };

/// Throws an Error at the folder `body` unless one edit takes `count` frames of `side` pixels.
void check_editable(const std::string& body, size_t count, int side);

// Each of these throws an Error, with no position, if the service would refuse the request.

/// A character and then its walk, for the folder `target`.
Task figure_steps(const std::string& target, const std::string& prompt, Figure figure);
Step portrait_step(const std::string& target, const std::string& prompt);
/// An edit of a body's `frames`, which are in the order of the layout's poses.
Step item_step(const std::string& target, const std::string& prompt, Rgba stand_in,
               const extraction::SheetLayout& layout, const std::vector<Image>& frames);

}  // namespace spritebake::generate
