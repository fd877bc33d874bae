#include "switching/tps_sources.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/path.hpp"
#include "codecs/decoders.hpp"
#include "documents/document.hpp"
#include "sources/patterns.hpp"

namespace spritebake {

TpsSources::TpsSources(const SettingsFile& file, OldSettings& old, std::span<const std::string> lists,
                       Diagnostics& diagnostics)
    : file_(file), diagnostics_(diagnostics) {
  const bool keeps_folder_names = old.flag("prependSmartFolderName");
  std::vector<std::string> files;
  for (const std::string& list : lists) {
    for (const std::string& typed : old.list(list)) {
      if (const std::optional<ArtSurvey> art = file.survey(file.find(typed))) {
        add_folder(*art, keeps_folder_names ? file.folder_name(file.find(typed)) + "/" : "");
      } else {
        files.push_back(typed);
      }
    }
  }
  for (const std::string& typed : files) add_file(typed);
  if (sources_.empty()) throw no_art_error(file);
  for (const std::string& typed : old.list("ignoreFileList")) ignore(typed);
}

std::string TpsSources::path_of(const std::string& typed) const {
  const std::string path = file_.find(typed);
  return file_.read_start(path).empty() ? "" : file_.source_of_file(path);
}

const std::string* TpsSources::name_of(const std::string& typed) const {
  const auto found = names_.find(path_of(typed));
  return found != names_.end() ? &found->second : nullptr;
}

void TpsSources::add_folder(const ArtSurvey& art, const std::string& prefix) {
  // We read these file types and TexturePacker skips them, so the rule excludes them.
  const Words only_ours = {".qoi", ".jfif", ".jpe", ".apng", ".ase", ".aseprite", ".psb", ".ora", ".kra"};
  sources_[prefix].insert(art.source);
  for (const std::string& file : art.files) {
    if (const std::string ending = extension_of(file); std::ranges::count(only_ours, ending) > 0) {
      excluded_.insert("*" + ending);
    } else if (reader_for_name(file) != nullptr) {
      names_[join_path(art.source, file)] = prefix + file;
    }
  }
}

void TpsSources::add_file(const std::string& typed) {
  const std::string path = path_of(typed);
  if (path.empty() || reader_for_name(path) == nullptr) return warn_of_lost_art(file_, file_.find(typed), diagnostics_);
  const std::string name(file_name(path));
  // A listed folder may already include this file under the same name.
  if (const auto [known, is_new] = names_.emplace(path, name); !is_new && known->second == name) return;
  sources_[""].insert(path);
  single_files_.insert(path);
}

void TpsSources::leave_out(const std::string& path) {
  const auto known = names_.find(path);
  if (known == names_.end()) return;
  if (single_files_.erase(path) > 0) {
    sources_.at("").erase(path);
    if (sources_.at("").empty()) sources_.erase("");
  } else {
    excluded_.insert(pattern_for(known->second));
  }
  names_.erase(known);
}

/// Excludes an entry of the ignore list. A path that names no art is skipped, because the bake would warn about a
/// pattern that matches nothing.
void TpsSources::ignore(const std::string& typed) {
  if (typed.find_first_of("*?") != std::string::npos) {
    excluded_.insert(typed.starts_with("*/") ? "*" + typed : typed);
  } else if (const std::optional<ArtSurvey> art = file_.survey(file_.find(typed))) {
    for (const std::string& image : art->images) leave_out(join_path(art->source, image));
  } else {
    leave_out(path_of(typed));
  }
}

bool TpsSources::leave_out_sheet(const std::string& typed) {
  const std::string path = path_of(typed);
  leave_out(path);
  return !path.empty();
}

void TpsSources::write(JsonWriter& rule) const {
  if (sources_.empty()) throw Error({file_.path}, "this file ignores all the art that it lists");
  write_source(sources_, rule);
  if (!excluded_.empty()) rule.key("exclude").list(excluded_);
}

}  // namespace spritebake
