#include "base/files.hpp"
#include "base/json.hpp"
#include "base/limits.hpp"
#include "cli/reports.hpp"
#include "engine/draw.hpp"
#include "image/png_writer.hpp"

namespace spritebake {
namespace {

struct RenderArguments {
  std::string atlas;
  std::string subject;
  std::string file;
  DrawRequest request;
  int scale = 1;
};

/// The JSON itself, or the path of a file that holds it.
std::unique_ptr<JsonFile> read_subject(const std::string& text, Disk& disk) {
  if (text.empty()) return nullptr;
  if (text.find('{') != std::string::npos) return std::make_unique<JsonFile>("command line", text);
  return std::make_unique<JsonFile>(text, read_file(disk, text, limits::json_bytes).bytes);
}

Image enlarged(const Image& image, int scale) {
  check_image_size(int64_t{image.width()} * scale, int64_t{image.height()} * scale);
  Image large = Image::uninitialised({image.width() * scale, image.height() * scale});
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < large.width(); ++x) large.at(x, y) = image.at(x / scale, y / scale);
  }
  return large;
}

Exit run_render(const RenderArguments& arguments, const Project& project, Console& console) {
  DrawRequest request = arguments.request;
  if (request.name.empty() == arguments.subject.empty()) {
    throw UsageError("name a sprite to draw, or describe one with --look or --cat, but not both",
                     "see `spritebake render --help`");
  }
  if (arguments.scale < 1) throw UsageError("--scale takes 1 or more");
  if (ending_of(arguments.file) != ".png") throw UsageError("-o takes the name of a .png file");
  const std::string atlas = project.select({&arguments.atlas, 1}).front();
  const std::unique_ptr<JsonFile> subject = read_subject(arguments.subject, project.disk);
  if (subject) request.subject = &subject->root();

  const Picture picture = draw_picture(project, atlas, request, console.progress());
  for (const Diagnostic& diagnostic : picture.diagnostics) console.report(diagnostic);
  if (!picture.image) return Exit::failure;
  const Image image = enlarged(*picture.image, arguments.scale);
  make_folders(project.disk, parent_of(arguments.file));
  replace_file(project.disk, arguments.file, encode_png(image));
  for (const std::string& caption : picture.captions) console.print(caption);
  console.print(fmt::format("wrote {} ({})", arguments.file, to_string(image.size())));
  console.set("captions", json_strings(picture.captions));
  return exit_for(console);
}

}  // namespace

Command render_command() {
  const auto arguments = std::make_shared<RenderArguments>();
  return {.name = "render",
          .summary = "Draw one sprite, animation, look or cat",
          .example = R"(render characters --look '{"body": "scout", "wear": {"hat_cap": "#c03030"}}' -o look.png)",
          .options = {{"NAME", &arguments->atlas, "", "The atlas, by the name of its rule", true},
                      {"SPRITE", &arguments->request.name, "", "A sprite, an animation, or a folder of sprites"},
                      {"-o,--output", &arguments->file, "FILE", "The PNG file to write", true},
                      {"--look,--cat", &arguments->subject, "JSON",
                       "What to draw, as the rule would give it, or a file of it"},
                      {"--steps,--classes", &arguments->request.steps, "",
                       "Show a cat's layers, or how the pixels of BODY[/ITEM] were classed"},
                      {"--scale", &arguments->scale, "N", "Draw each pixel N times as large"}},
          .run = running(run_render, arguments)};
}

}  // namespace spritebake
