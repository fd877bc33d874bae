#include "bake/write.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "bake/encode.hpp"
#include "bake/scale_exports.hpp"
#include "base/parallel.hpp"
#include "publish/provenance.hpp"

namespace spritebake {
namespace {

/// Names, encodes and writes the files of one scale. The members refer to each other, so it must never be moved.
class ScaleWriter {
 public:
  ScaleWriter(const AtlasPlan& plan, const ScalePlan& scale, Workspace& work)
      : rule_(plan.rule), scale_(scale), work_(work), images_(scale) {
    if (rule_.atlas.hashes_page_names()) images_.name_pages(page_facts_ = encoder().page_facts());
    for (ExportedFile& file : planner_.emplace(plan, scale, page_facts_).plan())
      (file.revise ? sidecars_ : exports_).push_back(std::move(file));
  }

  void add_sidecar_names(std::set<std::string>& names) const {
    for (const ExportedFile& file : sidecars_) names.insert(scale_.place.path_of(file.name));
  }

  /// Adds the text that each sidecar should have to `revised`.
  /// `present` and `revised` are keyed by paths within the atlas's `folder`.
  void revise_sidecars(const Sidecars& present, const std::string& folder, Sidecars& revised,
                       std::vector<Diagnostic>& warnings) const {
    Sidecars within;
    for (const auto& [path, text] : present) {
      if (path == scale_.place.path_of(std::string(file_name(path)))) within.emplace(file_name(path), text);
    }
    for (const ExportedFile& file : sidecars_) {
      const std::string path = scale_.place.path_of(file.name);
      Diagnostics found;
      found.attempt([&] { revised[path] = file.revise(within, found); });
      for (Diagnostic& diagnostic : found.sorted()) {
        diagnostic.position = {join_path(folder, path)};
        if (diagnostic.severity == Severity::error)
          throw Error(diagnostic.position, diagnostic.message, diagnostic.note);
        warnings.push_back(std::move(diagnostic));
      }
    }
  }

  /// Adds the names of this scale's files to `names`. Throws an Error if a name is already taken.
  void add_names(std::set<std::string>& names) const {
    const auto add = [&](const std::string& name) {
      if (!names.insert(name).second)
        rule_.json.fail("two files of this atlas would be named " + in_quotes(name),
                        R"(give an export another "file")");
    };
    add(scale_.place.manifest_path());
    std::set<std::string> pages;
    for (const PagePlan& page : images_.all().first(images_.page_count())) pages.insert(page.file);
    std::ranges::for_each(pages, add);
    for (const PagePlan& image : images_.all().subspan(images_.page_count())) add(image.file);
    for (const ExportedFile& file : exports_) add(scale_.place.path_of(file.name));
    for (const ExportedFile& file : sidecars_) add(scale_.place.path_of(file.name));
  }

  /// Encodes the images and runs the exports. Adds the results to `files` and `written`.
  void write(Output& output, FileTable& files, WrittenAtlas& written) {
    in_parallel({[&] { own_files_ = encoder().write(output); }, [&] { update_lists(); }});
    write_exports(output);
    files.insert(own_files_.begin(), own_files_.end());
    for (const PagePlan& page : images_.all().first(images_.page_count()))
      written.summary.page_bytes += files.at(page.file).bytes;
    std::ranges::copy(encoder().new_pages(), std::back_inserter(written.new_pages));
    written.resumed += encoder().resumed();
  }

  /// Call this after `write`. The first scale's manifest lists all the atlas's `files`.
  /// The manifest of any other scale lists only that scale's files.
  std::string manifest_text(const FileTable& files) const {
    Manifest head = manifest_head(scale_, page_facts_, 0);
    head.files = scale_.art.index() == 0 ? files : from_own_folder();
    return write_manifest(head, scale_.table.lists);
  }

 private:
  void update_lists() {
    ScaleTable& table = scale_.table;
    if (const Digest key = lists_key(scale_); std::exchange(table.lists_key, key) != key)
      table.lists = write_lists(planner_->manifest());
  }

  /// The encoder is created on first use, so that it can plan its pages while the manifest's lists are being written.
  ImageEncoder& encoder() {
    const auto pixels = [this](size_t image, size_t row) { return images_.pixels(image, row, work_.pixels); };
    return encoder_ ? *encoder_ : encoder_.emplace(images_.all(), images_.page_count(), rule_.atlas, pixels, work_);
  }

  /// Returns the scale's files, keyed by paths relative to the scale's folder.
  FileTable from_own_folder() const {
    const size_t prefix = scale_.place.path_of("").size();
    FileTable files;
    for (const auto& [path, facts] : own_files_) files.emplace(path.substr(prefix), facts);
    return files;
  }

  void write_exports(Output& output) {
    planner_->set_files(from_own_folder());
    std::vector<FileFacts> facts(exports_.size());
    parallel_for(exports_.size(), [&](size_t i) {
      facts[i] = output.offer(scale_.place.path_of(exports_[i].name), exports_[i].text());
    });
    for (size_t i = 0; i < exports_.size(); ++i) own_files_[scale_.place.path_of(exports_[i].name)] = facts[i];
  }

  const Rule& rule_;
  const ScalePlan& scale_;
  Workspace& work_;
  ScaleImages images_;
  std::optional<ImageEncoder> encoder_;
  /// Empty unless the pages' names contain their digests.
  std::vector<FileFacts> page_facts_;
  std::optional<ScaleExports> planner_;
  std::vector<ExportedFile> exports_;
  std::vector<ExportedFile> sidecars_;
  /// The scale's files, keyed by paths within the atlas's folder.
  FileTable own_files_;
};

}  // namespace

WrittenAtlas write_atlas(AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work) {
  std::deque<ScaleWriter> scales;
  std::set<std::string> names = {provenance_name};
  std::set<std::string> sidecars;
  for (const ScalePlan& scale : plan.scales) {
    scales.emplace_back(plan, scale, work).add_names(names);
    scales.back().add_sidecar_names(sidecars);
  }
  WrittenAtlas written{summarise(plan)};
  const Sidecars present = output.sidecars(sidecars);
  Sidecars revised;
  for (const ScaleWriter& scale : scales) scale.revise_sidecars(present, output.folder(), revised, written.warnings);
  output.expect(std::move(names));
  for (const auto& [name, text] : revised) output.offer(name, text);

  FileTable files;
  const auto write_scales = [&] {
    // The scales are written in reverse order, because the first scale's manifest lists the other scales' files.
    for (size_t i = scales.size(); i-- > 0;) {
      scales[i].write(output, files, written);
      const std::string name = plan.scales[i].place.manifest_path();
      if (i > 0) files[name] = output.offer(name, scales[i].manifest_text(files));
    }
  };
  std::string inputs;
  in_parallel({write_scales, [&] { inputs = write_inputs(work.reader.inputs()); }});
  const std::string manifest = scales.front().manifest_text(files);
  const FileFacts facts = facts_of_file(manifest);
  // Freeing a large atlas's plans takes about as long as writing a file, so that runs in parallel too.
  in_parallel({[&] { scales.clear(); }, [&] { output.offer(manifest_name, manifest, facts); },
               [&] {
                 output.offer(provenance_name, write_provenance(inputs, {plan.rule.atlas, owner, facts.digest, files,
                                                                         sidecars, work.reader.inputs()}));
               }});
  written.summary.loose_files = files.size() - written.summary.pages;
  return written;
}

}  // namespace spritebake
