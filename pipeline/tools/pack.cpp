#include "tools/pack.hpp"

#include "bake/session.hpp"

namespace spritebake {

AtlasReport pack(Disk& disk, const PackRequest& request, std::span<const Diagnostic> warnings, Progress& progress) {
  Rule rule = request.rule;
  if (const std::string above = parent_of(tidy_path(request.source)); above != ".") rule.home = above;
  const AtlasSite site{.disk = disk,
                       .name = rule.name,
                       .root = ".",
                       .folder = request.output,
                       .memory = request.memory,
                       .given_rule = &rule};
  AtlasReport report{.name = rule.name, .failed = has_failure(warnings, request.strict)};
  const bool is_new = !disk.stat(site.folder).exists();
  const Digest art = hash_bytes(request.source + "\n" + name_of_folder(disk, request.source));
  if (!report.failed)
    report = Session(site, {Owner::Type::pack, to_hex(art)}, {.strict = request.strict}, Goal::publish).run(progress);
  report.diagnostics.insert(report.diagnostics.begin(), warnings.begin(), warnings.end());
  if (report.failed && is_new) disk.remove_folder(site.folder);
  return report;
}

std::string name_of_folder(Disk& disk, const std::string& folder) {
  const std::string name(file_name(normal_path(disk.absolute(folder))));
  const size_t visible = name.find_first_not_of('.');
  return visible == std::string::npos ? "sprites" : name.substr(visible);
}

}  // namespace spritebake
