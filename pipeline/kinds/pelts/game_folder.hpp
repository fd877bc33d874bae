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
  /// `colors` is a member of the file, and an object.
  explicit Palette(const Json& colors);

  std::string_view name() const { return json_->key(); }
  const Json& json() const { return *json_; }
  bool has(std::string_view name) const { return values_.contains(name); }
  /// In file order.
  Words color_names() const;
  /// A remedy for the name of a colour that it lacks.
  std::string suggest_color(std::string_view name) const;
  /// Empty if the palette lacks it. Throws an Error in the palette if its value is no colour.
  std::optional<Rgba> color(std::string_view name) const;

 private:
  const Json* json_;
  std::unordered_map<std::string_view, const Json*> values_;
  /// Only the values that are colours: a bad one is no error until it is drawn.
  std::unordered_map<std::string_view, Rgba> colors_;
  Suggester suggester_;
};

class Palettes {
 public:
  /// Members that are not objects are no palettes, and are skipped.
  explicit Palettes(const Json& file);

  /// Sorted.
  Words names() const { return keys_of(palettes_); }
  /// Null if there is none.
  const Palette* find(std::string_view name) const;
  /// Throws an Error at `place` if there is none.
  const Palette& require(std::string_view name, const Json& place) const;

 private:
  std::map<std::string_view, Palette> palettes_;
  Suggester suggester_;
};

/// That the palettes named in `lacking`, at least one, have no such colour, and what to do about it.
Diagnostic missing_color(Position place, std::string_view color, const std::set<std::string_view>& lacking,
                         const Palettes& palettes);

/// Gathers the palettes that lack a colour, so that a mistyped name is one error and not one for each palette.
class MissingColors {
 public:
  /// Safe from any thread. The arguments must outlive this object.
  void add(const Json& place, std::string_view color, const Palette& palette);
  void report(const Palettes& palettes, Diagnostics& diagnostics) const;

 private:
  std::mutex mutex_;
  std::map<std::pair<const Json*, std::string_view>, std::set<std::string_view>> lacking_;
};

// The optional files of combos: names that stand for several patches drawn one over another.

/// In the order in which the game searches them.
constexpr std::array<std::string_view, 4> white_sheets = {"patches_white_mostly", "patches_white_high",
                                                          "patches_white_mid", "patches_white_little"};

/// One such file.
struct ComboFile {
  /// The sheets on which its names apply, in the order in which they are searched for a part.
  Words sheets;
  struct Combo {
    /// A list, under the combo's name.
    const Json* parts = nullptr;
    /// Whether each part starts with its sheet, as "littleBLAZE" does in the game's own file.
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

/// It points into the files that `Sources` keeps, and can be read from any thread.
struct GameFolder {
  Sheets sheets;
  Combos combos;
  Palettes palettes;
  PeltDefinitions recipes;
};

/// Reads the folder that the rule's value `source` names, and reports every file that is unreadable.
/// The result is empty if nothing can be drawn without one of them.
std::optional<GameFolder> read_game_folder(const Json& source, Blending blending, Sources& sources);

}  // namespace spritebake::pelts
