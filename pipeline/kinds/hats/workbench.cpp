// The `hat` commands: sheets for hat makers, drawn from single images with no project.
#include <algorithm>
#include <cstdlib>

#include "kinds/hats/hat_sheet.hpp"
#include "recipe/render.hpp"

namespace spritebake::hats {
namespace {

constexpr Rgba black_pixel{0, 0, 0, 255};

struct ImageFile {
  std::string path;
  Image pixels;
};

/// Gives the renderer the cells of one image.
class Workbench final : public PixelSource {
 public:
  HatSheet cut(const Image& image, const Format& format) {
    HatSheet sheet{format};
    for (int cell = 0; cell < format.cells(); ++cell) {
      const auto index = static_cast<uint32_t>(cells_.size());
      cells_.push_back(share(trim(image, format.area_of(cell))));
      sheet.cells.push_back(source_cell({.cell = index, .facts = facts_of(*cells_.back()), .trimmed = true}));
    }
    return sheet;
  }
  Image draw(const HatSheet& sheet) { return expand(trim(*render(*whole(sheet), *this))); }

  SharedPatch cell(const Digest& /*key*/, const node::Cell& cell) override { return cells_[cell.cell]; }
  SharedPatch job_image(const node::JobImage& /*image*/) override {
    std::abort();  // no recipe of a hat reads a job
  }
  SharedPatch kept(const Digest& /*key*/) override { return nullptr; }
  void keep(const Digest& /*key*/, SharedPatch /*pixels*/) override {}

 private:
  std::vector<SharedPatch> cells_;
};

void warn_of_cut_rows(const ImageFile& hat, Diagnostics& warnings) {
  const Rect box = trim(hat.pixels, rect_of(hat.pixels.size())).box();
  if (box.empty()) return;
  const auto warn = [&](std::string_view row, std::string_view frames) {
    warnings.warn({hat.path}, fmt::format("the bounce cuts off the {} row on {}", row, frames),
                  "keep that row clear, or use the hat as a static one, which the game moves whole");
  };
  if (box.y == 0) warn("top", "frame 16");
  if (box.bottom() == cell_side) warn("bottom", "frames 2, 7 and 12");
}

Rgba field_color(const Format& format, int cell) {
  if (!format.is_used(cell)) return black_pixel;
  const int dy = bounce(format.frame_of(cell));
  if (dy != 0) return dy > 0 ? Rgba{96, 208, 96, 255} : Rgba{232, 88, 88, 255};
  const Rect area = format.area_of(cell);
  return (area.x + area.y) / cell_side % 2 == 0 ? Rgba{224, 224, 224, 255} : Rgba{184, 184, 184, 255};
}

/// Turns a static hat into an animated one that follows the wearer's bounce.
Image animate_hat(const KindCommand::Call& call) {
  const ImageFile hat{call.values[0], call.read_image(call.values[0])};
  Diagnostics& warnings = call.warnings;
  const Format format = hat_format(hat.pixels.size(), hat.path);
  if (format.animated) {
    throw Error({hat.path}, "this hat is animated already",
                fmt::format("give a static hat, of {} or {}", to_string(static_format.size()),
                            to_string(static_team_format.size())));
  }
  Workbench bench;
  const HatSheet sheet = bench.cut(hat.pixels, format);
  const WatchedJob checks = pixel_checks(sheet, hat.path);
  for (const JobNote& note : checks.job->run({&hat.pixels, 1}).notes) warnings.add(checks.report(note));
  warn_of_cut_rows(hat, warnings);
  return bench.draw(bouncing(sheet));
}

/// "static-team" may also be typed with a space or an underscore.
Format format_named(const std::string& word) {
  std::string name = to_lower(word);
  std::ranges::replace(name, ' ', '-');
  std::ranges::replace(name, '_', '-');
  Words known;
  for (const Format& format : formats) {
    if (format.name == name) return format;
    known.push_back(format.name);
  }
  throw UsageError("there is no kind of hat " + in_quotes(word), suggest(name, known));
}

/// Draws a guide sheet, which an artist uses as the background for a hat.
Image draw_template(const KindCommand::Call& call) {
  const Format format = format_named(call.values[0]);
  Workbench bench;
  std::optional<HatSheet> poses;
  if (const std::string& file = call.values[1]; !file.empty()) {
    const Image wearer = call.read_image(file);
    poses = bench.cut(wearer, wearer_format(wearer.size(), file));
  }
  HatSheet guide{format};
  for (int cell = 0; cell < format.cells(); ++cell) {
    std::vector<Layer> layers;
    layers.push_back({solid(cell_size, field_color(format, cell))});
    if (poses && format.is_used(cell)) {
      const Recipe pose = lowered(poses->cell(format.frame_of(cell)), lift);
      layers.push_back({format.is_overlay(cell) ? ramped(pose, {black_pixel, white_pixel}) : pose, Blend::over});
    }
    guide.cells.push_back(stacked(cell_size, std::move(layers)));
  }
  return bench.draw(guide);
}

}  // namespace

std::vector<KindCommand> commands() {
  return {{.name = "hat animate",
           .summary = "Animate a static Hedgewars hat",
           .example = "hat animate fez.png -o Hats/fez.png",
           .parameters = {{"IN", "", "A static hat, of 32x32 or 64x32"}},
           .draw = animate_hat},
          {.name = "hat template",
           .summary = "Draw a guide sheet for a hat",
           .example = "hat template animated-team --on Idle.png -o guide.png",
           .parameters = {{"KIND", "", "static, static-team, animated or animated-team"},
                          {"--on", "FILE", "A wearer's sheet of 64x512, to draw in place"}},
           .draw = draw_template}};
}

}  // namespace spritebake::hats
