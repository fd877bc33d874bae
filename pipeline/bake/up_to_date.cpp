#include "engine/up_to_date.hpp"

#include "base/parallel.hpp"
#include "engine/ownership.hpp"
#include "engine/tracked_reader.hpp"

namespace spritebake {

bool is_up_to_date(const Project& project, const std::string& name, BakeRecord& record, Cache& cache) {
  const std::string folder = project.out_of(name);
  if (has_journal(project.disk, folder)) return false;
  const TrackedReader reader(project, {}, {name});
  std::atomic<bool> holds = true;
  std::atomic<bool> worth_saving = false;
  const size_t outputs = record.outputs.size();
  parallel_for(outputs + record.inputs.size(), [&](size_t i) {
    if (!holds) return;
    Observation& seen = i < outputs ? record.outputs[i] : record.inputs[i - outputs];
    const FileStat trusted = seen.settled ? seen.stat : FileStat{};
    try {
      if (!(i < outputs ? file_is_unchanged(project.disk, join_path(folder, seen.source.path), seen)
                        : reader.still_holds(seen))) {
        holds = false;
      }
    } catch (const Error&) {
      holds = false;  // The full bake meets the same fault, and reports it with its context.
    }
    if (seen.settled && seen.stat != trusted) worth_saving = true;
  });
  if (holds && worth_saving) save_record(cache, record);
  return holds;
}

}  // namespace spritebake
