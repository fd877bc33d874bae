#include "kinds/sprites/font_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "fonts/bitmap_font.hpp"

namespace spritebake {
namespace {

FontPlan read_font_plan(const Json& entry, const Rule& rule, Diagnostics& diagnostics) {
  constexpr int largest_size = 1024;
  if (entry.key().empty() || entry.key().starts_with('.') || !suits_file_names(entry.key()))
    throw Error(entry.key_position(), "a font's name must suit a file on every system", R"(write, say, "title")");
  entry.check_keys({"file", "size", "characters", "characters_from", "antialias", "sdf", "color", "outline", "shadow"},
                   diagnostics);
  const std::string ending = extension_of(entry.at("file").string());
  FontPlan plan{.entry = &entry,
                .is_bitmap = ending == ".fnt" || ending == ".xml",
                .effects = read_effects(entry, rule.atlas, diagnostics)};
  if (const Json* value = entry.find("color")) plan.color = read_color(*value);
  if (const Json* value = entry.find("characters")) value->string();  // for its error
  const auto refuse = [&](const Words& keys, std::string_view reason) {
    for (const std::string_view key : keys) {
      if (const Json* value = entry.find(key))
        throw Error(value->key_position(), fmt::format("{} cannot go with {}", in_quotes(key), reason), "remove it");
    }
  };
  if (plan.is_bitmap) {
    refuse({"size", "antialias", "sdf"}, "a bitmap font, whose glyphs are drawn already");
    return plan;
  }
  plan.style.size = entry.at("size").number(1, largest_size);
  if (const Json* value = entry.find("antialias")) plan.style.antialias = value->boolean();
  if (const Json* value = entry.find("sdf")) {
    plan.style.spread = value->integer(least_spread, most_spread);
    refuse({"outline", "shadow"}, "a distance field, from which the game's shader draws those");
    if (!plan.style.antialias) refuse({"antialias"}, "a distance field");
  }
  return plan;
}

/// Finds a font's file. The rule may name it by the path that patterns see, or by its path from the project's folder.
SourcePath find_font(const Json& value, std::span<const ArtFile> listed) {
  const std::string wanted = composed(tidy_path(value.string()));
  Words fonts;
  for (const ArtFile& file : listed) {
    if (file.reader != nullptr) continue;
    if (composed(file.path) == wanted || composed(file.source.path) == wanted) return file.source;
    if (has_typeface_name(file.path) || extension_of(file.path) == ".fnt") fonts.push_back(file.path);
  }
  value.fail(fmt::format(R"(there is no font {} under the rule's "source")", in_quotes(wanted)),
             fonts.empty() ? "put its TTF, OTF or FNT file there" : suggest(wanted, fonts));
}

/// Translation files usually lie outside the art folders. So a pattern that starts with a folder, or that is one file's
/// path, is also tried from the project's folder.
std::vector<std::pair<std::string, SourcePath>> texts_in_project(const Json& patterns, Sources& sources) {
  std::vector<std::pair<std::string, SourcePath>> texts;
  for (const Json& pattern : patterns.one_or_many()) {
    const std::string_view text = std::string_view(pattern.string()).substr(pattern.string().starts_with('/') ? 1 : 0);
    const size_t wildcard = text.find_first_of("*?");
    const size_t end = wildcard == std::string_view::npos ? wildcard : text.rfind('/', wildcard);
    if (text.starts_with('!') || text.find('\0') != std::string_view::npos ||
        (wildcard != end && end == std::string_view::npos))
      continue;
    const std::string path = tidy_path(std::string(text.substr(0, end)));
    const SourcePath place{path, join_path("characters_from", path)};
    const FileKind kind = is_absolute(path) ? FileKind::absent : sources.kind_of(place);
    if (kind == FileKind::file) texts.emplace_back(path, place);
    if (kind != FileKind::folder) continue;
    for (const std::string& file : sources.walk(place)) texts.emplace_back(join_path(path, file), place / file);
  }
  return texts;
}

std::vector<SourcePath> find_texts(const Json& value, std::span<const ArtFile> listed, Sources& sources) {
  Patterns patterns(value);
  PatternTable table(patterns);
  std::map<std::string, SourcePath> found;
  const auto offer = [&](const std::string& name, const SourcePath& file) {
    if (reader_for_name(name) == nullptr && !has_typeface_name(name) && table.selects({split(name, '/')}))
      found.emplace(file.path, file);
  };
  for (const ArtFile& file : listed) offer(file.path, file.source);
  for (const auto& [name, file] : texts_in_project(value, sources)) offer(name, file);
  patterns.warn_of_unmatched("text file", "", sources.diagnostics());
  std::vector<SourcePath> texts;
  texts.reserve(found.size());
  for (const auto& [path, file] : found) texts.push_back(file);
  return texts;
}

}  // namespace

std::vector<FontPlan> read_font_plans(const Rule& rule, Diagnostics& diagnostics) {
  std::vector<FontPlan> plans;
  if (const Json* object = rule.json.find("fonts")) {
    diagnostics.attempt([&] {
      for (const Json& entry : object->members())
        diagnostics.attempt([&] { plans.push_back(read_font_plan(entry, rule, diagnostics)); });
    });
  }
  return plans;
}

SourcePath page_of_font(const SourcePath& font, const std::string& page) {
  // Some tools write the whole path that the page had on its author's machine.
  std::string path = tidy_path(page);
  if (!is_contained_name(path)) path = std::string(file_name(path));
  if (!is_contained_name(path))
    throw Error({font.path}, fmt::format("this font's page {} is no file", in_quotes(page)));
  return SourcePath{parent_of(font.path), parent_of(font.label)} / path;
}

std::vector<FontFiles> find_font_files(std::span<const FontPlan> plans, std::vector<ArtFile>& listed,
                                       Sources& sources) {
  std::vector<FontFiles> fonts;
  std::set<std::string> pages;
  for (uint32_t index = 0; index < plans.size(); ++index) {
    sources.diagnostics().attempt([&] {
      const Json& entry = *plans[index].entry;
      FontFiles files{index, find_font(entry.at("file"), listed)};
      if (const Json* value = entry.find("characters_from")) files.texts = find_texts(*value, listed, sources);
      if (plans[index].is_bitmap) {
        const BitmapFont font =
            read_bitmap_font(sources.text_of_any_encoding(files.font, limits::json_bytes), files.font.path);
        for (const auto& [number, page] : font.pages) pages.insert(page_of_font(files.font, page).path);
      }
      fonts.push_back(std::move(files));
    });
  }
  if (!pages.empty()) std::erase_if(listed, [&](const ArtFile& file) { return pages.contains(file.source.path); });
  return fonts;
}

}  // namespace spritebake
