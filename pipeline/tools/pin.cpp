#include "tools/pin.hpp"

#include "atlas/settings.hpp"
#include "bake/pipeline.hpp"
#include "base/limits.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

void count_changes(const ScalePlan& plan, PinReport& report) {
  size_t known = 0;
  for (size_t i = 0; i < plan.sprites().size(); ++i) {
    const Place& place = plan.table.layout.places[i];
    if (place.page < 0) continue;
    ++report.sprites;
    const auto pinned = plan.table.pins.find(plan.sprites()[i].name);
    if (pinned != plan.table.pins.end()) ++known;
    if (pinned == plan.table.pins.end()) {
      ++report.added;
    } else if (pinned->second.page != plan.table.layout.pages[static_cast<size_t>(place.page)].number ||
               pinned->second.rect.corner() != place.at) {
      ++report.moved;
    }
  }
  report.removed += plan.table.pins.size() - known;
}

void measure_waste(const ScalePlan& plan, const AtlasSettings& settings, PinReport& report) {
  const uint64_t area = plan.table.layout.page_area();
  report.pages += plan.table.layout.pages.size();
  report.page_area += area;
  uint64_t used = 0;
  for (const size_t i : plan.table.layout.distinct) {
    const Sprite& sprite = plan.sprites()[i];
    used += settings.nests ? twice_the_area(sprite.shape->mesh) / 2 : sprite.stored.size().area();
  }
  report.wasted_area += area - std::min(used, area);
  report.repacked_area += plan.table.pins.empty() ? area : lay_out(plan.sprites(), settings, {}).page_area();
}

}  // namespace

PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress) {
  PinReport report;
  const auto write = [&](const AtlasPlan& plan, Workspace& /*work*/) {
    std::vector<PinnedLayout> layouts;
    for (const ScalePlan& scale : plan.scales) {
      count_changes(scale, report);
      measure_waste(scale, plan.rule.atlas, report);
      layouts.push_back({scale.place.name, scale.sprites(), scale.table.layout});
    }
    const std::string text = write_pin_file(layouts);
    if (text.size() > limits::json_bytes) {
      throw Error({pin_file_path(name).path}, "the lock would be past the limit of 64 MiB",
                  "split the atlas into several");
    }
    const std::string path = join_path(project.root, pin_file_path(name).path);
    Observation same{.stat = {.size = text.size()}, .digest = hash_bytes(text)};
    if (file_is_unchanged(project.disk, path, same)) return;
    replace_file(project.disk, path, text);
    report.written = true;
  };
  report.diagnostics = with_fresh_plan(project, name, repack ? Pinning::ignore : Pinning::obey, progress, write);
  return report;
}

}  // namespace spritebake
