#include "bake/scale_exports.hpp"

#include "exports/bmfont.hpp"
#include "exports/run_time.hpp"

namespace spritebake {

const Manifest& ScaleExports::manifest(size_t format, const std::string& image_path) {
  const auto [found, is_new] = manifests_.try_emplace({format, image_path});
  Manifest& manifest = found->second;
  if (!is_new) return manifest;
  add_lists(manifest = manifest_head(scale_, page_facts_, format), scale_, format);
  for (Manifest::Page& page : manifest.pages) {
    page.file.insert(0, image_path);
    for (auto& [map, file] : page.maps) file.insert(0, image_path);
  }
  return manifest;
}

void ScaleExports::set_files(const FileTable& files) {
  for (auto& [key, manifest] : manifests_) {
    for (const auto& [name, facts] : files) manifest.files[key.second + name] = facts;
  }
}

ExportRequest ScaleExports::request_for(const Json& entry, const PageChoice& choice) {
  const Rule& rule = plan_.rule;
  ExportRequest request{rule.name,
                        manifest(choice.format, read_image_path(entry)),
                        rule.atlas,
                        entry.is_object() ? &entry : nullptr,
                        rule.atlas.formats[choice.format],
                        choice.names_format};
  request.home = rule.home;
  request.suffix = scale_.place.suffix;
  if (const auto found = plan_.templates.find(&entry); found != plan_.templates.end()) {
    request.template_path = found->second.first;
    request.template_text = found->second.second;
  }
  return request;
}

void ScaleExports::check(Diagnostics& diagnostics) {
  for (const auto& [format, entry] : plan_.rule.exports) {
    const Exporter* exporter = find_exporter(format);
    if (exporter == nullptr) continue;
    try {
      for (const PageChoice& choice : choose_pages(*exporter, *entry, plan_.rule.atlas)) {
        ExportRequest request = request_for(*entry, choice);
        request.is_check = true;
        bool can_be_written = true;
        for (Diagnostic& mismatch : find_mismatches(*exporter, request)) {
          can_be_written = can_be_written && mismatch.severity != Severity::error;
          mismatch.position = entry->position();
          diagnostics.add(std::move(mismatch));
        }
        if (can_be_written) exporter->plan(request);
      }
      plan_composer(*exporter, *entry, has_run_time_part());
    } catch (const Error& error) {
      diagnostics.add((error.diagnostic().position.file.empty() ? error.at(entry->position()) : error).diagnostic());
    }
  }
}

std::vector<ExportedFile> ScaleExports::plan() {
  std::vector<ExportedFile> files;
  if (!plan_.table.assembly.fonts.empty()) files = plan_font_files(manifest(), scale_.place.suffix, FontForm::text);
  if (!plan_.rule.unbaked_variants.empty()) files.push_back(plan_variant_lookup(manifest()));
  for (const auto& [format, entry] : plan_.rule.exports) {
    const Exporter* exporter = find_exporter(format);
    if (exporter == nullptr) continue;
    for (const PageChoice& choice : choose_pages(*exporter, *entry, plan_.rule.atlas))
      std::ranges::move(exporter->plan(request_for(*entry, choice)), std::back_inserter(files));
    for (ExportedFile& file : plan_composer(*exporter, *entry, has_run_time_part())) {
      if (scale_.art.index() == 0 && std::ranges::count(files, file.name, &ExportedFile::name) == 0)
        files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace spritebake
