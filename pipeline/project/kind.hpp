// What a rule kind is to the engine: a translation from its users' files into recipes.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "atlas/animation.hpp"
#include "atlas/sprite_settings.hpp"
#include "base/text.hpp"
#include "recipe/recipe.hpp"

namespace spritebake {

class Json;
struct Rule;
class Sources;

struct NamedRecipe {
  std::string name;
  Recipe recipe;
  /// The file that messages about it should name.
  std::string origin;
  SharedSettings settings;
};

struct WatchedJob {
  SharedJob job;
  /// Turns each of the job's notes into a diagnostic, whether the job ran or came from the cache. May be empty.
  std::function<Diagnostic(const JobNote&)> report;
};

struct Description {
  /// In any order.
  std::vector<NamedRecipe> sprites;
  Animations animations;
  /// Written whole as RGBA PNG files. The name is the path in the atlas's folder, with its ending.
  std::vector<NamedRecipe> loose_images;
  /// Run side by side before anything is rendered.
  std::vector<WatchedJob> jobs;
  /// JSON text for the manifest, under the kind's name; empty for none. It starts on a line of depth 1.
  std::string section;
};

/// What `render` is asked for: either something by name, or a subject that the rule need not hold.
struct DrawRequest {
  std::string name;
  /// A look or a cat, as the rule would give it.
  const Json* subject = nullptr;
  /// Show how it is made.
  bool steps = false;
};

struct Drawing {
  /// May be null if an error was reported.
  Recipe recipe;
  /// Lines to print with the picture.
  std::vector<std::string> captions;
};

struct Kind {
  std::string_view name;
  /// The rule keys that it reads, besides those that every rule has.
  Words keys;
  /// Reports mistakes through `sources.diagnostics()` and describes what it still can, so that one run finds them all.
  /// It throws an Error only where it cannot go on.
  Description (*describe)(const Rule& rule, Sources& sources);
  /// For a request with a subject or for steps; null if the kind has neither.
  Drawing (*draw)(const Rule& rule, Sources& sources, const DrawRequest& request) = nullptr;
  /// The words that it alone takes in a rule's `export`.
  Words exports;
};

using Kinds = std::span<const Kind* const>;

/// Throws an Error at `where` if an atlas of `count` sprites is past the limit. Call it before building a large matrix.
void check_sprite_count(size_t count, const Position& where);
/// Likewise for the frames of all its animations together. `count` may be of those found so far.
void check_frame_count(size_t count, const Position& where);

}  // namespace spritebake
