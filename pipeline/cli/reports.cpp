#include "cli/reports.hpp"

namespace spritebake {
namespace {

/// Returns text such as "3 sprites rendered, 1 page encoded". Counts of 0 are left out.
std::string list_work(const AtlasReport& report, bool done) {
  std::vector<std::string> parts;
  const auto add = [&](size_t count, const char* noun, const char* past, const char* future) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count_of(count, noun), done ? past : future));
  };
  add(report.counters.resumed, "job", "resumed", "pending from an interrupted bake");
  add(report.counters.invalidated, "sprite", "rendered", "to render");
  add(report.counters.pages_encoded, "page", "encoded", "to encode");
  add(report.files_written(), "file", "written", "to write");
  add(report.files_removed(), "file", "removed", "to remove");
  return join(parts, ", ");
}

std::string describe_failure(const AtlasReport& report) {
  size_t errors = 0;
  size_t warnings = 0;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    errors += diagnostic.severity == Severity::error ? 1 : 0;
    warnings += diagnostic.severity == Severity::warning ? 1 : 0;
  }
  return "failed with " + (errors > 0 ? count_of(errors, "error") : count_of(warnings, "warning") + " under --strict");
}

}  // namespace

std::string describe_atlas(const AtlasSummary& summary) {
  std::string loose = count_of(summary.loose_files, "loose file");
  if (summary.sprites == 0 && summary.pages == 0 && summary.loose_files > 0) return loose;
  std::string text = fmt::format("{} on {}", count_of(summary.sprites, "sprite"), count_of(summary.pages, "page"));
  if (summary.page_bytes > 0) text += fmt::format(" ({})", byte_size(summary.page_bytes));
  return summary.loose_files > 0 ? text + " and " + loose : text;
}

std::string describe_bake(const AtlasReport& report, double seconds) {
  if (report.orphaned) return "has no rule; " + list_work(report, true);
  if (!report.is_stale()) return describe_atlas(report.summary) + "; up to date";
  return fmt::format("{}; {} in {:.2f} s", describe_atlas(report.summary), list_work(report, true), seconds);
}

std::string describe_status(const AtlasReport& report) {
  if (report.orphaned) return "has no rule; " + list_work(report, false);
  if (report.reads_stale_output) return "stale; it reads the output of an atlas that is stale";
  if (report.changes.empty()) return report.interrupted ? "stale; an interrupted bake left its journal" : "up to date";
  return "stale; " + list_work(report, false);
}

void show(const AtlasReport& report, std::string_view line, Console& console) {
  for (const Diagnostic& diagnostic : report.diagnostics) console.report(diagnostic);
  if (report.failed) console.conclude(Result::error);
  console.print(fmt::format("{}: {}", report.name, report.failed ? describe_failure(report) : std::string(line)));
  for (const std::string& reason : report.reasons) console.print("  " + reason);

  const Counters& counters = report.counters;
  JsonWriter& json =
      console.atlas_json(report.name).member("failed", report.failed).key("reasons").list(report.reasons);
  if (report.orphaned) json.member("orphaned", true);
  json.member("sprites", report.summary.sprites).member("pages", report.summary.pages);
  json.member("invalidated", counters.invalidated).member("resumed", counters.resumed);
  json.member("pages_encoded", counters.pages_encoded).member("files_decoded", counters.files_decoded);
  json.member("jobs_run", counters.jobs_run).member("cache_damaged", counters.cache_damaged);
  json.member("files_written", report.files_written()).member("files_removed", report.files_removed()).end();
}

Exit exit_for(const Console& console) { return console.result() == Result::ok ? Exit::success : Exit::failure; }

}  // namespace spritebake
