#include "preview/path_hider.hpp"

#include <utility>

#include "base/path.hpp"

namespace spritebake {
namespace {

/// What may stand before a path in a message, and what may stand after one.
constexpr std::string_view path_openers = " \n\"'`(";
constexpr std::string_view path_closers = " \n\"'`),;:";

/// Whether a path points outside the project. Rules move between systems, so this knows the roots of all systems.
bool leaves_project(std::string_view path) {
  const bool has_drive = path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
  return has_drive || path.starts_with('/') || path.starts_with("\\\\") || path.starts_with("~/") ||
         path.starts_with("../") || path.starts_with("..\\");
}

std::string last_name_of(std::string_view path) {
  path = path.substr(0, path.find_last_not_of("/\\") + 1);
  return ".../" + std::string(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace

PathHider::PathHider(const Project& project, std::span<const Observation> inputs) {
  const auto add = [&](const std::string& path, const std::string& shown) {
    if (leaves_project(path) && path != root_of(path) && known_start(path) == nullptr) shown_.emplace(path, shown);
  };
  for (const auto& [folder, shown] :
       {std::pair(project.root, ""), {project.out, default_out_folder}, {project.cache, default_cache_folder}}) {
    add(folder, shown);
    add(normal_path(project.disk.absolute(folder)), shown);
    add(project.disk.real_path(folder), shown);
  }
  for (const Observation& input : inputs) {
    if (!leaves_project(input.source.path)) continue;
    // Strip the trailing names that the path and the label share. That leaves the path in the rule, and its key.
    auto [path, label] = input.source;
    while (parent_of(label) != "." && parent_of(label) != label && file_name(path) == file_name(label)) {
      path = parent_of(path);
      label = parent_of(label);
    }
    if (!label.empty() && !leaves_project(label)) add(path, label);
  }
}

const std::pair<const std::string, std::string>* PathHider::known_start(std::string_view text) const {
  for (const auto& known : shown_) {
    if (!text.starts_with(known.first)) continue;
    const std::string_view rest = text.substr(known.first.size());
    if (rest.empty() || rest.front() == '/' || path_closers.find(rest.front()) != std::string_view::npos) return &known;
  }
  return nullptr;
}

std::string PathHider::in_path(const std::string& path) const {
  if (!leaves_project(path)) return path;
  const auto* known = known_start(path);
  const std::string rest = known != nullptr ? path.substr(known->first.size()) : path;
  if (known == nullptr || !(rest.empty() || rest.starts_with('/')) || rest.starts_with("/../"))
    return last_name_of(path);
  if (!known->second.empty()) return known->second + rest;
  return rest.size() > 1 ? rest.substr(1) : ".";
}

std::string PathHider::in_text(std::string_view text) const {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const char before = at == 0 ? ' ' : text[at - 1];
    const std::string_view rest = text.substr(at);
    if (path_openers.find(before) == std::string_view::npos || !leaves_project(rest)) {
      result += text[at++];
      continue;
    }
    // A space ends the path, unless it is inside double quotes or part of a known folder. Starting the search at 3
    // skips the colon of a drive such as "C:/".
    const auto* known = known_start(rest);
    const size_t end =
        before == '"' ? rest.find('"') : rest.find_first_of(path_closers, known != nullptr ? known->first.size() : 3);
    const std::string path(rest.substr(0, end));
    // A lone slash, or one with a single name such as the pattern "/*.png", tells nothing of the machine.
    const bool is_harmless = known == nullptr && (path.rfind('/') == 0 || rest.starts_with("/ "));
    result += is_harmless ? path : in_path(path);
    at += path.size();
  }
  return result;
}

std::vector<Diagnostic> PathHider::hide(std::span<const Diagnostic> diagnostics) const {
  std::vector<Diagnostic> hidden(diagnostics.begin(), diagnostics.end());
  for (Diagnostic& one : hidden) {
    one.position.file = in_path(one.position.file);
    one.message = in_text(one.message);
    one.note = in_text(one.note);
  }
  return hidden;
}

}  // namespace spritebake
