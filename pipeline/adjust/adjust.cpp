#include "adjust/adjust.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>

#include "adjust/matching.hpp"
#include "adjust/renaming.hpp"
#include "adjust/row_art.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

void warn_of_unusual_colors(const Draft& draft, Diagnostics& diagnostics) {
  for (const auto& [cause, files] : draft.unusual_colors) {
    diagnostics.warn({std::string(*files.begin())},
                     fmt::format("this file has {}{}, so a game shows other colours than a viewer does", cause,
                                 files.size() > 1 ? fmt::format(" (like {} more)", files.size() - 1) : ""),
                     R"(convert it to sRGB, or add "color_profiles": "ignore" to the rule to use the stored values)");
  }
}

/// Adds each variant of every sprite, animation and tileset.
void add_variants(std::span<const Variant> variants, Draft& draft, Diagnostics& diagnostics) {
  if (variants.empty()) return;
  for (const Variant& variant : variants) {
    if (variant.effects.empty() || draft.tilesets.empty()) continue;
    diagnostics.error(variant.where,
                      fmt::format("the tiles of {} cannot grow to hold an outline or a shadow",
                                  in_quotes(draft.tilesets.front().name)),
                      "give the tilesets a rule of their own");
  }
  for (std::vector<DraftRow>* rows : {&draft.sprites, &draft.tilesets}) {
    const size_t originals = rows->size();
    rows->reserve(originals * (1 + variants.size()));
    for (uint32_t number = 1; number <= variants.size(); ++number) {
      for (size_t i = 0; i < originals; ++i) {
        DraftRow& copy = rows->emplace_back((*rows)[i]);
        copy.name.append("@").append(variants[number - 1].name);
        copy.source.variant = number;
        make_room_for(variants[number - 1].effects, copy);
      }
    }
  }
  const Animations originals = draft.animations;
  for (const Variant& variant : variants) {
    const std::string suffix = "@" + variant.name;
    for (auto [name, frames] : originals) {
      for (Frame& frame : frames) frame.sprite += suffix;
      if (!draft.animations.emplace(name + suffix, std::move(frames)).second) {
        diagnostics.error(variant.where, "two animations would be named " + in_quotes(name + suffix),
                          "rename the variant, or the art that has that name");
      }
      if (const int count = repeat_of(draft.repeats, name); count > 0) draft.repeats[name + suffix] = count;
    }
  }
}

void add_tileset_images(std::span<const MapKind> maps, Draft& draft) {
  for (const DraftRow& tileset : draft.tilesets) {
    const Manifest::Tileset entry = tileset_entry(tileset, maps, 1, 0, "");
    for (uint32_t map = 0; map <= maps.size(); ++map) {
      DraftRow& image = draft.images.emplace_back(tileset);
      image.name = map == 0 ? entry.file : entry.maps.at(maps[map - 1].name);
      image.source.map = map;
    }
  }
}

/// Sorts the rows by name, and reports names that clash or that a manifest cannot hold.
std::vector<Row> sorted_rows(std::vector<DraftRow>& drafts, std::string_view noun, Diagnostics& diagnostics) {
  std::vector<uint32_t> order(drafts.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Digest> folded(drafts.size());
  std::vector<uint8_t> is_text(drafts.size());
  const auto comes_first = [&](size_t a, size_t b) {
    const int by_name = drafts[a].name.compare(drafts[b].name);
    return by_name != 0 ? by_name < 0 : drafts[a].origin < drafts[b].origin;
  };
  in_parallel({[&] { std::ranges::stable_sort(order, comes_first); },
               [&] {
                 parallel_for(drafts.size(), [&](size_t i) {
                   folded[i] = hash_bytes(fold_case(drafts[i].name));
                   is_text[i] = is_utf8(drafts[i].name) ? 1 : 0;
                 });
               }});
  FirstIndices first_folded(drafts.size());
  std::vector<Row> rows;
  rows.reserve(drafts.size());
  for (const uint32_t index : order) {
    const size_t at = rows.size();
    const std::string& name = rows.emplace_back(std::move(drafts[index])).name;
    const auto where = [&] { return Position{std::string(drafts[order[at]].origin)}; };
    const size_t alike = first_folded.add(folded[index], at);
    if (is_text[index] == 0) {
      diagnostics.error(where(), "this name is not UTF-8, so a manifest cannot hold it", "rename the file");
    } else if (alike != at && rows[at - 1].name == name) {
      diagnostics.error(
          where(), fmt::format("the {} {} also comes from {}", noun, in_quotes(name), drafts[order[at - 1]].origin),
          "rename one of them");
    } else if (alike != at) {
      diagnostics.warn(where(),
                       fmt::format("the {} {} differs only in letter case from {} of {}", noun, in_quotes(name),
                                   in_quotes(rows[alike].name), drafts[order[alike]].origin),
                       "as files they collide on Windows and macOS; rename one of them");
    }
  }
  return rows;
}

void check_image_names(std::span<const DraftRow> images, Diagnostics& diagnostics) {
  for (const DraftRow& image : images) {
    // A name must not start with a dot, because the journal and the staged files use such names.
    if (is_contained_name(image.name) && !image.name.starts_with('.')) continue;
    diagnostics.error({std::string(image.origin)},
                      fmt::format("{} cannot be a file in the atlas's folder", in_quotes(image.name)),
                      R"(use a name without "..", a backslash or a leading dot)");
  }
}

void check_shifts(const Animations& animations, const Rule& rule, double scale, Diagnostics& diagnostics) {
  if (scale == 1) return;
  Diagnostics found;
  for (const auto& [name, frames] : animations) {
    for (const Frame& frame : frames) {
      if (std::max(std::abs(scaled_length(frame.dx, scale)), std::abs(scaled_length(frame.dy, scale))) <=
          limits::image_side)
        continue;
      found.error(rule.json.at("atlas").at("scales").position(),
                  fmt::format("the animation {} shifts a frame past the limit of {}", in_quotes(name),
                              count_of(limits::image_side, "pixel")),
                  "shift it less, or lower the scale");
    }
  }
  report_at_scale(found, scale, rule.atlas, diagnostics);
}

std::string section_at(const Section& section, const Draft& draft, const Assembly& assembly, double scale,
                       bool is_in_top_folder) {
  if (!section.write) return "";
  const auto new_name = [](const Draft::NewNames& names) {
    return [&names](const std::string& name) {
      const auto found = names.find(composed(name));
      return found != names.end() ? found->second : name;
    };
  };
  const auto has_file = [&](const std::string& name) {
    return std::ranges::binary_search(assembly.images, composed(name), {}, &Row::name);
  };
  return composed(section.write(
      {new_name(draft.new_sprite_names), new_name(draft.new_animation_names), has_file, scale, is_in_top_folder}));
}

}  // namespace

Assembly assemble(const Rule& rule, const UnitReader& reader, const Section& section, std::string_view survey,
                  std::span<const std::string_view> summaries) {
  Diagnostics diagnostics;
  Draft draft{.exclude = rule.exclude, .tracks_names = section.write != nullptr};
  draft.sprites.reserve(summaries.size());
  draft.numbered.reserve(summaries.size());
  add_unit(survey, 0, draft, diagnostics);
  for (uint32_t unit = 0; unit < summaries.size(); ++unit) add_unit(summaries[unit], unit, draft, diagnostics);
  for (const auto& [cause, files] : rule.unusual_colors) draft.unusual_colors[cause].insert(files.begin(), files.end());
  if (rule.warns_of_color_profiles) warn_of_unusual_colors(draft, diagnostics);
  reader.join(draft.numbered, draft.memos, draft.animations, diagnostics);
  size_t frames = 0;
  for (const auto& animation : draft.animations) frames += animation.second.size();
  check_frame_count(frames * rule.copies(), rule.json.position());
  compose_names(draft);

  if (!rule.settings.empty()) apply_settings(rule, draft, diagnostics);
  if (draft.exclude) apply_exclude(*draft.exclude, draft, diagnostics);
  add_variants(rule.variants, draft, diagnostics);
  apply_renaming(rule, draft, diagnostics);
  add_tileset_images(reader.maps, draft);
  std::ranges::move(draft.glyphs, std::back_inserter(draft.sprites));
  if (rule.atlas.separates()) {
    for (DraftRow& row : draft.sprites) {
      row.section = rule.atlas.section_of(row.file_path.empty() ? row.name : composed(row.file_path));
      if (rule.atlas.separates_lossless && row.settings && row.settings->lossless == true)
        row.section += lossless_section;
    }
  }

  check_image_names(draft.images, diagnostics);
  Assembly assembly{sorted_rows(draft.sprites, "sprite", diagnostics),
                    sorted_rows(draft.images, "output file", diagnostics),
                    std::vector<Row>(draft.tilesets.begin(), draft.tilesets.end()),
                    std::move(draft.animations),
                    std::move(draft.repeats),
                    std::move(draft.fonts)};
  for (size_t i = 0; i < rule.atlas.scales.size(); ++i) {
    const double scale = rule.atlas.scales[i].factor;
    check_shifts(assembly.animations, rule, scale, diagnostics);
    assembly.sections.push_back(
        section_at(section, draft, assembly, scale, place_of_scale(rule.atlas, i).folder.empty()));
  }
  assembly.remedy_for_blanks = draft.remedy_for_blanks;
  assembly.diagnostics = diagnostics.sorted();
  assembly.key = key_of_rows(assembly);
  return assembly;
}

void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : found.sorted()) {
    if (scale != 1 || settings.scales.size() > 1) diagnostic.message.insert(0, fmt::format("at scale {}, ", scale));
    diagnostics.add(std::move(diagnostic));
  }
}

}  // namespace spritebake
