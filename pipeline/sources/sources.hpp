// All that a kind can see of the disk. Whatever it asks here becomes a dependency of the atlas.
//
// Every call is safe from any thread, and throws an Error that names the file or the rule's line.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/file_stat.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/program.hpp"
#include "codecs/decoders.hpp"
#include "recipe/recipe.hpp"

namespace spritebake {

class Progress;

/// A source file or folder, under its two names.
struct SourcePath {
  /// The path as the rule gave it, either absolute or relative to the project folder. Messages use this name.
  std::string path;
  /// The path starting from the rule key that named it, such as "source/orcs/grunt-1.png".
  /// provenance.json uses this name.
  std::string label;

  SourcePath operator/(std::string_view name) const { return {join_path(path, name), join_path(label, name)}; }
};

/// How to cut an image into a grid. Either `cell` or `count` is 0x0, and is then computed from the image's size.
struct SheetGrid {
  Size cell;
  /// Columns and rows.
  Size count;
  Size margin;
  Size spacing;

  /// Where cell number `index` lies in the image, once the number of columns and the cells' size are known.
  Rect area_of(int index, int columns, Size size) const {
    return rect_of(
        size, {margin.w + index % columns * (size.w + spacing.w), margin.h + index / columns * (size.h + spacing.h)});
  }
};

/// An image cut into a grid. Each cell is keyed by its own pixels.
struct Sheet {
  Size size;
  /// These count whole cells only. The count is 0 along an axis where the grid does not fit the image.
  int columns = 0;
  int rows = 0;
  std::vector<Recipe> cells;
  /// Whether something is drawn in a strip at the right or the bottom that belongs to no cell.
  bool has_art_left_over = false;

  /// Null if the cell is off the sheet.
  Recipe cell(int column, int row) const {
    if (column < 0 || row < 0 || column >= columns || row >= rows) return nullptr;
    return cells[static_cast<size_t>(row) * static_cast<size_t>(columns) + static_cast<size_t>(column)];
  }
};

/// Whether a duplicate key in a JSON object is an error, or the last one wins because the file's format says so.
enum class DuplicateKeys : uint8_t { error, last_wins };

/// Takes each cell as it is cut, so that a file's cells need not all be in memory.
using CellSink = std::function<void(Patch cell)>;

/// What a reader finds in a file besides its cells.
struct FileDetails {
  /// Any further data that the reader needs later, in its own encoding.
  std::string details;
  /// Why a viewer would show other colours than the stored ones, or empty.
  std::string unusual_colors;
};

/// One way to turn a file into cells.
struct CellReader {
  /// A digest of the file format and of every setting that `decode` reads.
  Digest key;
  /// Whether the cells come trimmed.
  bool trims = false;
  std::function<FileDetails(std::string_view bytes, const CellSink& sink)> decode;
  /// Whether decoding takes so long that the cache should keep the cells' pixels.
  bool is_slow = false;
  /// False if `decode` already holds all of its input, which `key` must then cover. `decode` is then given no bytes.
  bool reads_file = true;
};

struct LoadedImage : FileDetails {
  std::vector<Recipe> cells;
};

/// How an image was cut into a grid.
struct GridFacts {
  Size size;
  /// Columns and rows.
  Size count;
  uint32_t has_art_left_over = 0;
};

/// Cuts an image into a grid, and passes each cell to `sink`. A kind's own reader also uses this to cut its grids.
GridFacts cut_into_cells(Image image, const SheetGrid& grid, HiddenColor hidden, const CellSink& sink);
Sheet sheet_of(const GridFacts& grid, std::vector<Recipe> cells);

/// Warns that these files were skipped, once for each file type.
/// Each must be of an image type that spritebake recognises but does not read.
void warn_of_unread_art(std::span<const std::string> paths, Diagnostics& diagnostics);

/// The back end of `Sources`. The bake supplies it, so that kinds see neither the disk nor the cache.
class SourceReader {
 public:
  virtual ~SourceReader() = default;

  /// Called for each path that a rule names, before the path is used.
  /// Throws an Error if the path is in an output folder that this atlas cannot read, such as its own.
  virtual void enter(const SourcePath& path) = 0;
  virtual FileStat probe(const SourcePath& path) = 0;
  virtual std::vector<FolderEntry> list(const SourcePath& folder) = 0;
  /// Reads a file of at most `limit` bytes, and passes them to `parse`.
  /// `parse` returns the digest that provenance.json records for the file.
  virtual void read(const SourcePath& file, uint64_t limit, const std::function<Digest(std::string)>& parse) = 0;
  virtual LoadedImage load(const SourcePath& path, CellReader reader) = 0;
  virtual SharedPatch pixels(const Digest& key, const node::Cell& cell) = 0;
  virtual Program program(const std::string& name) = 0;
  virtual std::string path_on_disk(const SourcePath& file) = 0;
};

class Sources {
 public:
  Sources(SourceReader& reader, Diagnostics& diagnostics, Progress& progress)
      : reader_(reader), diagnostics_(diagnostics), progress_(progress) {}

  Diagnostics& diagnostics() { return diagnostics_; }

  /// The folder or file that a rule's value names, labelled by the value's key unless `label` is given.
  SourcePath folder(const Json& value, std::string_view label = {});
  SourcePath file(const Json& value, std::string_view label = {});

  /// Returns the kind of file at the path, following links.
  FileKind kind_of(const SourcePath& path);
  /// Lists a folder, sorted by name and with links followed.
  /// It leaves out names that start with a dot, and the output and cache folders.
  std::vector<FolderEntry> list(const SourcePath& folder);
  /// Lists everything under `folder` recursively, except folders. The paths are relative to `folder`, and are sorted.
  std::vector<std::string> walk(const SourcePath& folder);

  /// Parses a JSON file. Each file is parsed once, and the value lives as long as this object.
  /// Unless `most_values` is 0, it replaces the usual limit on the number of values.
  const Json& json(const SourcePath& file, DuplicateKeys duplicates = DuplicateKeys::error, size_t most_values = 0);

  /// A text file of at most `limit` bytes, with no byte-order mark and with LF at its lines' ends.
  std::string text(const SourcePath& file, uint64_t limit);

  /// Returns the raw bytes of a text file whose format has its own rules for encodings.
  /// The digest in provenance.json ignores carriage returns.
  std::string text_of_any_encoding(const SourcePath& file, uint64_t limit);
  std::string bytes(const SourcePath& file, uint64_t limit);

  /// A program on the PATH. Its version becomes an input of the atlas.
  Program program(const std::string& name) { return reader_.program(name); }
  /// Returns a file's path on disk, to pass to such a program.
  /// The program must read only files that were also read through this object.
  std::string path_on_disk(const SourcePath& file) { return reader_.path_on_disk(file); }

  /// Returns the recipe of a whole image file.
  Recipe image(const SourcePath& file, HiddenColor hidden = HiddenColor::cleared);
  /// Loads many image files on all threads. A file that cannot be read is reported, and its recipe is null.
  std::vector<Recipe> images(std::span<const SourcePath> files);
  /// Cuts an image file into cells. The file is decoded only if it changed or a cell must be drawn.
  /// Keep the result, since the Sheet itself is not cached.
  Sheet sheet(const SourcePath& file, const SheetGrid& grid, HiddenColor hidden = HiddenColor::cleared);
  /// Cuts a file into cells with a kind's own reader, and caches them like a sheet's cells.
  /// Set `is_data` if the file's colours are not meant for display, so that its colour profile is not reported.
  LoadedImage load(const SourcePath& file, CellReader reader, bool is_data = false);
  /// The loaded files that an image viewer would show in other colours than the stored ones, grouped by the cause.
  const std::map<std::string, std::set<std::string>>& unusual_colors() const { return unusual_colors_; }
  /// Returns the pixels of a recipe from `image` or `sheet`. Use it only for small images that hold data, such as a
  /// palette, because it decodes the file on every bake that has any work to do.
  Image pixels(const Recipe& cell);

 private:
  /// The files, or the folders, that lie beside a missing path. They are used to suggest a correction.
  struct Neighbours {
    std::vector<std::string> paths;
    Suggester suggester;
  };

  SourcePath named(const Json& value, std::string_view label, FileKind wanted);
  /// Returns the entries of `parent` that are of the wanted kind.
  /// A folder is listed once, however many paths are missing from it.
  const Neighbours& neighbours_in(const SourcePath& parent, FileKind wanted);
  std::vector<std::string> files_under(const SourcePath& folder, const std::string& prefix,
                                       std::vector<FileStat> ancestors);

  SourceReader& reader_;
  Diagnostics& diagnostics_;
  Progress& progress_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<JsonFile>> parsed_;
  std::map<std::pair<std::string, FileKind>, Neighbours> neighbours_;
  std::map<std::string, std::set<std::string>> unusual_colors_;
};

}  // namespace spritebake
