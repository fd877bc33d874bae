#include "cli/reports.hpp"
#include "engine/baker.hpp"
#include "preview/preview.hpp"

namespace spritebake {
namespace {

struct PreviewArguments {
  std::vector<std::string> names;
  std::string folder;
};

Exit run_preview(const PreviewArguments& arguments, const Project& project, Console& console) {
  const Baker baker(project, {}, console.progress());
  std::vector<AtlasReport> reports;
  for (const std::string& name : project.select(arguments.names)) {
    const AtlasReport& report = reports.emplace_back(baker.bake(name));
    show(report, describe_atlas(report.summary), console);
  }
  Preview(project, arguments.folder, false).update(reports, {}, console.progress());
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
