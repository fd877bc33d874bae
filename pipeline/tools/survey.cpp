#include "start/survey.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "engine/fresh.hpp"
#include "image/png_reader.hpp"

namespace spritebake {

Survey::Survey(const Project& project, std::string source, Progress& progress)
    : project_(project), source_(std::move(source)) {
  const auto walk = [&](Workspace& work) { files_ = work.sources.walk({source_, "source"}); };
  for (const Diagnostic& found : with_fresh_workspace(project, "", progress, walk)) {
    if (found.severity == Severity::error) throw Error(found.position, found.message, found.note);
  }
  for (const std::string& file : files_) {
    if (ending_of(file) == ".png" && project.disk.stat(path_of(file)).kind == FileKind::file) images_.push_back(file);
  }
}

std::string Survey::path_of(const std::string& file) const {
  return join_path(join_path(project_.root, source_), file);
}

bool Survey::holds_hats() const {
  bool is_any_animated = false;
  for (const std::string& image : images_) {
    const Size size = declared_png_size(read_start(project_.disk, path_of(image), 24));
    const bool is_animated = size == Size{64, 512} || size == Size{128, 512};
    if (!is_animated && size != Size{32, 32} && size != Size{64, 32}) return false;
    is_any_animated = is_any_animated || is_animated;
  }
  // The static sizes are common among plain sprites.
  return is_any_animated;
}

bool Survey::holds_formulas() const {
  return images_.empty() && std::any_of(files_.begin(), files_.end(), [&](const std::string& file) {
           bool has_color = false;
           if (ending_of(file) != ".json") return false;
           Diagnostics().attempt([&] {
             const JsonFile json(file, read_file(project_.disk, path_of(file), limits::json_bytes).bytes);
             has_color = json.root().is_object() && json.root().find("color") != nullptr;
           });
           return has_color;
         });
}

std::string_view Survey::likely_kind() const {
  if (std::ranges::count(files_, "dicts/pelt_to_recipe.json") > 0) return "pelts";
  const bool has_body = std::any_of(images_.begin(), images_.end(),
                                    [](const std::string& image) { return image.ends_with("/rotations/south.png"); });
  if (has_body) return "characters";
  if (holds_hats()) return "hats";
  return holds_formulas() ? "textures" : "sprites";
}

JsonMembers Survey::keys_for(std::string_view kind) const {
  JsonMembers keys;
  keys.emplace_back("source", json_string(source_));
  if (kind == "textures") {
    keys.emplace_back("sizes", R"({"tile": [64, 64]})");
    const std::string shared = "definitions.json";
    if (std::ranges::count(files_, shared) > 0)
      keys.emplace_back("definitions", json_string(join_path(source_, shared)));
  } else if (kind == "layers") {
    JsonMembers stacks;
    for (const std::string& image : images_) {
      stacks.emplace_back(without_ending(image), fmt::format(R"([{{"image": {}}}])", json_string(image)));
    }
    keys.emplace_back("sprites", json_object_lines(std::move(stacks), 1));
  }
  return keys;
}

std::string path_from_project(const Project& project, const std::string& folder) {
  namespace fs = std::filesystem;
  const fs::path root = fs::absolute(project.root.empty() ? "." : project.root) / "";
  // As spelled if that stays in the project, so that a link to the art remains part of the path.
  fs::path path = (fs::absolute(folder) / "").lexically_normal().lexically_relative(root.lexically_normal());
  if (*path.begin() == "..") path = fs::relative(folder, root);
  std::string text = path.generic_string();
  if (text.ends_with('/')) text.pop_back();
  return text;
}

}  // namespace spritebake
