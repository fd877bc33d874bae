// A paid request, and the things that can be bought: what each asks of the service, and how its result becomes art.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "extraction/settings.hpp"
#include "generate/art.hpp"
#include "kinds/characters/figure_folder.hpp"

namespace spritebake::generate {

/// What a step's result is made from.
struct Delivery {
  Service& service;
  /// The status of the completed ticket, or the reply itself if that has no ticket. It may be null for a character's
  /// move.
  const Json* result;
  const Payment& payment;
  Diagnostics& warnings;
};

/// One paid request.
struct Step {
  /// What it is for and its estimate; and the rest once it is in the ledger.
  Payment payment;
  bool is_sent = false;
  /// How many tickets the service gives for it.
  size_t tickets = 1;

  std::string endpoint;
  /// Gives an object that is still open. It is called just before sending, when the earlier steps' art is saved.
  std::function<JsonWriter()> request;
  /// The request also names the character of the task's first step.
  bool needs_character = false;
  /// Takes the ids from the reply. Null if the reply is the result.
  std::function<void(const Json& reply, Payment& payment, Diagnostics& warnings)> accept;
  /// Null if a later step saves the art. Throws as `Service::get` does, or another Error if the result is unfit.
  std::function<Art(const Delivery&)> collect;
};

/// Steps that must run in order.
using Task = std::vector<Step>;

inline void accept_ticket(const Json& reply, Payment& payment, Diagnostics& /*warnings*/) {
  payment.tickets = {reply.at("background_job_id").string()};
}

// The functions below throw an Error, with no position, if the service would refuse a request.

// Bodies and NPCs, in figure_steps.cpp.

enum class Figure : uint8_t { body, npc };

/// A character and then each of its moves, for the folder `target`.
Task figure_steps(const std::string& target, const std::string& prompt, Figure figure,
                  const characters::Motion& motion);

/// A figure that is there, and that the service knows as `character`.
struct KnownFigure {
  std::string folder;
  std::string character;
  /// One of its standing frames, which tells how its frames were cropped.
  extraction::Direction facing;
  Image standing;
};

/// A step for each move among `gaps`.
Task move_steps(const KnownFigure& figure, std::span<const characters::Strip> gaps, const characters::Motion& motion);
Step portrait_step(const std::string& target, const std::string& prompt);

/// Whether the service has the character's images. Throws Unusable if it failed to make them.
bool is_finished(const Json& character, const Service& service);

// Items, in item_steps.cpp.

struct ItemOrder {
  /// The item's folder.
  std::string target;
  std::string prompt;
  extraction::Settings settings;
  /// The body's frames, each under the name that its edit has in that folder.
  Art frames;
  std::vector<extraction::Pose> poses;
  /// For each frame, whether its edit is there.
  std::vector<bool> is_there;
  /// Reads an edit by its name.
  std::function<Image(const std::string& name)> read;
};

/// For `Payment::subject`.
std::string item_subject(const ItemOrder& order);
/// The edits that are missing, in as few requests as their size allows. Those that `pending` entries cover keep their
/// requests.
Task item_steps(ItemOrder order, std::span<const Payment> pending, const characters::Motion& motion);

}  // namespace spritebake::generate
