// Runs a rule's exports on one scale. Each export sees a manifest whose pages are in the format that the export uses.
#pragma once

#include <map>

#include "bake/plan.hpp"
#include "exports/exporter.hpp"

namespace spritebake {

class ScaleExports {
 public:
  /// `page_facts` is the `pages` argument of `manifest_head`. All three arguments must outlive this object.
  ScaleExports(const AtlasPlan& plan, const ScalePlan& scale, std::span<const FileFacts> page_facts)
      : plan_(plan), scale_(scale), page_facts_(page_facts) {}

  /// Reports each export that cannot be written, and what the others leave out.
  void check(Diagnostics& diagnostics);
  /// Returns the files to export. They refer to this object, so it must outlive them.
  std::vector<ExportedFile> plan();
  /// Adds the file table to the manifests. Call this before generating the text of the exported files.
  void set_files(const FileTable& files);
  /// Returns the manifest for one format, with `image_path` in front of each page's name. It is built on first use.
  /// The default arguments give the scale's own manifest.
  const Manifest& manifest(size_t format = 0, const std::string& image_path = {});

 private:
  /// Whether a game has looks to compose or variants to apply.
  bool has_run_time_part() const {
    return plan_.rule.kind.is_composed_at_run_time || !plan_.rule.unbaked_variants.empty();
  }

  ExportRequest request_for(const Json& entry, const PageChoice& choice);

  const AtlasPlan& plan_;
  const ScalePlan& scale_;
  std::span<const FileFacts> page_facts_;
  std::map<std::pair<size_t, std::string>, Manifest> manifests_;
};

}  // namespace spritebake
