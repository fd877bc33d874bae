// What a rule kind is to the rest of the program: one row of the table in kinds/kinds.cpp.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "fonts/metrics.hpp"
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
  /// Empty, or one for each of the rule's maps, of the sprite's size. Null stands for the map's fill.
  std::vector<Recipe> maps;
  /// If it may be a numbered frame, how many characters at the end of its name are a file's ending.
  std::optional<uint8_t> ending_of_frame;
  /// For vector art, the same picture in a form that is drawn anew at any other scale. Else null.
  Recipe drawing;
  /// For a glyph, its recipe at each of the rule's scales. Else empty.
  std::vector<Recipe> at_scales;
  /// The sprite whose mirror image it is, or empty. It takes the boxes and points that the rule gives that one.
  std::string mirror_of;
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

/// What the rule's other keys make of the things that a kind described.
struct SectionView {
  /// The name that a sprite or an animation has in the manifest, or nothing if it is excluded.
  std::function<std::optional<std::string>(const std::string& name)> sprite;
  std::function<std::optional<std::string>(const std::string& name)> animation;
  /// Whether a loose image is written. Those lie beside the first scale only, and are never scaled.
  std::function<bool(const std::string& name)> has_file;
  double scale = 1;
  /// Whether the scale's manifest lies beside the loose images.
  bool is_in_top_folder = true;
};

/// A kind's own part of the manifest, under the kind's name. Its JSON text starts on a line of depth 1.
struct Section {
  using Writer = std::function<std::string(const SectionView&)>;

  /// Empty for none.
  Writer write;
};

/// What one unit gives.
struct Description {
  /// In any order.
  std::vector<NamedRecipe> sprites;
  Animations animations;
  /// More animations, whose frames are indices into `sprites` and `durations`. A small file can ask for millions of
  /// frames, and this form stays small until the atlas is known to be within its limit.
  std::map<std::string, std::vector<uint32_t>> indexed_animations;
  std::vector<int> durations;
  Repeats repeats;
  /// Written whole as RGBA PNG files. The name is the path in the atlas's folder, with its ending.
  std::vector<NamedRecipe> loose_images;
  std::vector<TilesetArt> tilesets;
  /// Which of the patterns of `exclude` left out a file, as `Patterns::matches` gives it. The others are tried on
  /// sprites.
  std::string excluded;
  /// Whatever the kind's `join` must know of this unit.
  std::string memo;
  /// If the unit is a font. Its sprites are then its glyphs, named by `glyph_name`.
  std::optional<Font> font;

  // These are for a kind whose unit is the whole rule.

  /// Run side by side before anything is rendered.
  std::vector<WatchedJob> jobs;
  Section section;
  /// If it is not empty, sprites that come out blank get a note with this remedy.
  std::string remedy_for_blanks;
};

/// A sprite that may be a numbered frame.
struct NumberedSprite {
  std::string_view name;
  std::string_view origin;
  size_t ending_length = 0;
};

/// A rule of a kind that can describe parts of it by themselves. Such a part is a unit. A bake describes only the units
/// whose inputs changed, so each must depend on nothing but the rule, its address and what it asks of its `Sources`.
class UnitReader {
 public:
  struct Survey {
    /// Each is all that `describe` must know of a unit, in an encoding of the kind's own.
    std::vector<std::string> addresses;
    /// As in a Description.
    std::string excluded;
  };

  virtual ~UnitReader() = default;

  /// Finds the units.
  virtual Survey survey(Sources& sources) = 0;
  /// Runs on any thread, and starts no parallel loop.
  virtual Description describe(std::string_view address, Sources& sources) const = 0;
  /// Adds what only all units together can tell. `memos` has those that are not empty.
  virtual void join(std::span<const NumberedSprite> sprites, std::span<const std::string_view> memos,
                    Animations& animations, Diagnostics& diagnostics) const = 0;

  /// The companion maps that its sprites may have.
  std::vector<MapKind> maps;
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
  /// It throws an Error only where it cannot go on. The whole rule is then one unit.
  Description (*describe)(const Rule& rule, Sources& sources) = nullptr;
  /// In place of `describe`, for a kind that has smaller units. The rule outlives the result.
  std::unique_ptr<UnitReader> (*open)(const Rule& rule, Diagnostics& diagnostics) = nullptr;
  /// For a request with a subject or for steps; null if the kind has neither.
  Drawing (*draw)(const Rule& rule, Sources& sources, const DrawRequest& request) = nullptr;
  /// The words that it alone takes in a rule's `export`.
  Words exports;

  /// Whether a game draws more of its sprites by itself, with a composer.
  bool is_composed_at_run_time = false;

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
void check_sprite_count(uint64_t count, const Position& where);
/// Likewise for the frames of all its animations together. `count` may be of those found so far.
void check_frame_count(uint64_t count, const Position& where);

}  // namespace spritebake
