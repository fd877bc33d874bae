// The commands bake, status, check and clean.
#include <algorithm>

#include "bake/round.hpp"
#include "cli/generate_command.hpp"
#include "cli/reports.hpp"
#include "cli/stamp.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

/// Without --explain, `status` lists this many reasons for each atlas.
constexpr size_t brief_reasons = 10;

struct Arguments {
  std::vector<std::string> names;
  BakeOptions options;
  StampOptions stamp;
  bool exit_code = false;

  Option strict_option() { return {"--strict", &options.strict, "", "Fail on warnings"}; }
};

void report_stray_locks(const Arguments& arguments, const Project& project, Console& console) {
  for (const Diagnostic& warning : project.locks_without_rules()) {
    console.report(warning);
    if (arguments.options.strict) console.conclude(Result::error);
  }
}

Exit bake(const Arguments& arguments, const Project& project, Console& console) {
  Stamp stamp(project, arguments.stamp);
  const std::vector<std::string> names = project.select(arguments.names);
  report_stray_locks(arguments, project, console);
  // Remove the output of deleted rules first, so that no other atlas is baked from it.
  if (arguments.names.empty()) {
    const Baker baker(project, arguments.options, console.progress());
    for (const AtlasReport& report : baker.remove_orphans(false)) show(report, describe_bake(report, 0), console);
  }
  Round round(project, arguments.options, Goal::publish, console.progress(), [&](AtlasReport report, double seconds) {
    show(report, describe_bake(report, seconds), console);
    stamp.add(report);
    if (report.name == names.back()) leave_to_exit(std::make_shared<AtlasReport>(std::move(report)));
  });
  for (const std::string& name : names) round.take(name, name == names.back());
  if (console.result() == Result::ok) stamp.write(console);
  return exit_for(console);
}

Exit status(const Arguments& arguments, const Project& project, Console& console) {
  BakeOptions options = arguments.options;
  options.explain = true;
  const Baker baker(project, options, console.progress());
  const auto tell = [&](AtlasReport report, double /*seconds*/) {
    if (!report.is_stale()) report.reasons.clear();
    if (const size_t count = report.reasons.size(); !arguments.options.explain && count > brief_reasons + 1) {
      report.reasons.resize(brief_reasons);
      report.reasons.push_back(fmt::format("and {} more, which --explain lists", count - brief_reasons));
    }
    if (report.is_stale()) console.conclude(Result::differs);
    show(report, describe_status(report), console);
  };
  Round round(project, options, Goal::compare, console.progress(), tell);
  for (const std::string& name : project.select(arguments.names)) round.take(name);
  report_stray_locks(arguments, project, console);
  if (arguments.names.empty()) {
    for (const AtlasReport& report : baker.remove_orphans(true)) tell(report, 0);
  }
  show_pending_payments(project, arguments.names, console);
  return console.result() == Result::differs && !arguments.exit_code ? Exit::success : exit_for(console);
}

Exit check(const Arguments& arguments, const Project& project, Console& console) {
  Round round(project, arguments.options, Goal::check, console.progress(),
              [&](const AtlasReport& report, double /*seconds*/) {
                show(report, "ok; " + describe_atlas(report.summary), console);
              });
  for (const std::string& name : project.select(arguments.names)) round.take(name);
  report_stray_locks(arguments, project, console);
  return exit_for(console);
}

Exit clean(const Arguments& arguments, const Project& project, Console& console) {
  const Baker baker(project, arguments.options, console.progress());
  if (!project.disk.stat(project.root).exists()) throw Error({project.root}, "there is no such folder");
  const std::vector<std::string> baked = project.baked_names();
  std::vector<std::string> unbaked = arguments.names;
  std::erase_if(unbaked, [&](const std::string& name) { return std::binary_search(baked.begin(), baked.end(), name); });
  if (!unbaked.empty()) project.select(unbaked);  // throws if one of these names has no rule either
  for (const std::string& name : arguments.names.empty() ? baked : arguments.names) {
    const AtlasReport report = baker.remove(name, false);
    const std::string folder = project.out_of(name);
    const bool is_left =
        !project.has_rule(name) && !report.failed && !report.is_stale() && project.disk.stat(folder).exists();
    if (!is_left) {
      show(report, count_of(report.files_removed(), "file") + " removed", console);
    } else if (!arguments.names.empty()) {
      console.report({{folder},
                      Severity::error,
                      "this project has no rule of that name, and its cache has no record of writing this folder",
                      "it may be another project's atlas; if it is not, delete it by hand"});
    }
  }
  project.disk.remove_folder(project.cache);
  return exit_for(console);
}

}  // namespace

Command bake_command() {
  const auto arguments = std::make_shared<Arguments>();
  BakeOptions& options = arguments->options;
  return {.name = "bake",
          .summary = "Bring atlases up to date",
          .example = "bake props --explain",
          .options = {atlas_names(arguments->names),
                      arguments->strict_option(),
                      {"--explain", &options.explain, "", "Say why each part is remade"},
                      {"--cache-size", &options.cache_size, "SIZE", "The bound on each atlas's cache (default: 512M)"},
                      {"--stamp", &arguments->stamp.stamp, "FILE", "On success, date this file at the bake's start"},
                      {"--depfile", &arguments->stamp.depfile, "FILE",
                       "List what the stamp depends on, for Ninja or make"}},
          .run = running(bake, arguments)};
}

Command status_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "status",
          .summary = "Say what a bake would do, and why",
          .example = "status --exit-code",
          .options = {atlas_names(arguments->names),
                      {"--exit-code", &arguments->exit_code, "", "Exit with 1 if an atlas is stale"},
                      {"--explain", &arguments->options.explain, "", "List every reason, not only the first few"}},
          .run = running(status, arguments)};
}

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "check",
          .summary = "Validate rules and art without baking",
          .example = "check --strict",
          .options = {atlas_names(arguments->names), arguments->strict_option()},
          .run = running(check, arguments)};
}

Command clean_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "clean",
          .summary = "Remove what bakes wrote, the cache included, and nothing else",
          .example = "clean props",
          .options = {atlas_names(arguments->names)},
          .run = running(clean, arguments)};
}

}  // namespace spritebake
