#include "publish/shipped.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "codecs/encoders.hpp"
#include "platform/files.hpp"
#include "project/project.hpp"

namespace spritebake {

bool ShippedAtlas::has(const std::string& name) const {
  return (replacements_ != nullptr && replacements_->contains(name)) ||
         disk_.stat(path_of(name)).kind == FileKind::file;
}

void ShippedAtlas::list(const std::string& prefix, std::vector<std::string>& names) const {
  for (const FolderEntry& entry : disk_.list(path_of(prefix))) {
    if (entry.kind == FileKind::folder) {
      list(join_path(prefix, entry.name), names);
    } else {
      names.push_back(join_path(prefix, entry.name));
    }
  }
}

std::vector<std::string> ShippedAtlas::file_names() const {
  std::vector<std::string> names;
  if (disk_.stat(folder_).exists()) list("", names);
  std::sort(names.begin(), names.end());
  return names;
}

std::string ShippedAtlas::bytes(const std::string& name) const {
  if (replacements_ != nullptr && replacements_->contains(name)) return replacements_->get(name);
  return read_file(disk_, path_of(name), limits::written_file_bytes).bytes;
}

Image ShippedAtlas::image(const std::string& name) const {
  try {
    return page_encoder_for(name).decode(bytes(name));
  } catch (const Error& error) {
    throw error.at({path_of(name)});
  }
}

Manifest ShippedAtlas::manifest() const {
  return read_manifest(JsonFile(path_of(manifest_name), bytes(manifest_name)).root());
}

Provenance ShippedAtlas::provenance() const {
  return read_provenance(JsonFile(path_of(provenance_name), bytes(provenance_name)).root());
}

BakedAtlas ShippedAtlas::load() const {
  BakedAtlas atlas{.manifest = manifest(), .image = [this](const std::string& name) { return image(name); }};
  std::vector<std::string> names = {manifest_name, provenance_name};
  for (const auto& [name, facts] : atlas.manifest.files) names.push_back(name);
  std::erase_if(names, [&](const std::string& name) { return !has(name); });
  std::vector<FileFacts> facts(names.size());
  parallel_for(names.size(), [&](size_t i) { facts[i] = facts_of_file(bytes(names[i])); });
  for (size_t i = 0; i < names.size(); ++i) atlas.files[names[i]] = facts[i];
  return atlas;
}

std::map<std::string, std::string> atlas_folders(Disk& disk, const std::string& out) {
  if (disk.stat(out).kind != FileKind::folder) throw Error({out}, "there is no such folder", "has it been baked?");
  if (disk.stat(join_path(out, provenance_name)).kind == FileKind::file) return {{"", out}};
  std::map<std::string, std::string> folders;
  for (const std::string& name : Project(disk, {}, ".", out).output_names()) folders[name] = join_path(out, name);
  return folders;
}

}  // namespace spritebake
