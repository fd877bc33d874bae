#include "preview/preview_folder.hpp"

#include <utility>

#include "base/limits.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

/// It lies in data/, so that it goes when the folder is emptied.
constexpr const char* record_file = "data/written.json";

/// By the way from the folder to the project, so that the two can be moved together.
Owner preview_owner(const Project& project, const std::string& folder) {
  Disk& disk = project.disk;
  return {Owner::Type::preview,
          to_hex(hash_bytes(relative_path(disk.real_path(folder), disk.real_path(project.root))))};
}

}  // namespace

PreviewFolder::PreviewFolder(const Project& project, std::string path)
    : disk_(project.disk), path_(std::move(path)), owner_(preview_owner(project, path_)) {
  FileList record = read_file_list(disk_, path_of(record_file)).value_or(FileList());
  if (record.owner != owner_) other_ = record.owner;
  if (!other_) names_ = recorded_ = std::move(record.names);
  std::erase_if(names_, [&](const std::string& name) { return !exists(name); });
}

void PreviewFolder::claim(std::span<const std::string> names) {
  const auto claim_one = [&](const std::string& name) {
    if (!names_.contains(name) && exists(name)) throw foreign_file(path_of(name), other_);
    names_.insert(name);
  };
  for (const std::string& name : names) claim_one(name);
  claim_one(record_file);
}

void PreviewFolder::save_record() {
  if (names_ == recorded_) return;
  make_folders(disk_, parent_of(path_of(record_file)));
  write_file_list(disk_, path_of(record_file), owner_, names_);
  recorded_ = names_;
}

void PreviewFolder::keep_only(const std::function<bool(const std::string&)>& is_wanted) {
  std::erase_if(names_, [&](const std::string& name) {
    if (name == record_file || is_wanted(name) || passes_through_link(disk_, path_, name)) return false;
    disk_.remove(path_of(name));
    return true;
  });
  save_record();
}

bool PreviewFolder::has(const std::string& name) const {
  return names_.contains(name) && disk_.stat(path_of(name)).exists();
}

std::string PreviewFolder::read(const std::string& name) const {
  return has(name) ? read_file(disk_, path_of(name), limits::written_file_bytes).bytes : "";
}

void PreviewFolder::replace(const std::string& name, std::string_view bytes) const {
  replace_file(disk_, path_of(name), bytes);
}

void PreviewFolder::replace_if_other(const std::string& name, std::string_view bytes) const {
  if (read(name) != bytes) replace(name, bytes);
}

}  // namespace spritebake
