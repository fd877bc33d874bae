// The four things that can be bought: what each asks of the service, and how its result becomes art.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json_text.hpp"
#include "generate/art.hpp"
#include "generate/service.hpp"
#include "kinds/characters/sheet.hpp"

namespace spritebake::generate {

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
  JsonMembers request;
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
               const characters::SheetLayout& layout, const std::vector<Image>& frames);

}  // namespace spritebake::generate
