#include <algorithm>

#include "cli/reports.hpp"
#include "engine/round.hpp"
#include "preview/preview.hpp"

namespace spritebake {
namespace {

struct PreviewArguments {
  std::vector<std::string> names;
  std::string folder;
};

Exit run_preview(const PreviewArguments& arguments, const Project& project, Console& console) {
  const std::vector<std::string> names = project.select(arguments.names);
  Preview preview(project, arguments.folder, false);
  preview.check_folder(names);
  std::vector<AtlasReport> reports;
  Round round(project, {}, Goal::publish, console.progress(), [&](AtlasReport report, double /*seconds*/) {
    show(report, describe_atlas(report.summary), console);
    if (std::ranges::count(names, report.name) > 0) reports.push_back(std::move(report));
  });
  for (const std::string& name : names) round.take(name);
  std::ranges::sort(reports, {}, &AtlasReport::name);
  preview.update(reports, {}, console.progress());
  console.print(fmt::format("open {} in a browser", join_path(arguments.folder, "index.html")));
  return exit_for(console);
}

}  // namespace

Command preview_command() {
  const auto arguments = std::make_shared<PreviewArguments>();
  return {.name = "preview",
          .summary = "Bake, and write a web page and contact sheets that show the result",
          .example = "preview -o preview",
          .options = {atlas_names(arguments->names),
                      {"-o,--output", &arguments->folder, "DIR", "The folder to write", true}},
          .run = running(run_preview, arguments)};
}

}  // namespace spritebake
