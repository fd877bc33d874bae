#include "sources/sources.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"
#include "base/progress.hpp"
#include "codecs/color_profile.hpp"

namespace spritebake {
namespace {

/// A grid along one side of an image.
struct GridAxis {
  int cell;
  int count;
  int margin;
  int spacing;

  int start(int index) const { return margin + index * (cell + spacing); }
  /// The position of the first pixel that lies past the last cell and the gap after it.
  int end() const { return start(count) - spacing + std::max(margin, spacing); }
};

/// Computes the cell count from the cell size, or the cell size from the count.
/// When the cell size is given, the image may lack the far margin, as tile editors allow.
GridAxis fit_axis(GridAxis axis, int length) {
  if (axis.cell > 0) {
    axis.count = std::max(length - axis.margin + axis.spacing, 0) / (axis.cell + axis.spacing);
  } else {
    const int room = std::max(length - 2 * axis.margin - (axis.count - 1) * axis.spacing, 0);
    axis.cell = room / axis.count;
    if (axis.cell == 0 || room % axis.count != 0) axis.count = 0;
  }
  return axis;
}

}  // namespace

GridFacts cut_into_cells(Image image, const SheetGrid& grid, HiddenColor hidden, const CellSink& sink) {
  const Size size = image.size();
  const GridAxis across = fit_axis({grid.cell.w, grid.count.w, grid.margin.w, grid.spacing.w}, size.w);
  const GridAxis down = fit_axis({grid.cell.h, grid.count.h, grid.margin.h, grid.spacing.h}, size.h);
  const Size count{across.count, down.count};
  if (count.area() > limits::sprites) {
    throw Error({},
                fmt::format("the grid gives {}, past the limit of {}", count_of(count.area(), "cell"),
                            count_of(limits::sprites, "cell")),
                "use larger cells");
  }
  const auto has_art_from = [&](Point corner) {
    return !visible_box(image, intersect(rect_of(size, corner), rect_of(size))).empty();
  };
  const bool left_over = has_art_from({across.end(), 0}) || has_art_from({0, down.end()});
  const GridFacts facts{size, count, left_over ? 1U : 0U};
  if (count.area() == 1 && Size{across.cell, down.cell} == size) {
    // The only cell is the whole image, so it takes over the image's buffer without a copy.
    sink(cell_of(std::move(image), hidden));
    return facts;
  }
  for (int row = 0; row < down.count; ++row) {
    for (int column = 0; column < across.count; ++column) {
      const Rect area{across.start(column), down.start(row), across.cell, down.cell};
      sink(hidden == HiddenColor::cleared ? trim(image, area) : cell_of(crop(image, area), hidden));
    }
  }
  return facts;
}

Sheet sheet_of(const GridFacts& grid, std::vector<Recipe> cells) {
  return {grid.size, grid.count.w, grid.count.h, std::move(cells), grid.has_art_left_over != 0};
}

void warn_of_unread_art(std::span<const std::string> paths, Diagnostics& diagnostics) {
  std::map<std::string_view, std::vector<const std::string*>> by_type;
  for (const std::string& path : paths) by_type[decoder_for_name(path)->name].push_back(&path);
  for (const auto& [type, skipped] : by_type) {
    const std::string others = skipped.size() > 1 ? fmt::format(", like {} more", skipped.size() - 1) : "";
    diagnostics.warn({*skipped.front()}, fmt::format("skipped{}, since {} files are not read", others, type),
                     fmt::format(R"(export it as PNG under the same name, or add "exclude": "*{}" to the rule)",
                                 skipped.front()->substr(without_extension(*skipped.front()).size())));
  }
}

SourcePath Sources::named(const Json& value, std::string_view label, FileKind wanted) {
  const char* noun = wanted == FileKind::folder ? "folder" : "file";
  if (value.string().empty() || value.string().find('\0') != std::string::npos) {
    value.fail(fmt::format("this must be the path of a {}", noun));
  }
  SourcePath path{tidy_path(value.string()), label.empty() ? value.key() : std::string(label)};
  const FileKind kind = kind_of(path);
  try {
    reader_.enter(path);
  } catch (const Error& error) {
    throw error.at(value.position());
  }
  if (kind == wanted) return path;
  if (kind != FileKind::absent) value.fail(fmt::format("{} is not a {}", in_quotes(path.path), noun));

  const Neighbours& neighbours = neighbours_in({parent_of(path.path), path.label}, wanted);
  const auto paths = [&] { return Words(neighbours.paths.begin(), neighbours.paths.end()); };
  value.fail(fmt::format("there is no {} {}", noun, in_quotes(path.path)),
             neighbours.paths.empty() ? "paths in a rule start from the project's folder, the one that holds rules/"
                                      : neighbours.suggester.among(path.path, paths));
}

const Sources::Neighbours& Sources::neighbours_in(const SourcePath& parent, FileKind wanted) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(parent.path, wanted);
  if (const auto found = neighbours_.find(key); found != neighbours_.end()) return found->second;
  Neighbours neighbours;
  if (kind_of(parent) == FileKind::folder) {
    for (const FolderEntry& entry : list(parent)) {
      if (entry.kind == wanted) neighbours.paths.push_back(join_path(parent.path, entry.name));
    }
  }
  return neighbours_.emplace(key, std::move(neighbours)).first->second;
}

SourcePath Sources::folder(const Json& value, std::string_view label) { return named(value, label, FileKind::folder); }

SourcePath Sources::file(const Json& value, std::string_view label) { return named(value, label, FileKind::file); }

FileKind Sources::kind_of(const SourcePath& path) { return reader_.probe(path).kind; }

std::vector<FolderEntry> Sources::list(const SourcePath& folder) { return reader_.list(folder); }

std::vector<std::string> Sources::files_under(const SourcePath& folder, const std::string& prefix,
                                              std::vector<FileStat> ancestors) {
  const FileStat stat = reader_.probe(folder);
  if (std::any_of(ancestors.begin(), ancestors.end(),
                  [&](const FileStat& above) { return above.is_same_file(stat); })) {
    throw Error({folder.path}, "this link leads to a folder that holds it, which makes a loop", "remove the link");
  }
  ancestors.push_back(stat);
  std::vector<std::string> found;
  std::vector<std::string> subfolders;
  for (const FolderEntry& entry : list(folder)) {
    if (entry.kind == FileKind::folder) {
      subfolders.push_back(entry.name);
      continue;
    }
    // Warn of a broken link here.
    // It may have led to a whole folder of art, and no kind would notice that it is missing.
    if (entry.kind == FileKind::absent) {
      diagnostics_.warn({(folder / entry.name).path}, "this link leads to nothing", "restore its target, or remove it");
    }
    found.push_back(prefix + entry.name);
  }
  std::vector<std::vector<std::string>> deeper(subfolders.size());
  parallel_for(subfolders.size(), [&](size_t i) {
    diagnostics_.attempt(
        [&] { deeper[i] = files_under(folder / subfolders[i], prefix + subfolders[i] + "/", ancestors); });
  });
  const auto own = std::ssize(found);
  for (std::vector<std::string>& some : deeper) std::ranges::move(some, std::back_inserter(found));
  // The subfolders' files are usually sorted already. The exception is a folder name that extends another with a
  // character below "/": "a" sorts before "a-b", but "a/x" sorts after "a-b/x".
  if (!std::is_sorted(found.begin() + own, found.end())) std::sort(found.begin() + own, found.end());
  std::inplace_merge(found.begin(), found.begin() + own, found.end());
  return found;
}

std::vector<std::string> Sources::walk(const SourcePath& folder) { return files_under(folder, "", {}); }

const Json& Sources::json(const SourcePath& file, DuplicateKeys duplicates, size_t most_values) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<JsonFile>& parsed = parsed_[file.path];
  if (!parsed) {
    reader_.read(file, limits::json_bytes, [&](std::string text) {
      const size_t usual = file.path.ends_with(".lock") ? limits::pin_file_values : limits::json_values;
      check_value_count(file.path, text, most_values != 0 ? most_values : usual);
      parsed = std::make_unique<JsonFile>(file.path, std::move(text));
      return parsed->root().digest();
    });
  }
  if (duplicates == DuplicateKeys::error) {
    for (const Diagnostic& duplicate : parsed->duplicate_keys()) diagnostics_.add(duplicate);
  }
  return parsed->root();
}

std::string Sources::text(const SourcePath& file, uint64_t limit) {
  std::string text;
  reader_.read(file, limit, [&](const std::string& bytes) { return hash_bytes(text = plain_text(bytes, file.path)); });
  return text;
}

std::string Sources::text_of_any_encoding(const SourcePath& file, uint64_t limit) {
  std::string content;
  reader_.read(file, limit, [&](std::string bytes) {
    content = bytes;
    std::erase(bytes, '\r');
    return hash_bytes(bytes);
  });
  return content;
}

std::string Sources::bytes(const SourcePath& file, uint64_t limit) {
  std::string content;
  reader_.read(file, limit, [&](std::string bytes) { return hash_bytes(content = std::move(bytes)); });
  return content;
}

Recipe Sources::image(const SourcePath& file, HiddenColor hidden) {
  return sheet(file, {.count = {1, 1}}, hidden).cells.front();
}

LoadedImage Sources::load(const SourcePath& file, CellReader reader, bool is_data) {
  LoadedImage image = reader_.load(file, std::move(reader));
  if (!image.unusual_colors.empty() && !is_data) {
    const std::scoped_lock lock(mutex_);
    unusual_colors_[image.unusual_colors].insert(file.path);
  }
  return image;
}

std::vector<Recipe> Sources::images(std::span<const SourcePath> files) {
  std::vector<Recipe> recipes(files.size());
  progress_.begin_stage("reading", files.size());
  parallel_for(files.size(), [&](size_t i) {
    diagnostics_.attempt([&] { recipes[i] = image(files[i]); });
    progress_.advance();
  });
  return recipes;
}

Image Sources::pixels(const Recipe& cell) {
  return expand(*reader_.pixels(cell->key, std::get<node::Cell>(cell->operation)));
}

Sheet Sources::sheet(const SourcePath& file, const SheetGrid& grid, HiddenColor hidden) {
  const ImageDecoder* named = decoder_for_name(file.path);
  const auto decode = [grid, hidden, named](std::string_view bytes, const CellSink& sink) {
    const GridFacts facts = cut_into_cells(decode_image(bytes, named), grid, hidden, sink);
    return FileDetails{ByteWriter().put(facts).take(), spritebake::unusual_colors(bytes)};
  };
  const Digest key = hash_of("grid", grid, named != nullptr ? named->name : "", hidden);
  LoadedImage image = load(file, {key, hidden == HiddenColor::cleared, decode});
  return sheet_of(ByteReader(image.details).get<GridFacts>(), std::move(image.cells));
}

}  // namespace spritebake
