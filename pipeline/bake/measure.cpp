#include "bake/measure.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <variant>

#include <numeric>
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

/// Files are listed by their paths, which puts "a-1.png" before "a.png". So most sprites are in order or nearly so,
/// and only those that must move are moved.
void sort_by_name(std::vector<NamedRecipe>& all) {
  const auto key = [&](size_t i) { return std::tie(all[i].name, all[i].origin); };
  std::vector<size_t> from(all.size());
  std::iota(from.begin(), from.end(), 0);
  if (std::ranges::is_sorted(from, {}, key)) return;
  std::ranges::stable_sort(from, {}, key);
  for (size_t start = 0; start < all.size(); ++start) {
    size_t at = start;
    for (; from[at] != start; at = std::exchange(from[at], at)) std::swap(all[at], all[from[at]]);
    from[at] = at;
  }
}

void sort_and_check(std::vector<NamedRecipe>& all, std::string_view noun, Diagnostics& diagnostics) {
  sort_by_name(all);
  std::vector<Digest> folded(all.size());
  parallel_for(all.size(), [&](size_t i) { folded[i] = hash_bytes(fold_case(all[i].name)); });
  FirstIndices first_folded(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const NamedRecipe& one = all[i];
    const NamedRecipe& alike = all[first_folded.add(folded[i], i)];
    if (!is_utf8(one.name)) {
      diagnostics.error({one.origin}, "this name is not UTF-8, so a manifest cannot hold it", "rename the file");
    } else if (i > 0 && all[i - 1].name == one.name) {
      diagnostics.error({one.origin},
                        fmt::format("the {} {} also comes from {}", noun, in_quotes(one.name), all[i - 1].origin),
                        "rename one of them");
    } else if (&alike != &one) {
      diagnostics.warn({one.origin},
                       fmt::format("the {} {} differs only in letter case from {} of {}", noun, in_quotes(one.name),
                                   in_quotes(alike.name), alike.origin),
                       "as files they collide on Windows and macOS; rename one of them");
    }
  }
}

}  // namespace

void sort_and_check_names(Description& description, Diagnostics& diagnostics) {
  sort_and_check(description.sprites, "sprite", diagnostics);
  sort_and_check(description.loose_images, "output file", diagnostics);
  for (const NamedRecipe& image : description.loose_images) {
    // Hidden names are the journal's and the staged files'.
    if (is_contained_name(image.name) && !image.name.starts_with('.')) continue;
    diagnostics.error({image.origin}, fmt::format("{} cannot be a file in the atlas's folder", in_quotes(image.name)),
                      R"(use a name without "..", a backslash or a leading dot)");
  }
}

void report_oversize(std::span<const Oversize> sprites, const AtlasSettings& settings, Diagnostics& diagnostics) {
  std::map<std::string_view, std::vector<const Oversize*>> by_origin;
  for (const Oversize& one : sprites) by_origin[one.sprite->origin].push_back(&one);
  for (const auto& [origin, oversize] : by_origin) {
    const Oversize& first = *oversize.front();
    const bool is_whole = first.size == first.sprite->recipe->size;
    diagnostics.error(
        {std::string(origin)},
        fmt::format("the sprite {} is {}{}{}, and a page {}at most {}{}", in_quotes(first.sprite->name),
                    first.is_lower_bound && !is_whole ? "at least " : "", to_string(first.size),
                    is_whole ? "" : " when trimmed", settings.border > 0 && !settings.own_pages ? "holds " : "",
                    to_string(settings.own_pages ? Size{settings.longest_side(), settings.longest_side()}
                                                 : settings.largest_sprite()),
                    oversize.size() > 1 ? fmt::format("; {} more from here are too large", oversize.size() - 1) : ""),
        settings.own_pages
            ? "make it smaller"
            : R"(make it smaller, raise "max_size" in the rule's "atlas", or add "oversize": "own_page" there)");
  }
}

void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics) {
  if (layout.pages.size() > 1 && rule.atlas.page_name.find("{page}") == std::string::npos &&
      !rule.atlas.hashes_page_names()) {
    diagnostics.error(rule.json.at("atlas").at("page_name").position(),
                      fmt::format("this is one name, and the atlas needs {}", count_of(layout.pages.size(), "page")),
                      "put {page} in it");
  }
  const auto allowed = static_cast<size_t>(rule.atlas.max_pages);
  if (allowed == 0 || layout.pages.size() <= allowed) return;
  diagnostics.error(rule.json.at("atlas").at("max_pages").position(),
                    fmt::format("this atlas needs {}, and may have {}", count_of(layout.pages.size(), "page"), allowed),
                    R"(raise "max_size" or "max_pages", move sprites to another rule or, if it is pinned, repack it)");
}

namespace {

bool is_trimmed(const NamedRecipe& sprite, const AtlasSettings& settings) {
  const SpriteSettings* own = sprite.settings.get();
  return own == nullptr ? settings.trim : !own->borders && own->trim.value_or(settings.trim);
}

bool fits(Size size, const NamedRecipe& sprite, const AtlasSettings& settings) {
  const int margins = 2 * settings.trim_margin;
  size = {std::min(size.w + margins, sprite.recipe->size.w), std::min(size.h + margins, sprite.recipe->size.h)};
  return settings.can_store(size, settings.may_turn(sprite.settings.get()));
}

/// What a page would have to hold of a sprite whose untrimmed size is too large. Any size that fits means that it does.
Oversize stored_size(const NamedRecipe& sprite, const AtlasSettings& settings, Workspace& work) {
  const Node& recipe = *sprite.recipe;
  if (!is_trimmed(sprite, settings)) return {&sprite, recipe.size};
  std::optional<Size> known;
  if (const auto facts = work.cache.fact(recipe.key)) known = ByteReader(*facts).get<PatchFacts>().box.size();
  if (known && fits(*known, sprite, settings)) return {&sprite, *known};
  // This comes before the cache's answer, so that the message is the same warm and cold.
  const auto* scale = std::get_if<node::Scale>(&recipe.operation);
  if (scale != nullptr && recipe.size.w >= scale->input->size.w && recipe.size.h >= scale->input->size.h) {
    const Size least = least_visible_size(*work.pixels.draw(*scale->input), recipe.size, scale->filter);
    const bool is_exact = scale->filter == ScaleFilter::nearest;
    if (is_exact || !fits(least, sprite, settings)) return {&sprite, least, !is_exact};
  }
  return {&sprite, known ? *known : work.pixels.measure(recipe).box.size()};
}

}  // namespace

void apply_trimming(Description& description, const AtlasSettings& settings) {
  if (settings.trim_threshold == 0 && !settings.keeps_hidden_color) return;
  for (NamedRecipe& sprite : description.sprites) {
    if (is_trimmed(sprite, settings)) sprite.recipe = trimmed_above(sprite.recipe, settings.trim_threshold);
    if (settings.keeps_hidden_color) sprite.recipe = exact(sprite.recipe);
  }
}

std::vector<Oversize> find_oversize(const Description& description, const AtlasSettings& settings, Workspace& work) {
  std::vector<Oversize> found;
  for (const NamedRecipe& sprite : description.sprites) {
    if (!fits(sprite.recipe->size, sprite, settings)) found.push_back({&sprite});
  }
  parallel_for(found.size(), [&](size_t i) { found[i] = stored_size(*found[i].sprite, settings, work); });
  std::erase_if(found, [&](const Oversize& one) { return fits(one.size, *one.sprite, settings); });
  return found;
}

void run_jobs(std::span<const WatchedJob> jobs, Workspace& work) {
  work.progress.begin_stage("analysing", jobs.size());
  parallel_for(jobs.size(), [&](size_t i) {
    for (const JobNote& note : work.pixels.notes(*jobs[i].job)) {
      if (jobs[i].report) work.diagnostics.add(jobs[i].report(note));
    }
    work.progress.advance();
  });
}

const NamedRecipe& measured_recipe(const Description& description, size_t index) {
  const size_t sprites = description.sprites.size();
  return index < sprites ? description.sprites[index] : description.loose_images[index - sprites];
}

std::vector<PatchFacts> measure_facts(const Description& description, std::span<const size_t> entries,
                                      Workspace& work) {
  const auto recipe = [&](size_t i) -> const Node& { return *measured_recipe(description, entries[i]).recipe; };
  std::vector<PatchFacts> facts(entries.size());
  std::vector<uint8_t> is_known(entries.size());
  parallel_for(entries.size(), [&](size_t i) {
    if (const std::optional<std::string_view> stored = work.cache.fact(recipe(i).key)) {
      facts[i] = ByteReader(*stored).get<PatchFacts>();
      is_known[i] = 1;
    }
  });
  // Of the sprites that share a recipe with no result, the first is rendered and the others copy its facts.
  FirstIndices first_with_key(static_cast<size_t>(std::ranges::count(is_known, 0)));
  std::vector<Digest> keys;
  std::vector<size_t> to_render;
  std::vector<std::pair<size_t, size_t>> copies;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (is_known[i] != 0) continue;
    if (entries[i] < description.sprites.size()) work.remade_sprites.push_back(&description.sprites[entries[i]]);
    const size_t first = first_with_key.add(recipe(i).key, i);
    if (first == i) {
      keys.push_back(recipe(i).key);
      to_render.push_back(i);
    } else {
      copies.emplace_back(i, first);
    }
  }
  work.counters.invalidated = work.remade_sprites.size();
  work.counters.resumed += work.pending.begin(keys);

  work.progress.begin_stage("rendering", to_render.size());
  parallel_for(to_render.size(), [&](size_t job) {
    const size_t i = to_render[job];
    facts[i] = work.pixels.measure(recipe(i));
    work.cache.put_fact(keys[job], bytes_of(std::span(&facts[i], 1)));
    work.progress.advance();
  });
  work.cache.commit_facts();
  for (const auto& [copy, original] : copies) facts[copy] = facts[original];
  return facts;
}

std::vector<Sprite> measure(const Description& description, const AtlasSettings& settings, Workspace& work) {
  std::vector<size_t> all(description.sprites.size() + description.loose_images.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<PatchFacts> facts = measure_facts(description, all, work);
  std::vector<Sprite> sprites(all.size());
  parallel_for(sprites.size(), [&](size_t i) {
    const NamedRecipe& named = measured_recipe(description, i);
    const Rect whole = rect_of(facts[i].size);
    const Rect& box = facts[i].box;
    sprites[i] = {named.name, facts[i],
                  !is_trimmed(named, settings) ? whole
                  : box.empty()                ? box
                                               : intersect(grown(box, settings.trim_margin), whole),
                  settings.may_turn(named.settings.get())};
    if (settings.separates())
      sprites[i].section = settings.section_of(named.file_path.empty() ? named.name : composed(named.file_path));
  });
  return sprites;
}

MeasuredMap measure_map(const Description& description, size_t index, std::span<Sprite> sprites, Workspace& work) {
  MeasuredMap map;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const Rect& stored = sprites[i].stored;
    const Recipe whole = description.sprites[i].map_or_fill(index, description.maps[index].fill);
    map.images.loose_images.push_back(
        {"", stored.empty() ? solid({1, 1}, clear_pixel)
                            : exact(mosaic(stored.size(), {{.recipe = whole, .at = {-stored.x, -stored.y}}}, 0))});
  }
  map.measured = measure(map.images, {}, work);
  for (size_t i = 0; i < sprites.size(); ++i) sprites[i].maps = hash_of(sprites[i].maps, map.measured[i].facts.pixels);
  return map;
}

}  // namespace spritebake
