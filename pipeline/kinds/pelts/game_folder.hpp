// A ClanGen sprites/ folder: everything in it that pelts are made from.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/json.hpp"
#include "image/image.hpp"
#include "kinds/pelts/pelt_definition.hpp"
#include "kinds/pelts/sheets.hpp"
#include "sources/sources.hpp"

namespace spritebake::pelts {

// dicts/pelt_color_palettes.json: for each colour of cat, the colours that recipes can name.

class Palette {
 public:
  /// `colors` is one member of the palettes file, and must be a JSON object.
  explicit Palette(const Json& colors);

  std::string_view name() const { return json_->key(); }
  const Json& json() const { return *json_; }
  bool has(std::string_view name) const { return values_.contains(name); }
  /// Returns the names in file order.
  Words color_names() const;
  /// Returns the remedy, such as a spelling suggestion, for a colour name that the palette lacks.
  std::string suggest_color(std::string_view name) const;
  /// Returns nothing if the palette lacks the name. Throws an Error at the palette's entry if its value is not a
  /// colour.
  std::optional<Rgba> color(std::string_view name) const;

 private:
  const Json* json_;
  std::unordered_map<std::string_view, const Json*> values_;
  /// Holds only the values that parse as colours. A malformed value is not an error until it is drawn.
  std::unordered_map<std::string_view, Rgba> colors_;
  Suggester suggester_;
};

class Palettes {
 public:
  /// Members of the file that are not objects are skipped.
  explicit Palettes(const Json& file);

  /// Returns the names in sorted order.
  Words names() const { return keys_of(palettes_); }
  /// Returns null if no palette has this name.
  const Palette* find(std::string_view name) const;
  /// Throws an Error at `place` if no palette has this name.
  const Palette& require(std::string_view name, const Json& place) const;

 private:
  std::map<std::string_view, Palette> palettes_;
  Suggester suggester_;
};

/// Returns the error that the palettes in `lacking` have no such colour, with a remedy. `lacking` must not be empty.
Diagnostic missing_color(Position place, std::string_view color, const std::set<std::string_view>& lacking,
                         const Palettes& palettes);

/// Gathers the palettes that lack a colour, so that a mistyped name is one error and not one for each palette.
class MissingColors {
 public:
  /// Any thread may call `add`. The arguments must outlive this object.
  void add(const Json& place, std::string_view color, const Palette& palette);
  void report(const Palettes& palettes, Diagnostics& diagnostics) const;

 private:
  std::mutex mutex_;
  std::map<std::pair<const Json*, std::string_view>, std::set<std::string_view>> lacking_;
};

// The optional files of combos: names that stand for several patches drawn one over another.

/// The sheets of white patches, in the order in which the game searches them.
constexpr std::array<std::string_view, 4> white_sheets = {"patches_white_mostly", "patches_white_high",
                                                          "patches_white_mid", "patches_white_little"};

/// One file of combos.
struct ComboFile {
  /// The sheets to which the file's combos apply, in the order in which they are searched for a part.
  Words sheets;
  struct Combo {
    /// The JSON list of the combo's parts. Its key is the combo's name.
    const Json* parts = nullptr;
    /// Whether each part's name starts with its sheet, as "littleBLAZE" does in the game's own file.
    bool names_sheets = false;
  };
  std::map<std::string_view, Combo> combos;
  /// False if the file has been reported as unreadable.
  bool is_read = false;
};

class Combos {
 public:
  /// Reports the files that it cannot read.
  Combos(const SourcePath& dicts, Sources& sources);

  /// Null if the sheet has no combos.
  const ComboFile* file_for(std::string_view sheet) const;

 private:
  void read(const SourcePath& path, Words sheets, Sources& sources);

  std::vector<ComboFile> files_;
};

/// The parsed folder. It points into the JSON files that `Sources` keeps, and any thread may read it.
struct GameFolder {
  Sheets sheets;
  Combos combos;
  Palettes palettes;
  PeltDefinitions recipes;
};

/// Reads the folder that the rule's value `source` names, and reports every file that is unreadable. Returns nothing if
/// the sheet layout, the palettes or the table of pelts cannot be read.
std::optional<GameFolder> read_game_folder(const Json& source, Blending blending, Sources& sources);

}  // namespace spritebake::pelts
