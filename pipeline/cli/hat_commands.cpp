#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "cli/reports.hpp"
#include "engine/picture_file.hpp"
#include "image/png_reader.hpp"
#include "image/png_writer.hpp"
#include "kinds/hats/workbench.hpp"

namespace spritebake {
namespace {

struct HatArguments {
  /// The hat to animate, or the wearer of a template.
  std::string input;
  std::string format;
  std::string output;
  bool force = false;
};

void check_hat_output(const HatArguments& arguments) {
  if (ending_of(arguments.output) != ".png") throw UsageError("-o takes the name of a .png file");
}

hats::ImageFile read_hat_input(const HatArguments& arguments, Disk& disk) {
  const FileContent file = read_file(disk, arguments.input, limits::image_file_bytes);
  if (file.stat.is_same_file(disk.stat(arguments.output))) {
    throw UsageError("-o names the file that is read, which would be lost", "give the result another name");
  }
  try {
    Image pixels = decode_png(file.bytes);
    return {arguments.input, std::move(pixels)};
  } catch (const Error& error) {
    throw error.at({arguments.input});
  }
}

Exit write_hat_sheet(const Image& sheet, const HatArguments& arguments, Disk& disk, Console& console) {
  write_picture(disk, arguments.output, encode_png(sheet), arguments.force);
  console.print(fmt::format("wrote {} ({})", arguments.output, to_string(sheet.size())));
  return exit_for(console);
}

/// "static-team" may also be typed with a space or an underscore.
hats::Format hat_format_named(const std::string& word) {
  std::string name = to_lower(word);
  std::ranges::replace(name, ' ', '-');
  std::ranges::replace(name, '_', '-');
  Words known;
  for (const hats::Format& format : hats::formats) {
    if (format.name == name) return format;
    known.push_back(format.name);
  }
  throw UsageError("there is no kind of hat " + in_quotes(word), suggest(name, known));
}

Exit run_hat_animate(const HatArguments& arguments, const Project& project, Console& console) {
  check_hat_output(arguments);
  Diagnostics warnings;
  const Image sheet = hats::animate_hat(read_hat_input(arguments, project.disk), warnings);
  for (const Diagnostic& warning : warnings.sorted()) console.report(warning);
  return write_hat_sheet(sheet, arguments, project.disk, console);
}

Exit run_hat_template(const HatArguments& arguments, const Project& project, Console& console) {
  check_hat_output(arguments);
  const hats::Format format = hat_format_named(arguments.format);
  std::optional<hats::ImageFile> wearer;
  if (!arguments.input.empty()) wearer = read_hat_input(arguments, project.disk);
  return write_hat_sheet(hats::draw_template(format, wearer), arguments, project.disk, console);
}

}  // namespace

Command hat_animate_command() {
  const auto arguments = std::make_shared<HatArguments>();
  return {.name = "hat animate",
          .summary = "Animate a static Hedgewars hat",
          .example = "hat animate fez.png -o Hats/fez.png",
          .takes = Takes::json,
          .options = {{"IN", &arguments->input, "", "A static hat, of 32x32 or 64x32", true},
                      {"-o,--output", &arguments->output, "FILE", "The PNG file to write", true},
                      force_option(arguments->force)},
          .run = running(run_hat_animate, arguments)};
}

Command hat_template_command() {
  const auto arguments = std::make_shared<HatArguments>();
  return {.name = "hat template",
          .summary = "Draw a guide sheet for a hat",
          .example = "hat template animated-team --on Idle.png -o guide.png",
          .takes = Takes::json,
          .options = {{"KIND", &arguments->format, "", "static, static-team, animated or animated-team", true},
                      {"--on", &arguments->input, "FILE", "A wearer's sheet of 64x512, to draw in place"},
                      {"-o,--output", &arguments->output, "FILE", "The PNG file to write", true},
                      force_option(arguments->force)},
          .run = running(run_hat_template, arguments)};
}

}  // namespace spritebake
