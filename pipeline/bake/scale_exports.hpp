// Runs a rule's exports on one scale. Each sees a manifest whose pages are in the format that it takes.
#pragma once

#include <map>

#include "bake/plan.hpp"
#include "exports/exporter.hpp"

namespace spritebake {

class ScaleExports {
 public:
  /// `page_facts` is as for `manifest_head`. All three outlive this object.
  ScaleExports(const AtlasPlan& plan, const ScalePlan& scale, std::span<const FileFacts> page_facts)
      : plan_(plan), scale_(scale), page_facts_(page_facts) {}

  /// Reports each export that cannot be written, and what the others leave out.
  void check(Diagnostics& diagnostics);
  /// The files refer to this object.
  std::vector<ExportedFile> plan();
  /// Comes before the files' text is made.
  void set_files(const FileTable& files);
  /// Made at first need. That of the first format, with no path before its pages' names, is the scale's own.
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
