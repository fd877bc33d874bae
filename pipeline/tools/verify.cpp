#include "tools/verify.hpp"

#include <map>
#include <optional>
#include <set>

#include "bake/pipeline.hpp"
#include "bake/write.hpp"
#include "platform/spool.hpp"
#include "publish/ownership.hpp"
#include "publish/shipped.hpp"

namespace spritebake {
namespace {

/// An Output that keeps only the freshly baked files that are missing from the shipped folder or differ from it.
class Mismatches final : public Output {
 public:
  Mismatches(const ShippedAtlas& shipped, const Project& project)
      : fresh(project.disk, project.memory / 8), shipped_(shipped), disk_(project.disk) {}

  std::string folder() const override { return shipped_.folder(); }
  Sidecars sidecars(const std::set<std::string>& wanted) override { return read_sidecars(disk_, folder(), wanted); }
  void expect(std::set<std::string> all) override { names = std::move(all); }
  bool holds(const std::string& /*name*/, const FileFacts& /*facts*/) override { return false; }
  void put(const std::string& name, std::string_view bytes, const FileFacts& /*facts*/) override {
    if (shipped_.has(name) && shipped_.bytes(name) == bytes) return;
    fresh.put(name, bytes);
  }

  std::set<std::string> names;
  Spool fresh;

 private:
  const ShippedAtlas& shipped_;
  Disk& disk_;
};

/// Whether the file is a sidecar that an engine made for one of the atlas's files or folders, as Unity does for each. A
/// sidecar that turns off Godot's fix for dark fringes changes the picture. The bake did not ask for it, so it counts
/// as a stray file.
bool is_engines_own(const ShippedAtlas& shipped, const std::string& name, const std::set<std::string>& wanted) {
  if (!is_sidecar_name(name) || !shipped.has(name)) return false;
  if (shipped.bytes(name).find(godot_keeps_clear_colors) != std::string::npos) return false;
  const std::string subject(without_extension(name));
  const auto inside = wanted.lower_bound(subject + "/");
  return wanted.contains(subject) || (inside != wanted.end() && inside->starts_with(subject + "/"));
}

/// Sorts the folder's other files into those that fail the verification and those that are only listed.
void note_strays(const ShippedAtlas& shipped, const std::set<std::string>& wanted,
                 const std::set<std::string>& obsolete, Verdict& verdict) {
  for (const std::string& name : shipped.file_names()) {
    if (wanted.contains(name)) continue;
    if (name == journal_name) {
      verdict.files.push_back({name, "shows that a bake was interrupted here"});
    } else if (obsolete.contains(name)) {
      verdict.files.push_back({name, "is no longer part of the atlas"});
    } else if (!is_engines_own(shipped, name, wanted)) {
      verdict.unlisted.push_back(name);
    }
  }
}

std::string how_it_differs(const std::string& name, const ShippedAtlas& shipped, const ShippedAtlas& fresh) {
  if (!shipped.has(name)) return "is missing";
  bool same_pixels = false;
  Diagnostics().attempt([&] { same_pixels = shipped.image(name) == fresh.image(name); });
  return same_pixels ? "differs in its bytes only; its pixels are the same" : "differs";
}

std::vector<Finding> compare_tables(const Provenance::Table& before, const Provenance::Table& now) {
  std::vector<Finding> findings;
  for (const auto& [name, value] : now) {
    const auto old = before.find(name);
    if (old == before.end() || old->second != value)
      findings.push_back({name, old == before.end() ? "is new" : "changed"});
  }
  for (const auto& [name, value] : before) {
    if (!now.contains(name)) findings.push_back({name, "is gone"});
  }
  return findings;
}

/// Returns the text of provenance.json before "versions". Only the folder's owner comes after that key.
std::string before_versions(const ShippedAtlas& atlas) {
  const std::string text = atlas.bytes(provenance_name);
  return text.substr(0, text.rfind("\n  \"versions\": "));
}

/// Records which inputs changed, and adds a note if the shipped atlas was baked with other program versions.
/// Returns whether the versions are the only difference between the two provenance files.
bool compare_provenance(const ShippedAtlas& shipped, const ShippedAtlas& fresh, Verdict& verdict) {
  const Provenance before = shipped.provenance();
  const Provenance now = fresh.provenance();
  verdict.inputs = compare_tables(before.inputs, now.inputs);
  if (before.versions == now.versions) return false;
  std::vector<std::string> others;
  for (const auto& [program, version] : before.versions) {
    const auto ours = now.versions.find(program);
    if (ours == now.versions.end() || ours->second != version) others.push_back(fmt::format("{} {}", program, version));
  }
  verdict.diagnostics.push_back(
      {{shipped.path_of(provenance_name)},
       Severity::note,
       "this was baked with other versions" + (others.empty() ? "" : ": " + join(others, ", "))});
  return before_versions(shipped) == before_versions(fresh);
}

void explain_mismatches(const ShippedAtlas& shipped, const ShippedAtlas& fresh,
                        const std::vector<std::string>& differing, Verdict& verdict) {
  // The details need both atlases to be readable. If one is not, the differing files are still listed below.
  bool versions_only = false;
  Diagnostics().attempt([&] { versions_only = compare_provenance(shipped, fresh, verdict); });
  Diagnostics().attempt([&] { verdict.sprites = diff_atlases(shipped.load(), fresh.load()); });
  for (const std::string& name : differing) {
    if (name != provenance_name || !versions_only)
      verdict.files.push_back({name, how_it_differs(name, shipped, fresh)});
  }
}

void check_listed_files(const ShippedAtlas& shipped, Verdict& verdict) {
  if (!shipped.has(manifest_name)) {
    verdict.files.push_back({manifest_name, "is missing"});
    return note_strays(shipped, {}, {}, verdict);
  }
  const BakedAtlas atlas = shipped.load();
  std::set<std::string> listed = {manifest_name, provenance_name};
  for (const auto& [name, facts] : atlas.manifest.files) {
    listed.insert(name);
    if (!atlas.files.contains(name)) {
      verdict.files.push_back({name, "is missing"});
    } else if (atlas.files.at(name) != facts) {
      verdict.files.push_back({name, "does not match the manifest"});
    }
  }
  verdict.files_checked = listed.size();
  std::optional<Provenance> provenance;
  if (shipped.has(provenance_name)) provenance = shipped.provenance();
  if (provenance) listed.insert(provenance->sidecars.begin(), provenance->sidecars.end());
  note_strays(shipped, listed, {}, verdict);
  if (!provenance) {
    verdict.files.push_back({provenance_name, "is missing"});
  } else if (provenance->manifest != atlas.files.at(manifest_name).digest) {
    verdict.files.push_back({manifest_name, "does not match provenance.json"});
  }
}

}  // namespace

Verdict verify(const Project& project, const std::string& name, Progress& progress) {
  Verdict verdict;
  const std::string folder = project.out_of(name);
  const auto compare = [&](AtlasPlan& plan, Workspace& work) {
    const auto lock = ShippedAtlas::lock(project.disk, folder);
    const ShippedAtlas shipped(project.disk, folder);
    Mismatches mismatches(shipped, project);
    const Claimant claimant{.owner = {Owner::Type::rule, name}};
    verdict.diagnostics = write_atlas(plan, claimant.owner, mismatches, work).warnings;
    verdict.files_checked = mismatches.names.size();
    if (const std::vector<std::string> differing = mismatches.fresh.names(); !differing.empty()) {
      explain_mismatches(shipped, ShippedAtlas(project.disk, folder, &mismatches.fresh), differing, verdict);
    }
    note_strays(shipped, mismatches.names, read_ownership(project.disk, folder, claimant).written, verdict);
  };
  const std::vector<Diagnostic> found = with_fresh_plan(project, name, Pinning::obey, progress, compare);
  verdict.diagnostics.insert(verdict.diagnostics.begin(), found.begin(), found.end());
  return verdict;
}

Verdict verify_files(Disk& disk, const std::string& folder) {
  Verdict verdict;
  Diagnostics diagnostics;
  diagnostics.attempt([&] {
    const auto lock = ShippedAtlas::lock(disk, folder);
    check_listed_files(ShippedAtlas(disk, folder), verdict);
  });
  verdict.diagnostics = diagnostics.sorted();
  return verdict;
}

}  // namespace spritebake
