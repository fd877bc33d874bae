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
  /// From the project folder, or absolute, as the rule gave it. Messages use this one.
  std::string path;
  /// From the rule key that named it, as "source/orcs/grunt-1.png". provenance.json uses this one.
  std::string label;

  SourcePath operator/(std::string_view name) const { return {join_path(path, name), join_path(label, name)}; }
};

/// Either `cell` or `count` is 0x0, and follows from the image's size.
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
  /// Whole cells only. Along a side that the grid does not fit, there are none.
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

/// Whether two equal keys in an object are a mistake, or settled by the file format's owner.
enum class DuplicateKeys : uint8_t { error, last_wins };

/// Takes each cell as it is cut, so that a file's cells need not all be in memory.
using CellSink = std::function<void(Patch cell)>;

/// What a reader finds in a file besides its cells.
struct FileDetails {
  /// In an encoding of the reader's own.
  std::string details;
  /// Why a viewer would show other colours than the stored ones, or empty.
  std::string unusual_colors;
};

/// One way to turn a file into cells.
struct CellReader {
  /// Of the format and every setting that `decode` reads.
  Digest key;
  /// Whether the cells come trimmed.
  bool trims = false;
  std::function<FileDetails(std::string_view bytes, const CellSink& sink)> decode;
  /// Whether decoding takes so long that the cache should keep the cells' pixels.
  bool is_slow = false;
  /// False if `decode` holds all that it needs, and `key` covers that. It is then given no bytes.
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

/// The one grid cutter, for a kind's own reader.
GridFacts cut_into_cells(Image image, const SheetGrid& grid, HiddenColor hidden, const CellSink& sink);
Sheet sheet_of(const GridFacts& grid, std::vector<Recipe> cells);

/// Warns once for each type among these files, which hold art in types that we know and do not read.
void warn_of_unread_art(std::span<const std::string> paths, Diagnostics& diagnostics);

/// What lies behind `Sources`. The bake supplies it, so that kinds see neither the disk nor the cache.
class SourceReader {
 public:
  virtual ~SourceReader() = default;

  /// For a path that a rule names, before it is used. Throws an Error if it is an output that cannot be read.
  virtual void enter(const SourcePath& path) = 0;
  virtual FileStat probe(const SourcePath& path) = 0;
  virtual std::vector<FolderEntry> list(const SourcePath& folder) = 0;
  /// `parse` takes the bytes of a file of at most `limit`, and returns the digest that provenance.json gives for it.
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

  /// Links are followed.
  FileKind kind_of(const SourcePath& path);
  /// Sorted by name, with links followed. Names that start with a dot, and the output and cache folders, are left out.
  std::vector<FolderEntry> list(const SourcePath& folder);
  /// The paths, from `folder`, of all but the folders under it, sorted.
  std::vector<std::string> walk(const SourcePath& folder);

  /// The value lives as long as this object. A file is parsed once. `most_values` replaces the usual limit unless it is
  /// 0.
  const Json& json(const SourcePath& file, DuplicateKeys duplicates = DuplicateKeys::error, size_t most_values = 0);

  /// A text file of at most `limit` bytes, with no byte-order mark and with LF at its lines' ends.
  std::string text(const SourcePath& file, uint64_t limit);

  /// The bytes of a file whose format has its own rules for encodings. Its line ends do not count in provenance.json.
  std::string text_of_any_encoding(const SourcePath& file, uint64_t limit);
  std::string bytes(const SourcePath& file, uint64_t limit);

  /// A program on the PATH. Its version becomes an input of the atlas.
  Program program(const std::string& name) { return reader_.program(name); }
  /// For such a program, which must read only files that were also read here.
  std::string path_on_disk(const SourcePath& file) { return reader_.path_on_disk(file); }

  /// A whole image file.
  Recipe image(const SourcePath& file, HiddenColor hidden = HiddenColor::cleared);
  /// Many at once, on all threads. A file that cannot be read is reported, and its recipe is null.
  std::vector<Recipe> images(std::span<const SourcePath> files);
  /// An image file as cells. It is decoded only if it changed or a cell must be drawn. Keep the result: it is not
  /// cached.
  Sheet sheet(const SourcePath& file, const SheetGrid& grid, HiddenColor hidden = HiddenColor::cleared);
  /// A file as the cells that a kind's own reader makes of it, cached as a sheet's are. The colours of a file that
  /// `is_data` are for no viewer, so its profile does not matter.
  LoadedImage load(const SourcePath& file, CellReader reader, bool is_data = false);
  /// The files that were loaded and that a viewer would show otherwise, by the cause.
  const std::map<std::string, std::set<std::string>>& unusual_colors() const { return unusual_colors_; }
  /// The pixels of what `image` or `sheet` gave. For small images that hold data, such as a palette: this decodes on
  /// every bake that has any work to do.
  Image pixels(const Recipe& cell);

 private:
  /// The files, or the folders, that lie beside one that is missing.
  struct Neighbours {
    std::vector<std::string> paths;
    Suggester suggester;
  };

  SourcePath named(const Json& value, std::string_view label, FileKind wanted);
  /// The folder is listed once, however many paths are missing from it.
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
