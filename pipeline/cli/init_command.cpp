#include "base/files.hpp"
#include "cli/command.hpp"
#include "image/png_writer.hpp"

namespace spritebake {
namespace {

/// A ball, so that the first bake has something to show.
Image starter_sprite() {
  constexpr int side = 16;
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto within = [&](int cx, int cy, int diameter) {
        return (2 * x - cx) * (2 * x - cx) + (2 * y - cy) * (2 * y - cy) <= diameter * diameter;
      };
      if (within(15, 15, 14)) image.at(x, y) = {64, 24, 48, 255};
      if (within(15, 15, 12)) image.at(x, y) = within(12, 12, 11) ? Rgba{220, 64, 72, 255} : Rgba{160, 40, 72, 255};
      if (within(10, 10, 3)) image.at(x, y) = {255, 220, 200, 255};
    }
  }
  return image;
}

Exit init(const Project& project, Console& console) {
  const std::string rules = join_path(project.root, rules_folder);
  if (Diagnostics().attempt([&] { project.rule_names(); })) {
    throw Error({rules}, "this project has rules already", "run `spritebake bake`, or add a rule by hand");
  }
  const auto create = [&](const char* name, std::string_view bytes) {
    const std::string path = join_path(project.root, name);
    if (project.disk.stat_link(path).exists()) return;
    make_folders(project.disk, parent_of(path));
    replace_file(project.disk, path, bytes);
    console.print("wrote " + path);
  };
  if (!project.disk.stat(join_path(project.root, "art_src/sprites")).exists()) {
    create("art_src/sprites/ball.png", encode_png(starter_sprite()));
  }
  create("rules/sprites.json", "{\n  \"kind\": \"sprites\",\n  \"source\": \"art_src/sprites\"\n}\n");
  create(".gitignore", "/out/\n/.spritebake/\n");
  console.print("put PNG files in its art_src/sprites, then run `spritebake bake` in the project's folder");
  return Exit::success;
}

}  // namespace

Command init_command() {
  return {
      .name = "init", .summary = "Start a project", .example = "-C my-game init", .takes = Takes::project, .run = init};
}

}  // namespace spritebake
