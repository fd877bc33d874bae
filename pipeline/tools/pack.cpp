#include "tools/pack.hpp"

#include "bake/pipeline.hpp"
#include "platform/files.hpp"
#include "publish/publisher.hpp"

namespace spritebake {

AtlasReport pack(Disk& disk, const PackRequest& request, std::span<const Diagnostic> warnings, Progress& progress) {
  const std::string& folder = request.output;
  Rule rule = request.rule;
  if (const std::string above = parent_of(tidy_path(request.source)); above != ".") rule.home = above;
  // As the project's output, the folder is not read even if it lies among the art.
  Project project(disk, {}, ".", folder);
  project.memory = request.memory;
  project.has_atlas_folders = false;
  const bool is_new = !disk.stat(folder).exists();
  const auto lock = make_and_lock(disk, folder, [&] { progress.waiting_for(folder); });

  AtlasReport report{rule.name};
  report.diagnostics = with_fresh_workspace(project, rule.name, progress, [&](Workspace& work) {
    for (const Diagnostic& warning : warnings) work.diagnostics.add(warning);
    work.reader.note_given(rule_path(rule.name), rule.json.digest());
    const std::optional<AtlasPlan> plan = plan_atlas(rule, work, Pinning::ignore);
    if (!plan || has_failure(work.diagnostics.sorted(), request.strict)) return;
    const Digest art = hash_bytes(request.source + "\n" + name_of_folder(disk, request.source));
    const Claimant claimant{.owner = {Owner::Type::pack, to_hex(art)},
                            .inputs = [&] { return work.reader.observations(); }};
    Publisher publisher(disk, folder, claimant, {});
    report.summary = write_atlas(*plan, claimant.owner, publisher, work);
    if (has_failure(work.diagnostics.sorted(), request.strict)) return;
    report.changes = publisher.commit();
    report.counters = work.counters;
    report.counters.files_decoded = work.images.take_decoded_count();
  });
  report.failed = has_failure(report.diagnostics, request.strict);
  if (report.failed && is_new) disk.remove_folder(folder);
  return report;
}

std::string name_of_folder(Disk& disk, const std::string& folder) {
  const std::string name(file_name(normal_path(disk.absolute(folder))));
  const size_t visible = name.find_first_not_of('.');
  return visible == std::string::npos ? "sprites" : name.substr(visible);
}

}  // namespace spritebake
