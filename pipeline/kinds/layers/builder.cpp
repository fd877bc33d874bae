#include "kinds/layers/builder.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include "base/limits.hpp"
#include "base/path.hpp"

namespace spritebake::layers {

const ArtFolder::Listing& ArtFolder::listing_of(std::string_view ending) {
  if (const auto found = listings_.find(ending); found != listings_.end()) return found->second;
  Listing listing{sources_.walk(folder_)};
  std::erase_if(listing.paths, [&](const std::string& path) {
    return ending == ".png" ? !is_read_image(path) : extension_of(path) != ending;
  });
  return listings_.emplace(ending, std::move(listing)).first->second;
}

SourcePath ArtFolder::existing(const std::string& name, std::string_view ending, const Position& where) {
  const std::string tidy = tidy_path(name);
  if (!is_contained_name(tidy)) {
    throw Error(where, in_quotes(name) + " is not a path inside the source folder",
                fmt::format(R"(start from {}, and use no "..")", in_quotes(folder_.path)));
  }
  SourcePath file = folder_ / tidy;
  if (sources_.kind_of(file) == FileKind::file) return file;
  const Listing& listing = listing_of(ending);
  const auto paths = [&] { return Words(listing.paths.begin(), listing.paths.end()); };
  throw Error(where,
              fmt::format("there is no {} {} in {}", ending == ".png" ? "image" : "texture", in_quotes(tidy),
                          in_quotes(folder_.path)),
              listing.paths.empty() ? fmt::format("that folder holds no {} file", ending == ".png" ? "PNG" : "JSON")
                                    : listing.suggester.among(tidy, paths));
}

Recipe ArtFolder::image(const std::string& name, const Position& where) {
  Recipe& image = images_[name];
  if (!image) image = sources_.image(existing(name, ".png", where));
  return image;
}

const Sheet& ArtFolder::sheet(const std::string& name, Size cell, const Position& where) {
  auto found = sheets_.find({name, cell});
  if (found == sheets_.end()) {
    Sheet sheet = sources_.sheet(existing(name, ".png", where), {.cell = cell});
    found = sheets_.emplace(std::pair(name, cell), std::move(sheet)).first;
  }
  return found->second;
}

Recipe ArtFolder::texture(const std::string& name, Size size, const Position& where) {
  const Json& json = sources_.json(existing(name, ".json", where));
  const TextureFile& file =
      textures_.try_emplace(name, json, &shared_.definitions, sources_.diagnostics()).first->second;
  return file.is_sound() ? computed(formula::compile(file.formula(), size)) : nullptr;
}

Recipe ArtFolder::drawn(const formula::Expression& expression, Size size) const {
  return shared_.definitions.is_sound() ? computed(formula::compile({&expression, &shared_.definitions}, size))
                                        : nullptr;
}

namespace {

/// Rendering recurses, through up to six nodes a layer.
constexpr int deepest_nesting = 64;
constexpr size_t most_shades = 256;

}  // namespace

template <class Work>
bool Builder::once(Work&& work) {
  try {
    std::forward<Work>(work)();
    return true;
  } catch (const Error& error) {
    // A misspelt value of an axis fails in the same words at every place that reads it.
    const Diagnostic& found = error.diagnostic();
    const bool new_place = failed_places_.insert(found.position).second;
    const bool new_words =
        choice_.read == 0 || found.position.line == 0 || failures_of_values_.insert(found.message).second;
    if (new_place && new_words) diagnostics_.add(found);
    return false;
  } catch (const Reported&) {
    return false;
  }
}

Rgba Builder::color(const Pattern& color) { return palettes_.color(color.text(choice_), color.where()); }

std::vector<Rgba> Builder::ramp(const std::vector<Pattern>& colors) {
  std::vector<Rgba> shades;
  for (const Pattern& color : colors) {
    const std::vector<Rgba> more = palettes_.colors(color.text(choice_), color.where());
    shades.insert(shades.end(), more.begin(), more.end());
  }
  if (shades.size() >= 2 && shades.size() <= most_shades) return shades;
  throw Error(colors.front().where(), fmt::format("a ramp takes 2 to {} colours, not {}", most_shades, shades.size()),
              R"(list its shades from dark to light, or use "tint" for one colour)");
}

SharedSwaps Builder::swaps(const SwapRule& rule) {
  std::map<Rgba, Rgba> targets;
  for (const auto& [from, to] : rule) {
    const std::vector<Rgba> old_colors = palettes_.colors(from.text(choice_), from.where());
    const std::vector<Rgba> new_colors = palettes_.colors(to.text(choice_), to.where());
    if (old_colors.size() != new_colors.size()) {
      throw Error(to.where(),
                  fmt::format("{} has {}, and {} has {}", in_quotes(from.text(choice_)),
                              count_of(old_colors.size(), "colour"), in_quotes(to.text(choice_)), new_colors.size()),
                  "give both lists the same length");
    }
    for (size_t i = 0; i < old_colors.size(); ++i) {
      const Rgba old_color{old_colors[i].r, old_colors[i].g, old_colors[i].b, 255};
      if (targets.emplace(old_color, new_colors[i]).first->second == new_colors[i]) continue;
      throw Error(from.where(), fmt::format("{} would become two colours", to_hex(old_color)),
                  "list each source colour once");
    }
    if (targets.size() > limits::swaps) {
      throw Error(from.where(), fmt::format("a swap takes at most {}", count_of(limits::swaps, "colour")),
                  "list only the colours that change");
    }
  }
  std::vector<ColorSwap> pairs;
  pairs.reserve(targets.size());
  for (const auto& [from, to] : targets) pairs.push_back({from, to});
  SharedSwaps& table = swap_tables_[hash_bytes(bytes_of(std::span(pairs)))];
  if (!table) table = make_swap_table(std::move(pairs), Match::rgb);
  return table;
}

Recipe Builder::recipe(const Pattern& name) {
  const std::string text = name.text(choice_);
  const auto found = named_layers_.find(text);
  if (found == named_layers_.end()) {
    throw Error(name.where(), "there is no recipe " + in_quotes(text),
                named_layers_.empty() ? R"(add it under "recipes", or end an image's name with ".png")"
                                      : recipe_suggester_.among_keys(text, named_layers_));
  }
  if (in_cycles_.contains(text)) throw Reported();
  if (const auto first = std::find(chain_.begin(), chain_.end(), text); first != chain_.end()) {
    in_cycles_.insert(first, chain_.end());
    throw Error(name.where(),
                fmt::format("this recipe holds itself: {} -> {}", join({first, chain_.end()}, " -> "), text),
                "remove one of these links");
  }
  chain_.push_back(text);
  Recipe pixels;
  const bool sound = once([&] { pixels = flattened(found->second); });
  chain_.pop_back();
  if (!sound) throw Reported();
  // Equal stacks must be one node, since the renderer draws a stack once only if it sees several users.
  return pixels ? stacks_.emplace(pixels->key, pixels).first->second : pixels;
}

Recipe Builder::flattened(const LayerRule& layer) {
  const Built built = build(layer, {});
  if (built.state == Built::State::failed) throw Reported();
  const Size size = built.size.value_or(size_);
  const bool as_it_is = built.pixels && std::holds_alternative<node::Stack>(built.pixels->operation) && !built.blend &&
                        built.opacity == 255 && built.at == Point{} && (size == Size{} || size == built.pixels->size);
  return as_it_is ? built.pixels : group({&layer, 1}, size);
}

Recipe Builder::group(std::span<const LayerRule> layers, Size size) {
  std::vector<Built> all;
  Size reach;
  for (const LayerRule& layer : layers) {
    const Built& built = all.emplace_back(build(layer, {}));
    if (!built.pixels) continue;
    // A layer that is moved left or up is cut off, but does not shrink the group.
    reach.w = std::max(reach.w, std::max(built.at.x, 0) + built.pixels->size.w);
    reach.h = std::max(reach.h, std::max(built.at.y, 0) + built.pixels->size.h);
  }
  const auto failed = [](const Built& built) { return built.state == Built::State::failed; };
  if (std::any_of(all.begin(), all.end(), failed)) throw Reported();
  if (size == Size{}) size = reach;

  std::vector<Layer> stack;
  for (size_t i = 0; i < all.size(); ++i) {
    Built& built = all[i];
    if (built.state == Built::State::unsized) {
      if (size == Size{}) {
        throw Error(layers[i].where, "nothing gives this layer a size",
                    R"(add "size": [width, height] to it or to the rule)");
      }
      built = build(layers[i], size);
    }
    if (built.pixels) stack.push_back({built.pixels, built.blend.value_or(Blend::over), built.opacity, built.at});
  }
  if (std::any_of(all.begin(), all.end(), failed)) throw Reported();
  if (size == Size{}) return nullptr;
  try {
    check_image_size(size.w, size.h);
  } catch (const Error& error) {
    throw error.at(layers.front().where);
  }
  return stacked(size, std::move(stack));
}

Recipe Builder::masked(Recipe pixels, const LayerRule& mask) {
  const Size size = pixels->size;
  Built built = build(mask, {});
  if (built.state == Built::State::unsized) built = build(mask, size);
  if (built.state == Built::State::failed) throw Reported();
  if (!built.pixels) return pixels;
  const Blend mode = built.blend.value_or(Blend::mask);
  if (mode != Blend::mask && mode != Blend::erase) {
    throw Error(mask.where, R"(a mask blends by "mask" or "erase")", "for another mode, put both layers in a group");
  }
  return stacked(size, {{std::move(pixels), Blend::replace, 255, {}}, {built.pixels, mode, built.opacity, built.at}});
}

Builder::Built Builder::build_anew(const LayerRule& layer, Size room) {
  Built built;
  if (!layer.when.holds(choice_)) return built;
  const Settings settings = layer.settings_for(choice_);
  if (settings.hidden.value_or(false)) return built;

  // Each part is tried even if another failed, so that one run finds all mistakes.
  const Built mask = settings.mask ? build(*settings.mask, {}) : Built();
  bool sound = mask.state != Built::State::failed;
  std::vector<Rgba> shades;
  Rgba tint = white_pixel;
  SharedSwaps table;
  if (settings.swap) sound &= once([&] { table = swaps(*settings.swap); });
  if (settings.ramp) sound &= once([&] { shades = ramp(*settings.ramp); });
  if (settings.tint) sound &= once([&] { tint = color(*settings.tint); });

  Size size = settings.size.value_or(size_);
  if (settings.source->fills && size == Size{}) {
    const bool in_place = mask.pixels && mask.blend != Blend::erase && mask.at == Point{} && mask.opacity == 255;
    size = in_place ? mask.pixels->size : room;
  }
  Recipe pixels;
  sound &= once([&] { pixels = settings.source->make(*this, settings, size); });
  if (!sound) throw Reported();
  if (settings.source->fills && size == Size{}) built.state = Built::State::unsized;
  if (!pixels || built.state == Built::State::unsized) return built;

  if (settings.swap) pixels = recolored(std::move(pixels), std::move(table));
  if (settings.ramp) pixels = ramped(std::move(pixels), std::move(shades));
  if (settings.tint) pixels = tinted(std::move(pixels), tint, Rounding::exact);
  if (settings.mask) pixels = masked(std::move(pixels), *settings.mask);
  built.pixels = settings.mirror.value_or(false) ? mirrored(std::move(pixels)) : std::move(pixels);
  built.blend = settings.blend;
  built.opacity = settings.opacity.value_or(255);
  built.at = settings.offset.value_or(Point{});
  built.size = settings.size;
  return built;
}

std::vector<int> Builder::result_key(AxisSet axes, Size room) const {
  std::vector<int> key = {room.w, room.h};
  for (size_t axis = 0; axis < choice_.places.size(); ++axis) {
    if ((axes >> axis & 1) != 0) key.push_back(choice_.places[axis]);
  }
  return key;
}

Builder::Built Builder::too_deep(const LayerRule& layer) {
  if (!std::exchange(was_too_deep_, true)) {
    diagnostics_.error(layer.where, fmt::format("layers nest deeper here than the limit of {}", deepest_nesting),
                       "list them side by side in one group");
  }
  Built built;
  built.state = Built::State::failed;
  return built;
}

Builder::Built Builder::build(const LayerRule& layer, Size room) {
  if (depth_ == deepest_nesting) return too_deep(layer);
  Results& results = results_[&layer];
  for (const auto& [axes, by_places] : results) {
    const auto found = by_places.find(result_key(axes, room));
    if (found == by_places.end()) continue;
    if (depth_ + found->second.height > deepest_nesting) return too_deep(layer);
    choice_.read |= axes;
    tallest_ = std::max(tallest_, found->second.height);
    return found->second;
  }

  const AxisSet read_above = std::exchange(choice_.read, 0);
  const int tallest_beside = std::exchange(tallest_, 0);
  Built built;
  ++depth_;
  if (layer.broken || !once([&] { built = build_anew(layer, room); })) built.state = Built::State::failed;
  --depth_;
  built.height = tallest_ + 1;
  results[choice_.read].emplace(result_key(choice_.read, room), built);
  if ((choice_.named & ~choice_.read) == 0) passing_.emplace_back(&results, choice_.read);
  choice_.read |= read_above;
  tallest_ = std::max(tallest_beside, built.height);
  return built;
}

Recipe Builder::sprite(const LayerRule& layer) {
  Recipe pixels;
  choice_.read = 0;
  once([&] {
    pixels = flattened(layer);
    if (pixels) return;
    throw Error(layer.where, "one of these sprites has no layer, and so no size",
                R"(give it a layer, or add "size": [width, height] to the rule)");
  });
  // A cached layer that depends on every axis cannot be reused by another sprite.
  // Drop it now, or memory grows with layers times sprites.
  for (const auto& [results, axes] : passing_) results->erase(axes);
  passing_.clear();
  return pixels;
}

}  // namespace spritebake::layers
