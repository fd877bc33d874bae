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

/// The inputs from which `Step::collect` makes the art.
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
  /// The step's ledger entry. It starts with the target, the step's name and the estimate. Sending fills in the rest.
  Payment payment;
  bool is_sent = false;
  /// How many tickets the service gives for it.
  size_t tickets = 1;

  std::string endpoint;
  /// Returns the request's body as a JSON object that is still open. It is called just before sending, when the earlier
  /// steps' art has been saved.
  std::function<JsonWriter()> request;
  /// The request also names the character of the task's first step.
  bool needs_character = false;
  /// Copies the ticket and character ids from the reply into the payment. Null if the reply itself is the result.
  std::function<void(const Json& reply, Payment& payment, Diagnostics& warnings)> accept;
  /// Makes the art from the result. Null if a later step saves the art. Throws as `Service::get` does, or another Error
  /// if the result is unusable.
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

/// The steps that create a character and then each of its moves, for the folder `target`.
Task figure_steps(const std::string& target, const std::string& prompt, Figure figure,
                  const characters::Motion& motion);

/// A figure that exists in the source folder, and that the service knows by the id `character`.
struct KnownFigure {
  std::string folder;
  std::string character;
  /// One of the figure's standing frames and its direction. It shows how the figure's frames were cropped.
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
  /// For each frame, whether its edited version already exists.
  std::vector<bool> is_there;
  /// Reads an edited frame by its name.
  std::function<Image(const std::string& name)> read;
};

/// A digest of what the order asks for, for `Payment::subject`.
std::string item_subject(const ItemOrder& order);
/// The steps that make the missing frames, in as few requests as the frame size allows. Frames that a `pending` entry
/// covers stay with that entry's request.
Task item_steps(ItemOrder order, std::span<const Payment> pending, const characters::Motion& motion);

}  // namespace spritebake::generate
