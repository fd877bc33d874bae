#include "engine/fresh.hpp"

namespace spritebake {

std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use) {
  progress.begin_atlas(name);
  Cache no_cache(project.disk, "", Cache::Access::none, progress);
  Workspace work(project, no_cache, {}, progress, {name});
  try {
    work.diagnostics.attempt([&] { use(work); });
  } catch (const SourceChanged& change) {
    work.diagnostics.error({change.path}, "this changed while it was being read", "run the command again");
  }
  std::vector<Diagnostic> found = work.diagnostics.sorted();
  std::erase_if(found, [](const Diagnostic& one) { return is_advice(one.severity); });
  return found;
}

std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Lock lock, Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use) {
  return with_fresh_workspace(project, name, progress, [&](Workspace& work) {
    if (const std::optional<AtlasPlan> plan = plan_atlas(name, work, lock)) use(*plan, work);
  });
}

}  // namespace spritebake
