#include "bake/measure.hpp"

#include <algorithm>
#include <map>
#include <variant>

#include "base/parallel.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

constexpr uint32_t no_row = UINT32_MAX;

/// For each row, returns the index of the earlier row with the same name, or `no_row`. Both lists are sorted by name.
std::vector<uint32_t> match_rows(std::span<const Row> earlier, std::span<const Row> rows) {
  std::vector<uint32_t> matches(rows.size(), no_row);
  for (uint32_t i = 0, old = 0; i < rows.size() && old < earlier.size();) {
    const int order = earlier[old].name.compare(rows[i].name);
    if (order == 0) matches[i] = old;
    if (order <= 0) ++old;
    if (order >= 0) ++i;
  }
  return matches;
}

void move_rows(Column& column, std::span<const uint32_t> matches) {
  Column moved{std::vector<Digest>(matches.size()), std::vector<Sprite>(matches.size())};
  parallel_for(matches.size(), [&](size_t i) {
    if (matches[i] >= column.keys.size()) return;
    moved.keys[i] = column.keys[matches[i]];
    moved.sprites[i] = std::move(column.sprites[matches[i]]);
  });
  column = std::move(moved);
}

/// Whether the row is certain to have the same recipe as the earlier row.
bool is_unchanged(const Row& row, const Row& earlier, const UnitDelta& units) {
  RowSource source = row.source;
  source.unit = units.earlier[source.unit];
  const bool has_same_settings =
      row.settings && earlier.settings ? *row.settings == *earlier.settings : row.settings == earlier.settings;
  return source == earlier.source && has_same_settings && row.section == earlier.section;
}

/// A sprite that fits no page.
struct Oversize {
  const Row* row = nullptr;
  Recipe recipe;
  std::string_view origin;
  /// The size that the sprite would take on a page.
  Size size;
  /// Whether the real size may be larger than `size`.
  bool is_lower_bound = false;
};

/// Reports one error for each source file that has oversize sprites.
void report_oversize(std::span<const Oversize> sprites, const AtlasSettings& settings, Diagnostics& diagnostics) {
  std::map<std::string_view, std::vector<const Oversize*>> by_origin;
  for (const Oversize& one : sprites) by_origin[one.origin].push_back(&one);
  for (const auto& [origin, oversize] : by_origin) {
    const Oversize& first = *oversize.front();
    const bool is_whole = first.size == first.recipe->size;
    diagnostics.error(
        {std::string(origin)},
        fmt::format("the sprite {} is {}{}{}, and a page {}at most {}{}", in_quotes(first.row->name),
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

bool fits(Size size, const Row& row, Size whole, const AtlasSettings& settings) {
  const int margins = 2 * settings.trim_margin;
  size = {std::min(size.w + margins, whole.w), std::min(size.h + margins, whole.h)};
  return settings.can_store(size, settings.may_turn(row.settings.get()));
}

/// Sets `sprite.size` to the size that a page would have to store, for a sprite whose untrimmed size is too large.
/// If the size that this finds fits on a page, the sprite is certain to fit.
void find_stored_size(Oversize& sprite, const AtlasSettings& settings, Workspace& work) {
  const Node& recipe = *sprite.recipe;
  sprite.size = recipe.size;
  if (!is_trimmed(*sprite.row, settings)) return;
  const std::optional<std::string_view> known = work.cache.fact(recipe.key);
  const Size known_size = known ? ByteReader(*known).get<PatchFacts>().box.size() : recipe.size;
  const auto* scale = std::get_if<node::Scale>(&recipe.operation);
  // For an enlarged sprite, first estimate the size from the unscaled source. This is done even if the cache knows that
  // the sprite is too large, so that the message is the same with a warm and a cold cache.
  if (!fits(known_size, *sprite.row, recipe.size, settings) && scale != nullptr &&
      recipe.size.w >= scale->input->size.w && recipe.size.h >= scale->input->size.h) {
    sprite.size = least_visible_size(*work.pixels.draw(*scale->input), recipe.size, scale->filter);
    sprite.is_lower_bound = scale->filter != ScaleFilter::nearest;
    if (!sprite.is_lower_bound || !fits(sprite.size, *sprite.row, recipe.size, settings)) return;
  }
  sprite.is_lower_bound = false;
  sprite.size = known ? known_size : work.pixels.measure(recipe).box.size();
}

/// Stores the key and the facts of `recipes[i]` in row `rows[i]` of the column, and skips null recipes.
/// Returns the indices of the recipes that had no result on record.
std::vector<size_t> find_facts(std::span<const Node* const> recipes, std::span<const uint32_t> rows, Column& column,
                               Workspace& work, size_t& resumed) {
  const auto facts = [&](size_t i) -> PatchFacts& { return column.sprites[rows[i]].facts; };
  std::vector<uint8_t> is_unknown(rows.size());
  parallel_for(rows.size(), [&](size_t i) {
    if (recipes[i] == nullptr) return;
    const std::optional<std::string_view> stored = work.cache.fact(recipes[i]->key);
    if (stored) facts(i) = ByteReader(*stored).get<PatchFacts>();
    is_unknown[i] = std::exchange(column.keys[rows[i]], recipes[i]->key) != recipes[i]->key && !stored ? 1 : 0;
  });
  // Of the rows that share a recipe with no result, the first is rendered and the others copy its facts.
  std::vector<size_t> unknown;
  std::vector<size_t> originals;
  std::vector<size_t> to_render;
  std::vector<Digest> keys;
  FirstIndices first_with_key(static_cast<size_t>(std::ranges::count(is_unknown, 1)));
  for (size_t i = 0; i < rows.size(); ++i) {
    if (is_unknown[i] == 0) continue;
    unknown.push_back(i);
    if (originals.emplace_back(first_with_key.add(recipes[i]->key, i)) != i) continue;
    to_render.push_back(i);
    keys.push_back(recipes[i]->key);
  }
  if (keys.empty()) return {};
  resumed += work.pending.begin(keys);

  work.progress.begin_stage("rendering", keys.size());
  parallel_for(keys.size(), [&](size_t n) {
    const PatchFacts& found = facts(to_render[n]) = work.pixels.measure(*recipes[to_render[n]]);
    work.cache.put_fact(keys[n], bytes_of(std::span(&found, 1)));
    work.progress.advance();
  });
  work.cache.commit_facts();
  for (size_t n = 0; n < unknown.size(); ++n) facts(unknown[n]) = facts(originals[n]);
  return unknown;
}

/// Fills in what a layout needs to know of a sprite besides its facts.
void finish_sprite(Sprite& sprite, const Row& row, const AtlasSettings& settings) {
  sprite.name = row.name;
  sprite.stored = stored_box(sprite.facts, row, settings);
  sprite.may_turn = settings.may_turn(row.settings.get());
  sprite.maps = {};
  sprite.section = row.section;
  sprite.shape = nullptr;
}

ShapeRequest shape_request(const Sprite& sprite, const Row& row, const AtlasSettings& settings) {
  const SpriteSettings* own = row.settings.get();
  // An engine draws a nine-slice or a glyph as a box.
  const int vertices = own == nullptr                  ? settings.mesh_vertices
                       : own->borders || own->is_glyph ? 0
                                                       : own->vertices.value_or(settings.mesh_vertices);
  return {sprite.stored.moved({-sprite.facts.box.x, -sprite.facts.box.y}), vertices, settings.trim_margin,
          settings.nests ? 1 : 0};
}

/// Sets the shape of each sprite in `rows`.
/// Only shapes that are not in the cache are computed, and equal shapes are computed once.
void find_shapes(const ScaleArt& art, std::span<const uint32_t> rows, std::span<const RowArt> recipes,
                 std::vector<Sprite>& sprites, Workspace& work) {
  const auto request = [&](size_t i) {
    return shape_request(sprites[rows[i]], art.assembly().sprites[rows[i]], art.rule().atlas);
  };
  std::vector<Digest> keys(rows.size());
  std::vector<size_t> originals(rows.size());
  FirstIndices first_with_key(rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    originals[i] = first_with_key.add(keys[i] = hash_of("shape", sprites[rows[i]].facts.pixels, request(i)), i);
  parallel_for(rows.size(), [&](size_t i) {
    Sprite& sprite = sprites[rows[i]];
    if (originals[i] != i || sprite.stored.empty()) return;
    if (const std::optional<std::string_view> stored = work.cache.fact(keys[i])) {
      sprite.shape = decode_shape(*stored);
      return;
    }
    const std::string bytes = find_shape(work.pixels.trimmed(*recipes[i].recipe, sprite.facts)->pixels, request(i));
    work.cache.put_fact(keys[i], bytes);
    sprite.shape = decode_shape(bytes);
  });
  for (size_t i = 0; i < rows.size(); ++i) sprites[rows[i]].shape = sprites[rows[originals[i]]].shape;
}

template <class Range, class RecipeOf>
std::vector<const Node*> nodes_of(const Range& all, RecipeOf recipe_of) {
  std::vector<const Node*> nodes(all.size());
  std::ranges::transform(all, nodes.begin(), [&](const auto& one) { return std::invoke(recipe_of, one).get(); });
  return nodes;
}

}  // namespace

Delta update_rows(Table& table, std::optional<Assembly> assembly, const UnitDelta& units, size_t scales, size_t maps) {
  Delta delta;
  table.scales.resize(scales);
  for (ScaleTable& scale : table.scales) scale.maps.resize(maps);
  const auto update = [&](std::vector<Row> Assembly::*list, Column ScaleTable::*column, std::vector<uint32_t>& due) {
    const std::vector<Row>& earlier = table.assembly.*list;
    if (!assembly) {
      for (uint32_t i = 0; i < earlier.size(); ++i) {
        if (units.earlier[earlier[i].source.unit] == UnitDelta::described) due.push_back(i);
      }
      return;
    }
    const std::vector<Row>& rows = *assembly.*list;
    const std::vector<uint32_t> matches = match_rows(earlier, rows);
    for (uint32_t i = 0; i < rows.size(); ++i) {
      if (matches[i] == no_row || !is_unchanged(rows[i], earlier[matches[i]], units)) due.push_back(i);
    }
    for (ScaleTable& scale : table.scales) {
      move_rows(scale.*column, matches);
      for (size_t map = 0; map < maps && column == &ScaleTable::sprites; ++map) move_rows(scale.maps[map], matches);
    }
  };
  update(&Assembly::sprites, &ScaleTable::sprites, delta.sprites);
  update(&Assembly::images, &ScaleTable::images, delta.images);
  if (assembly) table.assembly = std::move(*assembly);
  return delta;
}

RowArt ScaleArt::sprite(size_t row) const {
  const Row& sprite = assembly_.sprites[row];
  RowArt art = sprite_art(sprite, units_.items(sprite.source.unit), rule_, maps(), scale());
  art.recipe = as_stored(std::move(art.recipe), sprite, rule_.atlas);
  return art;
}

Recipe ScaleArt::image(size_t row) const {
  const Row& image = assembly_.images[row];
  return has_image(row) ? image_recipe(image, units_.items(image.source.unit), rule_, maps(), scale()) : nullptr;
}

Recipe ScaleArt::map(const RowArt& sprite, size_t index, const Rect& stored) const {
  if (stored.empty()) return solid({1, 1}, clear_pixel);
  const Recipe whole = sprite.map_or_fill(index, maps()[index].fill);
  return exact(mosaic(stored.size(), {{.recipe = whole, .at = {-stored.x, -stored.y}}}, 0));
}

DeltaArt art_of_delta(const ScaleArt& art, const Delta& delta, Workspace& work, Diagnostics& diagnostics) {
  const AtlasSettings& settings = art.rule().atlas;
  DeltaArt all{std::vector<RowArt>(delta.sprites.size()), std::vector<Recipe>(delta.images.size())};
  parallel_for(delta.sprites.size(),
               [&](size_t i) { diagnostics.attempt([&] { all.sprites[i] = art.sprite(delta.sprites[i]); }); });
  parallel_for(delta.images.size(),
               [&](size_t i) { diagnostics.attempt([&] { all.images[i] = art.image(delta.images[i]); }); });

  std::vector<Oversize> large;
  for (size_t i = 0; i < delta.sprites.size(); ++i) {
    const Row& row = art.assembly().sprites[delta.sprites[i]];
    const Recipe& recipe = all.sprites[i].recipe;
    if (recipe && !fits(recipe->size, row, recipe->size, settings)) large.push_back({&row, recipe, art.origin(row)});
  }
  parallel_for(large.size(), [&](size_t i) { find_stored_size(large[i], settings, work); });
  std::erase_if(large, [&](const Oversize& one) { return fits(one.size, *one.row, one.recipe->size, settings); });
  report_oversize(large, settings, diagnostics);
  return all;
}

Rendered measure(const ScaleArt& art, const Delta& delta, const DeltaArt& recipes, ScaleTable& table, Workspace& work) {
  const AtlasSettings& settings = art.rule().atlas;
  const std::span<const uint32_t> rows = delta.sprites;
  Rendered rendered;
  for (const size_t i :
       find_facts(nodes_of(recipes.sprites, &RowArt::recipe), rows, table.sprites, work, rendered.resumed))
    rendered.sprites.emplace_back(rows[i], recipes.sprites[i].recipe);
  std::vector<Sprite>& sprites = table.sprites.sprites;
  parallel_for(rows.size(),
               [&](size_t i) { finish_sprite(sprites[rows[i]], art.assembly().sprites[rows[i]], settings); });

  if (settings.mesh_vertices > 0) find_shapes(art, rows, recipes.sprites, sprites, work);
  find_facts(nodes_of(recipes.images, std::identity()), delta.images, table.images, work, rendered.resumed);
  for (const uint32_t row : delta.images)
    finish_sprite(table.images.sprites[row], art.assembly().images[row], settings);

  // Sprites share a place only if all their maps are equal too.
  for (size_t map = 0; map < table.maps.size(); ++map) {
    std::vector<Recipe> parts(rows.size());
    parallel_for(rows.size(), [&](size_t i) { parts[i] = art.map(recipes.sprites[i], map, sprites[rows[i]].stored); });
    find_facts(nodes_of(parts, std::identity()), rows, table.maps[map], work, rendered.resumed);
    for (const uint32_t row : rows) {
      Sprite& part = table.maps[map].sprites[row];
      part.stored = part.facts.box;
      part.section = sprites[row].section;
      sprites[row].maps = hash_of(sprites[row].maps, part.facts.pixels);
    }
  }
  return rendered;
}

void run_jobs(std::span<const WatchedJob> jobs, Workspace& work, Diagnostics& diagnostics) {
  work.progress.begin_stage("analysing", jobs.size());
  parallel_for(jobs.size(), [&](size_t i) {
    for (const JobNote& note : work.pixels.notes(*jobs[i].job)) {
      if (jobs[i].report) diagnostics.add(jobs[i].report(note));
    }
    work.progress.advance();
  });
}

}  // namespace spritebake
