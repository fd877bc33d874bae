// The interface between a rule kind and the rest of the program. Each kind is a row of the table in kinds/kinds.cpp.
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
  /// The file that messages about this sprite should name.
  std::string origin;
  SharedSettings settings;
  /// The path of the sprite's file as the rule's patterns see it. It is empty if patterns may not match by path.
  std::string file_path;
  /// The sprite's companion maps: either none, or one of the sprite's size for each of the rule's maps.
  /// A null recipe stands for the map's fill colour.
  std::vector<Recipe> maps;
  /// Set if the sprite may be a numbered frame of an animation.
  /// It is the length of the file extension that ends the sprite's name, or 0 if the name has none.
  std::optional<uint8_t> ending_of_frame;
  /// For vector art, a recipe that draws the same picture afresh at any other scale. It is null for other sprites.
  Recipe drawing;
  /// For a glyph, its recipe at each of the rule's scales. It is empty for other sprites.
  std::vector<Recipe> at_scales;
  /// The name of the sprite that this one mirrors, or empty.
  /// This sprite inherits the boxes and points that the rule gives that one.
  std::string mirror_of;
};

/// A companion map, such as the normals of lit sprites.
struct MapKind {
  std::string name;
  /// The colour that is used for sprites that lack this map.
  Rgba fill = clear_pixel;
};

/// A sheet that is written as one image, with its grid kept.
struct TilesetArt {
  std::string name;
  int columns = 0;
  /// The cells, row by row. They all have the same size and come from one file.
  std::vector<NamedRecipe> cells;
};

struct WatchedJob {
  SharedJob job;
  /// Turns each of the job's notes into a diagnostic, whether the job ran or came from the cache. May be empty.
  std::function<Diagnostic(const JobNote&)> report;
};

/// Tells a kind's section writer how the rule's other keys changed the things that the kind described.
struct SectionView {
  /// The name that a sprite or an animation has in the manifest, or nothing if it is excluded.
  std::function<std::optional<std::string>(const std::string& name)> sprite;
  std::function<std::optional<std::string>(const std::string& name)> animation;
  /// Whether a loose image is written. Loose images lie only beside the first scale, and are never scaled.
  std::function<bool(const std::string& name)> has_file;
  double scale = 1;
  /// Whether the scale's manifest lies beside the loose images.
  bool is_in_top_folder = true;
};

/// A kind's own part of the manifest, under the kind's name. Its JSON text starts on a line of depth 1.
struct Section {
  using Writer = std::function<std::string(const SectionView&)>;

  /// Returns the section's JSON text. It is empty if the kind has no section.
  Writer write;
};

/// Everything that describing one unit produces.
struct Description {
  /// The unit's sprites, in any order.
  std::vector<NamedRecipe> sprites;
  Animations animations;
  /// More animations, whose frames are indices into `sprites` and `durations`. A small file can ask for millions of
  /// frames, and this form stays small until the atlas is known to be within its limit.
  std::map<std::string, std::vector<uint32_t>> indexed_animations;
  std::vector<int> durations;
  Repeats repeats;
  /// Images that are written whole as RGBA PNG files. Each name is a path in the atlas's folder, with its extension.
  std::vector<NamedRecipe> loose_images;
  std::vector<TilesetArt> tilesets;
  /// Which patterns of `exclude` left out a file, in the form that `Patterns::matches` returns.
  /// The other patterns are later tried on the sprites.
  std::string excluded;
  /// Whatever the kind's `join` must know of this unit.
  std::string memo;
  /// Set if the unit is a font. The unit's sprites are then the font's glyphs, named by `glyph_name`.
  std::optional<Font> font;

  // The remaining members are for a kind whose unit is the whole rule.

  /// Jobs that run in parallel before anything is rendered.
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

/// Reads a rule whose kind can describe parts of it independently. Such a part is a unit. A bake describes only the
/// units whose inputs changed, so a unit must depend only on the rule, its address and what it asks of its `Sources`.
class UnitReader {
 public:
  struct Survey {
    /// One address for each unit. It holds all that `describe` must know of the unit, in the kind's own encoding.
    std::vector<std::string> addresses;
    /// The same as `Description::excluded`.
    std::string excluded;
  };

  virtual ~UnitReader() = default;

  /// Finds the units.
  virtual Survey survey(Sources& sources) = 0;
  /// Describes one unit. It may run on any thread, and must not start a parallel loop.
  virtual Description describe(std::string_view address, Sources& sources) const = 0;
  /// Adds the animations and diagnostics that depend on all units together. `memos` has the units' non-empty memos.
  virtual void join(std::span<const NumberedSprite> sprites, std::span<const std::string_view> memos,
                    Animations& animations, Diagnostics& diagnostics) const = 0;

  /// The companion maps that the rule's sprites may have.
  std::vector<MapKind> maps;
};

/// What `render` is asked for: either something by name, or a subject that the rule need not hold.
struct DrawRequest {
  std::string name;
  /// A look or a cat, as the rule would give it.
  const Json* subject = nullptr;
  /// Whether to show the steps by which the picture is made.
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
  /// The folder's path, as a rule would write it.
  std::string source;
  /// Sorted paths, relative to the folder. `files` lists every file, and `images` the images that can be read.
  std::vector<std::string> files;
  std::vector<std::string> images;
  /// Reads up to `most_bytes` from the start of one of those files.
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
  /// The files to write. Their names are relative to the art folder.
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
    /// One value for each parameter. A value is empty if its parameter was not given.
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
  /// The rule keys that this kind reads, besides those that every rule has.
  Words keys;
  /// Describes the whole rule as one unit. It reports mistakes through `sources.diagnostics()` and describes what it
  /// still can, so that one run finds them all. It throws an Error only where it cannot go on.
  Description (*describe)(const Rule& rule, Sources& sources) = nullptr;
  /// A kind that has smaller units sets this in place of `describe`. The rule must outlive the returned reader.
  std::unique_ptr<UnitReader> (*open)(const Rule& rule, Diagnostics& diagnostics) = nullptr;
  /// Handles a `render` request that has a subject or asks for steps. It is null if the kind supports neither.
  Drawing (*draw)(const Rule& rule, Sources& sources, const DrawRequest& request) = nullptr;
  /// The formats that a rule's `export` accepts only for this kind.
  Words exports;

  /// Whether a game can compose further sprites of this kind at run time, with a composer.
  bool is_composed_at_run_time = false;

  // `init` uses the next three functions, and each may be null. `rule` is the new rule's open JSON object.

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
/// Does the same check for the total number of frames in an atlas's animations. `count` may be a running total.
void check_frame_count(uint64_t count, const Position& where);

}  // namespace spritebake
