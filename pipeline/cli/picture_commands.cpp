#include "base/files.hpp"
#include "base/json.hpp"
#include "base/limits.hpp"
#include "cli/reports.hpp"
#include "engine/draw.hpp"
#include "engine/picture_file.hpp"
#include "image/webp.hpp"
#include "image/webp_animation.hpp"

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

Image enlarged(const Image& image, int scale) {
  check_image_size(int64_t{image.width()} * scale, int64_t{image.height()} * scale);
  Image large = Image::uninitialised({image.width() * scale, image.height() * scale});
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < large.width(); ++x) large.at(x, y) = image.at(x / scale, y / scale);
  }
  return large;
}

struct PictureFile {
  std::string bytes;
  std::string summary;
};

PictureFile still_file(const Image& small, int scale, bool is_webp) {
  const Image image = enlarged(small, scale);
  if (is_webp) check_webp_size(image.size());
  PictureFile file;
  file.bytes = is_webp ? encode_webp(image, Compression::standard) : encode_png(image);
  file.summary = to_string(image.size());
  return file;
}

PictureFile animated_file(const Picture& picture, int scale) {
  check_image_size(int64_t{picture.canvas.w} * scale, int64_t{picture.canvas.h} * scale);
  const Size size{picture.canvas.w * scale, picture.canvas.h * scale};
  WebpAnimation animation(size);
  int64_t total_ms = 0;
  for (const PictureFrame& frame : picture.frames) {
    Image canvas(picture.canvas);
    paste(canvas, picture.frame_images[frame.image], frame.at);
    animation.add(enlarged(canvas, scale), frame.ms);
    total_ms += frame.ms;
  }
  PictureFile file;
  file.bytes = animation.file();
  file.summary = fmt::format("{}, {} in {} ms", to_string(size), count_of(picture.frames.size(), "frame"), total_ms);
  return file;
}

Exit run_render(const RenderArguments& arguments, const Project& project, Console& console) {
  DrawRequest request = arguments.request;
  if (request.name.empty() == arguments.subject.empty()) {
    throw UsageError("name a sprite to draw, or describe one with --look or --cat, but not both",
                     "see `spritebake render --help`");
  }
  if (arguments.scale < 1) throw UsageError("--scale takes 1 or more");
  const bool is_webp = ending_of(arguments.file) == ".webp";
  if (!is_webp && ending_of(arguments.file) != ".png") {
    throw UsageError("-o takes the name of a .png file, or of a .webp file, in which an animation moves");
  }
  const std::string atlas = project.select({&arguments.atlas, 1}).front();
  const std::unique_ptr<JsonFile> subject = read_subject(arguments.subject, project.disk);
  if (subject) request.subject = &subject->root();

  const Picture picture =
      draw_picture(project, atlas, request, is_webp ? Motion::as_frames : Motion::in_a_row, console.progress());
  for (const Diagnostic& diagnostic : picture.diagnostics) console.report(diagnostic);
  if (!picture.image && picture.frames.empty()) return Exit::failure;
  const PictureFile file =
      picture.image ? still_file(*picture.image, arguments.scale, is_webp) : animated_file(picture, arguments.scale);
  write_picture(project.disk, arguments.file, file.bytes, arguments.force);
  for (const std::string& caption : picture.captions) console.print(caption);
  console.print(fmt::format("wrote {} ({})", arguments.file, file.summary));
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

}  // namespace spritebake
