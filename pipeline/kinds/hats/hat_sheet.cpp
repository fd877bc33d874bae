#include "kinds/hats/hat_sheet.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake::hats {

Format hat_format(Size size, const std::string& file) {
  std::vector<std::string> known;
  for (const Format& format : formats) {
    if (format.size() == size) return format;
    known.push_back(fmt::format("{} ({})", to_string(format.size()), format.name));
  }
  throw Error({file}, fmt::format("this image is {}, and a hat is one of {}", to_string(size), join(known, ", ")),
              "change the size of its canvas; `spritebake hat template` draws a guide for each");
}

Format wearer_format(Size size, const std::string& file) {
  if (size == animated_format.size()) return animated_format;
  throw Error({file},
              fmt::format("this image is {}, and a wearer is {}", to_string(size), to_string(animated_format.size())),
              fmt::format("lay its {} frames of {} down two columns, as in the game's Hedgehog/Idle.png", frame_count,
                          to_string(cell_size)));
}

Recipe whole(const HatSheet& sheet) {
  std::vector<Layer> layers(sheet.cells.size());
  for (int cell = 0; cell < sheet.format.cells(); ++cell) {
    layers[static_cast<size_t>(cell)] = {.recipe = sheet.cell(cell), .at = sheet.format.area_of(cell).corner()};
  }
  return stacked(sheet.format.size(), std::move(layers));
}

Recipe finished(const HatSheet& hat, int frame, Rgba team_color) {
  if (!hat.format.team) return hat.cell(frame);
  const Recipe overlay = tinted(hat.cell(frame + hat.format.half()), team_color, Rounding::exact);
  return stacked(cell_size, {{hat.cell(frame)}, {overlay, Blend::over}});
}

Recipe worn(Recipe hat, Recipe wearer, int dy) {
  constexpr int headroom = 1;
  return stacked({cell_side, cell_side + lift + headroom},
                 {{.recipe = std::move(wearer), .at = {0, lift + headroom}},
                  {.recipe = std::move(hat), .mode = Blend::over, .at = {0, headroom + dy}}});
}

Recipe lowered(Recipe cell, int dy) { return cropped(std::move(cell), rect_of(cell_size, {0, -dy})); }

HatSheet bouncing(const HatSheet& hat) {
  assert(!hat.format.animated);
  const Format format = hat.format.team ? animated_team_format : animated_format;
  std::vector<Recipe> cells(static_cast<size_t>(format.cells()), solid(cell_size, clear_pixel));
  for (int cell = 0; cell < format.cells(); ++cell) {
    if (!format.is_used(cell)) continue;
    const Recipe& still = hat.cell(format.is_overlay(cell) ? 1 : 0);
    cells[static_cast<size_t>(cell)] = lowered(still, bounce(format.frame_of(cell)));
  }
  return {format, std::move(cells)};
}

namespace {

/// The pixels that have one fault.
struct Tally {
  size_t count = 0;
  Point first;

  void add(Point pixel) {
    if (count++ == 0) first = pixel;
  }
  std::string text() const { return fmt::format("{}, from x {}, y {}", count_of(count, "pixel"), first.x, first.y); }
};

std::vector<JobNote> faults_of(const Image& sheet, const Format& format) {
  Tally colored;
  Tally stray;
  for (int y = 0; y < sheet.height(); ++y) {
    for (int x = 0; x < sheet.width(); ++x) {
      const Rgba pixel = sheet.at(x, y);
      if (pixel.a == 0) continue;
      const int cell = format.cell_at({x, y});
      if (!format.is_used(cell)) {
        stray.add({x, y});
      } else if (format.is_overlay(cell) && (pixel.r != pixel.g || pixel.g != pixel.b)) {
        colored.add({x, y});
      }
    }
  }
  std::vector<JobNote> notes;
  if (std::ranges::all_of(sheet.pixels(), [](Rgba pixel) { return pixel.a == 255; })) {
    notes.push_back({0, "this hat has no alpha channel, or an all opaque one, so it is drawn as a solid square",
                     "erase its background and save it with transparency"});
  }
  if (stray.count > 0) {
    notes.push_back({0, fmt::format("the unused cells are not clear ({})", stray.text()),
                     fmt::format("the game draws only the first {} frames; erase the rest", frame_count)});
  }
  if (colored.count > 0) {
    notes.push_back({0, fmt::format("the team overlay has colour ({})", colored.text()),
                     "the team's colour multiplies the right half; paint it in greys, and fixed colours on the left"});
  }
  return notes;
}

}  // namespace

WatchedJob pixel_checks(const HatSheet& hat, const std::string& file) {
  const auto run = [format = hat.format](std::span<const Image> inputs) {
    return JobResult{{}, faults_of(inputs.front(), format)};
  };
  const auto report = [file](const JobNote& note) {
    return Diagnostic{{file}, Severity::warning, note.message, note.remedy};
  };
  SharedJob job = make_job(hash_of("hat checks", hat.format.size()), {whole(hat)}, {}, run);
  return {std::move(job), report};
}

}  // namespace spritebake::hats
