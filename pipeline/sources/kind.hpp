// What a rule kind is to the rest of the program: one row of the table in kinds/kinds.cpp.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/json_writer.hpp"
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
  /// The path of its file as the rule's patterns see it, if they may match it by that.
  std::string file_path;
  /// Set by the adjust stage: which variant it is, from 1, and a number that it shares with its original.
  uint32_t variant = 0;
  uint32_t family = 0;
  /// Empty, or one for each of the description's maps, of the sprite's size. Null stands for the map's fill.
  std::vector<Recipe> maps;
  /// For a loose image: whether it was made from one of the description's tilesets.
  bool is_tileset = false;

  Recipe map_or_fill(size_t index, Rgba fill) const {
    return index < maps.size() && maps[index] ? maps[index] : solid(recipe->size, fill);
  }
};

/// A companion map, such as the normals of lit sprites.
struct MapKind {
  std::string name;
  /// For sprites that lack it.
  Rgba fill = clear_pixel;
};

/// A sheet that is written as one image, with its grid kept.
struct TilesetArt {
  std::string name;
  int columns = 0;
  /// Row by row. They are all of one size, and come from one file.
  std::vector<NamedRecipe> cells;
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
  Repeats repeats;
  /// Written whole as RGBA PNG files. The name is the path in the atlas's folder, with its ending.
  std::vector<NamedRecipe> loose_images;
  std::vector<MapKind> maps;
  /// The adjust stage adds their files to the loose images.
  std::vector<TilesetArt> tilesets;
  /// Run side by side before anything is rendered.
  std::vector<WatchedJob> jobs;
  /// JSON text for the manifest, under the kind's name; empty for none. It starts on a line of depth 1.
  std::string section;
  /// If it is not empty, sprites that come out blank get a note with this remedy.
  std::string remedy_for_blanks;
  /// Set by the adjust stage: each variant's name, and its place in the rule.
  std::vector<std::pair<std::string, Position>> variants;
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

/// A folder of art that `init` was pointed at.
struct ArtSurvey {
  /// As a rule would name the folder.
  std::string source;
  /// From the folder, sorted: every file, and the images that can be read.
  std::vector<std::string> files;
  std::vector<std::string> images;
  /// The first bytes of one of them.
  std::function<std::string(const std::string& file, size_t most_bytes)> read;
};

struct StarterFile {
  std::string name;
  std::string bytes;
};

/// The art with which `init` starts a new rule.
struct Starter {
  /// A sprite or an animation that the rule gives.
  std::string sprite;
  /// Named from the art's folder.
  std::vector<StarterFile> files;
  /// A folder of the sample's art_src/ whose files are added. The kind's starter_art.txt says which are built in.
  std::string sample_folder;
};

/// A command of a kind's own. It needs no project, and draws one picture, which goes to the PNG file named by -o.
struct KindCommand {
  struct Parameter {
    /// "--flag" for an option that takes a value, or "NAME" for an argument, which is required.
    std::string name;
    /// What the help calls an option's value.
    std::string value;
    std::string help;
  };

  struct Call {
    /// One for each parameter. Empty if it was not given.
    std::span<const std::string> values;
    std::function<Image(const std::string& path)> read_image;
    Diagnostics& warnings;
  };

  std::string name;
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;
  /// Throws a UsageError for a wrong value, and an Error for a wrong file.
  Image (*draw)(const Call& call);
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

  // For `init`. Each may be null. `rule` is the new rule's open object.

  /// Adds the keys of a rule for the starter's art, which will lie in `source`.
  Starter (*start)(const std::string& source, JsonWriter& rule) = nullptr;
  /// Whether the files' names or sizes are clearly those of this kind.
  bool (*holds_art)(const ArtSurvey& art) = nullptr;
  /// Adds the keys that a rule for the folder needs besides "source".
  void (*propose_keys)(const ArtSurvey& art, JsonWriter& rule) = nullptr;

  std::vector<KindCommand> commands;
};

using Kinds = std::span<const Kind* const>;

/// Throws an Error at `where` if an atlas of `count` sprites is past the limit. Call it before building a large matrix.
void check_sprite_count(size_t count, const Position& where);
/// Likewise for the frames of all its animations together. `count` may be of those found so far.
void check_frame_count(size_t count, const Position& where);

}  // namespace spritebake
