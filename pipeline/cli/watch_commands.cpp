// The commands preview and watch.
#include <algorithm>
#include <set>

#include "bake/round.hpp"
#include "cli/reports.hpp"
#include "platform/system.hpp"
#include "preview/preview.hpp"
#include "watch/watcher.hpp"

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
  Round round(project, {.finds_origins = true}, Goal::publish, console.progress(),
              [&](AtlasReport report, double /*seconds*/) {
                show(report, describe_atlas(report.summary), console);
                if (std::ranges::count(names, report.name) > 0) reports.push_back(std::move(report));
              });
  for (const std::string& name : names) round.take(name);
  std::ranges::sort(reports, {}, &AtlasReport::name);
  preview.update(reports, {});
  console.print(fmt::format("open {} in a browser", join_path(arguments.folder, "index.html")));
  return exit_for(console);
}

struct WatchArguments {
  std::vector<std::string> names;
  BakeOptions options;
  std::string preview;
  bool poll = false;
  /// Exists only so that the parser accepts --json. The output format comes from the console.
  bool json = false;
};

/// Updates the preview. If that fails it returns the error, since a failed preview should not stop the baking.
/// `earlier` is the result of the previous call.
std::optional<Diagnostic> update_preview(Preview& preview, const Watcher& watcher, std::optional<Diagnostic> earlier) {
  // The preview folder may have been refused for holding art. Only a successful bake can show that it holds none, so
  // keep the earlier error while any atlas fails.
  if (earlier && std::ranges::any_of(watcher.reports(), &AtlasReport::failed)) return earlier;
  try {
    preview.update(watcher.reports(), watcher.problems());
    return std::nullopt;
  } catch (const Error& error) {
    return error.diagnostic();
  }
}

/// Adds the atlases and problems from earlier rounds that still apply, so that each JSON report describes the whole
/// project. `told` names the atlases that this round has already reported.
void complete_report(const Watcher& watcher, const std::set<std::string>& told, std::span<const Diagnostic> problems,
                     Console& console) {
  console.start();
  for (const Diagnostic& problem : problems) console.record(problem);
  for (const AtlasReport& last : watcher.reports()) {
    if (told.contains(last.name)) continue;
    for (const Diagnostic& diagnostic : last.diagnostics) console.record(diagnostic);
    AtlasReport idle;
    idle.name = last.name;
    idle.failed = last.failed;
    idle.summary = last.summary;
    show(idle, "", console);
  }
}

/// Watches and bakes until spritebake.json names another output folder. Returns the project with the new settings.
Project watch_until_moved(const WatchArguments& arguments, const Project& project, ResultFormat format) {
  BakeOptions options = arguments.options;
  options.finds_origins = !arguments.preview.empty();
  Watcher watcher(project, arguments.names, options, arguments.poll);
  Preview preview(project, arguments.preview, true);
  std::optional<Pulse> pulse;
  if (!arguments.preview.empty()) preview.check_folder(project.select(arguments.names));
  std::optional<Diagnostic> refusal;
  std::vector<Diagnostic> standing;
  std::vector<Diagnostic> of_settings;
  for (bool is_first = true;; is_first = false) {
    // Each round gets a new console, because a console remembers every diagnostic and prints it only once.
    Console console(format);
    const size_t atlases_before = watcher.reports().size();
    std::set<std::string> told;
    watcher.bake(console.progress(), [&](const AtlasReport& report, double seconds) {
      told.insert(report.name);
      show(report, describe_bake(report, seconds), console);
    });
    std::vector<Diagnostic> problems = watcher.problems();
    problems.insert(problems.end(), of_settings.begin(), of_settings.end());
    if (!arguments.preview.empty()) refusal = update_preview(preview, watcher, refusal);
    if (refusal) pulse.reset();
    if (!refusal && !pulse && !arguments.preview.empty()) pulse.emplace(project.disk, arguments.preview);
    if (refusal) problems.push_back(*refusal);
    for (const Diagnostic& problem : problems) {
      if (std::find(standing.begin(), standing.end(), problem) == standing.end()) console.report(problem);
    }
    // Deleting a rule that never had output produces no report, so the number of atlases is compared too.
    const bool has_news = !told.empty() || problems != standing || watcher.reports().size() != atlases_before;
    if (has_news && format != ResultFormat::text) complete_report(watcher, told, problems, console);
    standing = std::move(problems);
    console.finish();
    if (is_first) console.print("watching for changes; Ctrl-C stops");
    watcher.wait();
    Project now = project;
    Diagnostics mistakes;
    mistakes.attempt([&] { now.read_settings(); });
    if (now.own_out != project.own_out) return now;
    of_settings = mistakes.sorted();
  }
}

Exit run_watch(const WatchArguments& arguments, const Project& project, Console& console) {
  try {
    for (std::optional<Project> now = project;;) now.emplace(watch_until_moved(arguments, *now, console.format()));
  } catch (const Interrupted&) {
    exit_interrupted();  // prints no message, because Ctrl-C is the normal way to end `watch`
  }
}

}  // namespace

Command watch_command() {
  const auto arguments = std::make_shared<WatchArguments>();
  BakeOptions& options = arguments->options;
  return {.name = "watch",
          .summary = "Bake, then bake again after every save",
          .example = "watch --preview preview",
          .takes = Takes::project,
          .options = {atlas_names(arguments->names),
                      {"--preview", &arguments->preview, "DIR", "Keep a page in DIR that shows each save"},
                      {"--poll", &arguments->poll, "", "Look for saves twice a second: for network drives and WSL"},
                      {"--json", &arguments->json, "", "Print one JSON report a line, after each bake"},
                      {"--strict", &options.strict, "", "Fail on warnings"},
                      {"--explain", &options.explain, "", "Say why each part is remade"},
                      {"--cache-size", &options.cache_size, "SIZE", "The bound on each atlas's cache (default: 512M)"}},
          .run = running(run_watch, arguments)};
}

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
