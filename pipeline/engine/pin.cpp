#include "engine/pin.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "engine/fresh.hpp"

namespace spritebake {
namespace {

void count_changes(const AtlasPlan& plan, PinReport& report) {
  for (size_t i = 0; i < plan.sprites().size(); ++i) {
    const Place& place = plan.layout.places[i];
    if (place.page < 0) continue;
    ++report.sprites;
    const auto pinned = plan.pins.find(plan.measured[i].name);
    if (pinned == plan.pins.end()) {
      ++report.added;
    } else if (pinned->second.page != plan.layout.pages[static_cast<size_t>(place.page)].number ||
               pinned->second.rect.corner() != place.at) {
      ++report.moved;
    }
  }
  report.removed = plan.pins.size() - (report.sprites - report.added);
}

void measure_waste(const AtlasPlan& plan, PinReport& report) {
  report.pages = plan.layout.pages.size();
  report.page_area = report.wasted_area = plan.layout.page_area();
  for (const size_t i : plan.layout.distinct) report.wasted_area -= plan.measured[i].stored.size().area();
  report.repacked_area =
      plan.pins.empty() ? report.page_area : lay_out(plan.sprites(), plan.rule.atlas, {}).page_area();
}

}  // namespace

PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress) {
  PinReport report;
  const auto write = [&](const AtlasPlan& plan, Workspace& /*work*/) {
    count_changes(plan, report);
    measure_waste(plan, report);
    const LockedLayout only{"", plan.sprites(), plan.layout};
    const std::string text = write_lock({&only, 1});
    if (text.size() > limits::json_bytes) {
      throw Error({lock_path(name).path}, "the lock would be past the limit of 64 MiB", "split the atlas into several");
    }
    const std::string path = join_path(project.root, lock_path(name).path);
    Observation same{.stat = {.size = text.size()}, .digest = hash_bytes(text)};
    if (file_is_unchanged(project.disk, path, same)) return;
    replace_file(project.disk, path, text);
    report.written = true;
  };
  report.diagnostics = with_fresh_plan(project, name, repack ? Lock::ignore : Lock::obey, progress, write);
  return report;
}

}  // namespace spritebake
