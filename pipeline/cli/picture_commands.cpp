// render, and the kinds' own commands.
#include <algorithm>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "cli/reports.hpp"
#include "codecs/decoders.hpp"
#include "codecs/png_writer.hpp"
#include "platform/files.hpp"
#include "tools/render.hpp"

namespace spritebake {
namespace {

struct RenderArguments {
  std::string atlas;
  std::string subject;
  std::string file;
  DrawRequest request;
  int scale = 1;
  bool force = false;
};

/// The JSON itself, or the path of a file that holds it.
std::unique_ptr<JsonFile> read_subject(const std::string& text, Disk& disk) {
  if (text.empty()) return nullptr;
  if (text.find('{') != std::string::npos) return std::make_unique<JsonFile>("command line", text);
  return std::make_unique<JsonFile>(text, read_file(disk, text, limits::json_bytes).bytes);
}

Exit run_render(const RenderArguments& arguments, const Project& project, Console& console) {
  DrawRequest request = arguments.request;
  if (request.name.empty() == arguments.subject.empty()) {
    throw UsageError("name a sprite to draw, or describe one with --look or --cat, but not both",
                     "see `spritebake render --help`");
  }
  if (arguments.scale < 1) throw UsageError("--scale takes 1 or more");
  const bool is_webp = extension_of(arguments.file) == ".webp";
  if (!is_webp && extension_of(arguments.file) != ".png") {
    throw UsageError("-o takes the name of a .png file, or of a .webp file, in which an animation moves");
  }
  const std::string atlas = project.select({&arguments.atlas, 1}).front();
  const std::unique_ptr<JsonFile> subject = read_subject(arguments.subject, project.disk);
  if (subject) request.subject = &subject->root();

  const Picture picture =
      draw_picture(project, atlas, request, is_webp ? Motion::as_frames : Motion::in_a_row, console.progress());
  for (const Diagnostic& diagnostic : picture.diagnostics) console.report(diagnostic);
  if (!picture.image && picture.frames.empty()) return Exit::failure;
  const PictureFile file = encode_picture(picture, arguments.scale, is_webp);
  write_picture(project.disk, arguments.file, file.bytes, arguments.force);
  for (const std::string& caption : picture.captions) console.print(caption);
  console.print(fmt::format("wrote {} ({})", arguments.file, file.summary));
  console.json().key("captions").list(picture.captions);
  return exit_for(console);
}

struct KindArguments {
  const KindCommand& command;
  std::vector<std::string> values;
  std::string output;
  bool force = false;
};

Exit run_kind_command(const KindArguments& arguments, const Project& project, Console& console) {
  if (extension_of(arguments.output) != ".png") throw UsageError("-o takes the name of a .png file");
  const auto read_image = [&](const std::string& path) {
    const FileContent file = read_file(project.disk, path, limits::image_file_bytes);
    if (file.stat.is_same_file(project.disk.stat(arguments.output))) {
      throw UsageError("-o names the file that is read, which would be lost", "give the result another name");
    }
    try {
      return decode_image(file.bytes, decoder_for_name(path));
    } catch (const Error& error) {
      throw error.at({path});
    }
  };
  Diagnostics warnings;
  const Image picture = arguments.command.draw({arguments.values, read_image, warnings});
  for (const Diagnostic& warning : warnings.sorted()) console.report(warning);
  write_picture(project.disk, arguments.output, encode_png(picture), arguments.force);
  console.print(fmt::format("wrote {} ({})", arguments.output, to_string(picture.size())));
  return exit_for(console);
}

Option force_option(bool& force) {
  return {"--force", &force, "", "Replace the output even if spritebake did not draw it"};
}

}  // namespace

Command render_command() {
  const auto arguments = std::make_shared<RenderArguments>();
  return {.name = "render",
          .summary = "Draw one sprite, animation, look or cat",
          .example = R"(render characters --look '{"body": "scout", "wear": {"hat_cap": "#c03030"}}' -o look.png)",
          .options = {{"NAME", &arguments->atlas, "", "The atlas, by the name of its rule", true},
                      {"SPRITE", &arguments->request.name, "", "A sprite, an animation, or a folder of sprites"},
                      {"-o,--output", &arguments->file, "FILE",
                       "The PNG or WebP file to write; in a WebP file an animation moves", true},
                      {"--look,--cat", &arguments->subject, "JSON",
                       "What to draw, as the rule would give it, or a file of it"},
                      {"--steps,--classes", &arguments->request.steps, "",
                       "Show a cat's layers, or how the pixels of BODY[/ITEM] were classed"},
                      {"--scale", &arguments->scale, "N", "Draw each pixel N times as large"},
                      force_option(arguments->force)},
          .run = running(run_render, arguments)};
}

Command kind_command(const KindCommand& own) {
  const auto arguments =
      std::make_shared<KindArguments>(KindArguments{own, std::vector<std::string>(own.parameters.size())});
  Command command{own.name, own.summary, own.example, Takes::json, {}, running(run_kind_command, arguments)};
  for (size_t i = 0; i < own.parameters.size(); ++i) {
    const auto& [name, value, help] = own.parameters[i];
    command.options.push_back({name, &arguments->values[i], value, help, !name.starts_with('-')});
  }
  command.options.push_back({"-o,--output", &arguments->output, "FILE", "The PNG file to write", true});
  command.options.push_back(force_option(arguments->force));
  return command;
}

}  // namespace spritebake
