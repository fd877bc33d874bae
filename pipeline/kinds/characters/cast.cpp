#include "kinds/characters/cast.hpp"

#include <algorithm>
#include <set>

#include "engine/tidy_path.hpp"
#include "kinds/characters/figure_folder.hpp"

namespace spritebake::characters {
namespace {

void warn_of_no_frames(const Position& where, std::string_view noun, const std::string& name,
                       Diagnostics& diagnostics) {
  diagnostics.warn(where, fmt::format("the {} {} has a prompt and no frames yet", noun, in_quotes(name)),
                   "make them with `spritebake generate`");
}

/// Reports each of `rules` that has no frames, and takes its folder out of `folders`, which are sorted.
void drop_absent_figures(const FigureRules& rules, std::string_view noun, const SourcePath& source,
                         std::vector<std::string>& folders, Sources& sources) {
  Suggester suggester;
  const auto names = [&] { return Words(folders.begin(), folders.end()); };
  for (const auto& [name, rule] : rules) {
    const bool has_folder = std::ranges::binary_search(folders, name);
    if (has_folder && (rule.prompt.empty() || holds_figure(source / name, sources))) continue;
    if (has_folder) {
      std::erase(folders, name);
      suggester = Suggester();
    }
    if (!rule.prompt.empty()) {
      warn_of_no_frames(rule.position, noun, name, sources.diagnostics());
    } else {
      sources.diagnostics().error(
          rule.position, fmt::format("the {} {} has no folder", noun, in_quotes(name)),
          folders.empty() ? "put its folder in the source, or give it a prompt" : suggester.among(name, names));
    }
  }
}

void report_absent_items(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, Diagnostics& diagnostics) {
  std::set<std::string_view> ids;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) ids.insert(item.id);
  }
  const Suggester suggester;
  const auto names = [&] { return Words(ids.begin(), ids.end()); };
  for (const auto& [id, item] : wardrobe.items) {
    if (ids.contains(id)) continue;
    if (!item.prompt.empty()) {
      warn_of_no_frames(item.position, "item", id, diagnostics);
    } else {
      diagnostics.error(item.position, fmt::format("no body has an item {}", in_quotes(id)),
                        ids.empty() ? "put its frames in a body's items folder" : suggester.among(id, names));
    }
  }
}

bool has_prompts(const Wardrobe& wardrobe) {
  const auto any_in = [](const auto& rules) {
    return std::ranges::any_of(rules, [](const auto& entry) { return !entry.second.prompt.empty(); });
  };
  return any_in(wardrobe.bodies) || any_in(wardrobe.npcs) || any_in(wardrobe.items);
}

/// A project that is still to be generated needs no source folder.
SourcePath source_folder(const Json& source, bool may_be_absent, Sources& sources) {
  const SourcePath path{tidy_path(source.string()), source.key()};
  const bool is_to_come = may_be_absent && !path.path.empty() && sources.kind_of(path) == FileKind::absent;
  return is_to_come ? path : sources.folder(source);
}

}  // namespace

Cast read_cast(const Json& source, const Wardrobe& wardrobe, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const bool is_generated = has_prompts(wardrobe);
  const SourcePath folder = source_folder(source, is_generated, sources);
  std::vector<std::string> names = folders_in(folder, sources);
  if (names.empty() && !is_generated) {
    diagnostics.error(source.position(), "this folder holds no body",
                      "give each body a folder in it, with the folders rotations and walk4");
  }
  drop_absent_figures(wardrobe.bodies, "body", folder, names, sources);
  drop_absent_figures(wardrobe.npcs, "NPC", folder, names, sources);

  Cast cast;
  for (const std::string& name : names) {
    diagnostics.attempt([&] {
      if (wardrobe.npcs.contains(name)) {
        cast.npcs.push_back(read_npc(folder, name, sources));
      } else {
        cast.bodies.push_back(read_body(folder, name, wardrobe, sources));
      }
    });
  }
  report_absent_items(wardrobe, cast.bodies, diagnostics);
  return cast;
}

}  // namespace spritebake::characters
