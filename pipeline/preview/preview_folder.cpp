#include "preview/preview_folder.hpp"

#include <utility>

#include "base/limits.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

/// The record is in data/, so that it is deleted when the folder is emptied.
constexpr const char* record_file = "data/written.json";

/// The owner's name is two digests: one of the relative path from the folder to the project, and one of the project's
/// absolute path.
Owner preview_owner(const Project& project, const std::string& folder) {
  const std::string root = project.disk.real_path(project.root);
  return {Owner::Type::preview,
          to_hex(hash_bytes(relative_path(project.disk.real_path(folder), root))) + " " + to_hex(hash_bytes(root))};
}

/// The owners match if either digest does. So the folder can be moved alone, or together with the project.
bool is_same_project(const Owner& one, const Owner& other) {
  const Words first = split(one.name, ' ');
  const Words second = split(other.name, ' ');
  return one.type == other.type && !first.empty() && (first.front() == second.front() || first.back() == second.back());
}

}  // namespace

PreviewFolder::PreviewFolder(const Project& project, std::string path)
    : disk_(project.disk), path_(std::move(path)), owner_(preview_owner(project, path_)) {
  FileList record = read_file_list(disk_, path_of(record_file)).value_or(FileList());
  if (record.owner && !is_same_project(*record.owner, owner_)) other_ = record.owner;
  if (!other_) names_ = std::move(record.names);
  if (record.owner == owner_) recorded_ = names_;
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
