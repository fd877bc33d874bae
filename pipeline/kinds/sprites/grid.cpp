#include "kinds/sprites/grid.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "engine/image_library.hpp"
#include "image/png_reader.hpp"

namespace spritebake {
namespace {

/// The grid along one side of the image.
struct GridAxis {
  int cell;
  int count;
  int margin;
  int spacing;

  int start(int index) const { return margin + index * (cell + spacing); }
  /// Where pixels begin that are neither in a cell nor in the gap after the last.
  int end() const { return start(count) - spacing + std::max(margin, spacing); }
};

/// With a cell size the far margin may be missing, as tile editors allow.
GridAxis fit_axis(GridAxis axis, int length, std::string_view noun) {
  const char* remedy = R"(correct the grid in the rule's "sheets", its "margin" and "spacing" included)";
  if (axis.cell > 0) {
    axis.count = (length - axis.margin + axis.spacing) / (axis.cell + axis.spacing);
    if (axis.count > 0) return axis;
    throw Error(
        {},
        fmt::format("this sheet has {} for its {}s, too few for one of {}",
                    count_of(static_cast<uint64_t>(std::max(length - axis.margin, 0)), "pixel"), noun, axis.cell),
        remedy);
  }
  const int room = std::max(length - 2 * axis.margin - (axis.count - 1) * axis.spacing, 0);
  axis.cell = room / axis.count;
  if (axis.cell > 0 && room % axis.count == 0) return axis;
  throw Error(
      {},
      fmt::format("this sheet's {} cannot be cut into {} of one size", count_of(static_cast<uint64_t>(room), "pixel"),
                  count_of(static_cast<uint64_t>(axis.count), noun)),
      remedy);
}

bool has_art_from(const Image& image, Point corner) {
  if (corner.x >= image.width() || corner.y >= image.height()) return false;
  return facts_of(trim(image, {corner.x, corner.y, image.width() - corner.x, image.height() - corner.y})).box.w > 0;
}

/// The details are the image's size, the columns and rows, and whether art is left over.
DecodedImage decode_grid(std::string_view bytes, const SheetGrid& grid) {
  const Image image = decode_png(bytes);
  const GridAxis across = fit_axis({grid.cell.w, grid.count.w, grid.margin.w, grid.spacing.w}, image.width(), "column");
  const GridAxis down = fit_axis({grid.cell.h, grid.count.h, grid.margin.h, grid.spacing.h}, image.height(), "row");
  const Size count{across.count, down.count};
  if (count.area() > limits::sprites) {
    throw Error({},
                fmt::format("the grid gives {}, past the limit of {}", count_of(count.area(), "cell"),
                            count_of(limits::sprites, "cell")),
                "use larger cells");
  }
  const bool left_over = has_art_from(image, {across.end(), 0}) || has_art_from(image, {0, down.end()});
  DecodedImage decoded;
  decoded.details = ByteWriter().put(image.size(), count, static_cast<uint8_t>(left_over)).take();
  for (int row = 0; row < down.count; ++row) {
    for (int column = 0; column < across.count; ++column) {
      decoded.cells.push_back(trim(image, {across.start(column), down.start(row), across.cell, down.cell}));
    }
  }
  return decoded;
}

}  // namespace

Sheet cut_by_grid(const SourcePath& file, const SheetGrid& grid, Sources& sources) {
  const auto decode = [grid](std::string_view bytes) { return decode_grid(bytes, grid); };
  LoadedImage image = sources.load(file, {hash_of("png grid", grid), true, decode});
  ByteReader details(image.details);
  const auto size = details.get<Size>();
  const auto count = details.get<Size>();
  if (details.get<uint8_t>() != 0) {
    sources.diagnostics().warn({file.path},
                               fmt::format("cells of {} leave out art at the right or the bottom of this {} sheet",
                                           to_string(grid.cell), to_string(size)),
                               R"(correct "cell", "margin" or "spacing" in the rule's "sheets")");
  }
  return {size, count.w, count.h, std::move(image.cells)};
}

}  // namespace spritebake
