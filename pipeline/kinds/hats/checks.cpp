#include "kinds/hats/checks.hpp"

#include <algorithm>

namespace spritebake::hats {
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
