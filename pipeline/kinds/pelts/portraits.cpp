#include "kinds/pelts/portraits.hpp"

#include <set>
#include <variant>

#include "base/parallel.hpp"
#include "kinds/pelts/pelt_builder.hpp"

namespace spritebake::pelts {
namespace {

// The picture and captions of `render --steps`. Each column shows one layer alone, and below it the result of its list
// up to that layer.

constexpr size_t steps_per_row = 10;

std::string_view verb_of(Blend mode) {
  switch (mode) {
    case Blend::pygame_mask:
    case Blend::faded_mask: return "mask";
    case Blend::pygame_multiply:
    case Blend::weighted_multiply: return "multiply";
    case Blend::pygame_add: return "add";
    case Blend::pygame_subtract: return "subtract";
    case Blend::pygame_min: return "minimum";
    default: return "normal";
  }
}

std::string manner_of(const Layer& layer) {
  if (layer.opacity == 255) return std::string(verb_of(layer.mode));
  return fmt::format("{} at {}%", verb_of(layer.mode), (layer.opacity * 100 + 254) / 255);
}

class StepSheet {
 public:
  StepSheet(const CatSprite& cat_sprite, const GameFolder& folder, PeltBuilder& builder)
      : cat_sprite_(cat_sprite), folder_(folder), builder_(builder) {}

  /// Adds the steps of a pelt. A pelt that is nested twice is shown only once, or a chain of such pelts would take
  /// exponential room.
  void add_coat(const PeltDefinition& recipe, const Palette& palette, size_t depth) {
    if (!shown_.emplace(&recipe, &palette).second) return;
    const std::string_view pose = cat_sprite_.pose->name;
    const Exception* winner = recipe.winner(palette.name(), pose);
    captions_.push_back(
        fmt::format("    {:{}}{} in {}, {}: {}", "", 2 * depth, recipe.name->string(), palette.name(), pose,
                    winner != nullptr ? fmt::format("the exception at {} wins", to_string(winner->place->position()))
                                      : "no exception applies"));
    add_list(recipe.steps_for(palette.name(), pose), palette, depth + 1);
  }

  void add_features(const Features& features) {
    const Recipe pelt = builder_.build({&cat_sprite_.pelt, 1}, *cat_sprite_.palette, cat_sprite_.cat).front();
    Recipe below = pelt;
    for (const Feature& feature : features.layers) {
      const std::string name = feature.name != nullptr ? " " + feature.name->string() : "";
      below = feature.added_to(below);
      add_column(feature.layer.recipe, below,
                 fmt::format("{}{}, {}", feature.what, name, feature.is_below ? "below" : manner_of(feature.layer)), 0);
    }
    if (features.reversed) add_column(below, mirrored(below), "reverse", 0);
  }

  Drawing finish() {
    if (rows_.empty()) rows_.push_back({solid(folder_.sheets.layout().cell, clear_pixel)});
    return {arranged(rows_), std::move(captions_)};
  }

 private:
  void add_list(const Steps& steps, const Palette& palette, size_t depth) {
    Recipe below;
    for (const Step& step : steps) {
      const std::string what = open_step(step, palette, depth);
      const Layer layer{builder_.build_step(step, palette, cat_sprite_.cat), step.mode, step.opacity};
      below = add_step(below, layer,
                       fmt::format("{}, {} ({})", what, manner_of(layer), to_string(step.place->position())), depth);
    }
  }

  /// Adds the steps that are nested in this one, and returns the text that describes it in the caption.
  std::string open_step(const Step& step, const Palette& palette, size_t depth) {
    const Cat& cat = cat_sprite_.cat;
    if (const auto* steps = std::get_if<Steps>(&step.content)) {
      const size_t first = count_ + 1;
      add_list(*steps, palette, depth + 1);
      return steps->empty() ? "an empty list" : fmt::format("the list of steps {} to {}", first, count_);
    }
    const std::string layer = "layer " + in_quotes(step.place->string());
    if (const auto* pelt = std::get_if<PeltLayer>(&step.content)) {
      const std::string name = pelt_key(cat.resolve(pelt->pelt));
      const Palette& inner = pelt->palette ? *folder_.palettes.find(cat.resolve(*pelt->palette)) : palette;
      add_coat(*folder_.recipes.find(name), inner, depth + 1);
      return fmt::format("{}: pelt {} in {}", layer, name, inner.name());
    }
    const auto& group = std::get<GroupLayer>(step.content);
    std::string what = fmt::format("{}: {} of {}", layer, cat.resolve(group.group), group.sheet);
    if (const std::string_view name = group.color ? cat.resolve(*group.color) : ""; !name.empty()) {
      const Rgba color = *palette.color(name);
      what += fmt::format(" in {} #{:02x}{:02x}{:02x}", name, color.r, color.g, color.b);
      if (color.a != 255) what += fmt::format("{:02x}", color.a);
    }
    return what;
  }

  /// Draws `layer` over `below`, adds a column for it and returns the result. `below` is null for a list's first step.
  Recipe add_step(const Recipe& below, const Layer& layer, const std::string& caption, size_t depth) {
    std::vector<Layer> layers;
    if (below) layers = std::get<node::Stack>(below->operation).layers;
    layers.push_back(layer);
    Recipe result = stacked(layer.recipe->size, std::move(layers));
    add_column(layer.recipe, result, caption, depth);
    return result;
  }

  void add_column(const Recipe& alone, const Recipe& result, const std::string& caption, size_t depth) {
    if (count_ % steps_per_row == 0) rows_.resize(rows_.size() + 2);
    check_image_size(alone->size.w, alone->size.h * std::ssize(rows_));
    rows_[rows_.size() - 2].push_back(alone);
    rows_.back().push_back(result);
    captions_.push_back(fmt::format("{:2}. {:{}}{}", ++count_, "", 2 * depth, caption));
  }

  const CatSprite& cat_sprite_;
  const GameFolder& folder_;
  PeltBuilder& builder_;
  std::set<std::pair<const PeltDefinition*, const Palette*>> shown_;
  std::vector<std::vector<Recipe>> rows_;
  std::vector<std::string> captions_;
  size_t count_ = 0;
};

/// `builder` must have built the cat's pelt without a mistake. `features` is null to show the pelt alone, and must
/// otherwise be complete.
Drawing lay_out_steps(const CatSprite& cat_sprite, const Features* features, const GameFolder& folder,
                      PeltBuilder& builder) {
  StepSheet sheet(cat_sprite, folder, builder);
  sheet.add_coat(*cat_sprite.pelt, *cat_sprite.palette, 0);
  if (features != nullptr) sheet.add_features(*features);
  return sheet.finish();
}

/// The builders for one pose. Poses share no cells, so each pose has its own easel and the threads share no cache.
struct Easel {
  Easel(const GameFolder& folder, std::optional<CatArt>& art, const Pose& pose, const CatFields& fields,
        MissingColors& missing_colors, Diagnostics& diagnostics)
      : builder(folder, pose, fields, missing_colors, diagnostics) {
    if (art) whole.emplace(folder, *art, pose, diagnostics);
  }

  Recipe finish(const Recipe& pelt, const Cat& cat) { return whole ? whole->features_of(cat).over(pelt) : pelt; }

  Recipe draw(const CatSprite& cat_sprite) {
    return finish(builder.build({&cat_sprite.pelt, 1}, *cat_sprite.palette, cat_sprite.cat).front(), cat_sprite.cat);
  }

  PeltBuilder builder;
  std::optional<WholeCats> whole;
};

/// Fills `sprites`, which has a slot for each palette and pelt.
void describe_pose(const Matrix& matrix, const Pose& pose, Easel& easel, std::span<NamedRecipe> sprites) {
  std::vector<std::string> origins;
  origins.reserve(matrix.recipes.size());
  for (const PeltDefinition* recipe : matrix.recipes) origins.push_back(recipe->name->position().file);
  auto slot = sprites.begin();
  for (const Palette* palette : matrix.palettes) {
    const Cat cat = cat_of_color(palette->name());
    const std::vector<Recipe> pelts = easel.builder.build(matrix.recipes, *palette, cat);
    for (size_t i = 0; i < pelts.size(); ++i) {
      *slot++ = {matrix_name(matrix.pelt_names[i], *palette, pose), easel.finish(pelts[i], cat), origins[i]};
    }
  }
}

std::vector<NamedRecipe> unspoilt(std::vector<NamedRecipe> sprites) {
  std::erase_if(sprites, [](const NamedRecipe& sprite) { return !sprite.recipe; });
  return sprites;
}

}  // namespace

Portraits::Portraits(const Json& rule, const GameFolder& folder, Sources& sources)
    : folder_(folder), diagnostics_(sources.diagnostics()) {
  diagnostics_.attempt([&] {
    const Json* draw = rule.find("draw");
    if (draw == nullptr || draw->choice({"pelt", "cat"}) == 0) return;
    art_.emplace(folder, sources.folder(rule.at("source")), sources);
  });
}

std::vector<NamedRecipe> Portraits::of_matrix(const Matrix& matrix) {
  std::vector<NamedRecipe> sprites(static_cast<size_t>(matrix.size()));
  const size_t per_pose = matrix.recipes.size() * matrix.palettes.size();
  const CatFields no_fields;
  MissingColors missing_colors;
  parallel_for(matrix.poses.size(), [&](size_t index) {
    const Pose& pose = *matrix.poses[index];
    Easel easel(folder_, art_, pose, no_fields, missing_colors, diagnostics_);
    describe_pose(matrix, pose, easel, std::span(sprites).subspan(index * per_pose, per_pose));
  });
  missing_colors.report(folder_.palettes, diagnostics_);
  return unspoilt(std::move(sprites));
}

std::vector<NamedRecipe> Portraits::of_list(std::span<const Json> entries) {
  if (entries.empty()) return {};
  const std::string file = entries.front().position().file;
  Diagnostics found;
  const CatFields fields(entries);
  fields.warn_of_mistyped(folder_.recipes, found);
  std::vector<CatSprite> cat_sprites = read_cat_sprites(entries, folder_, found);

  const std::vector<Pose>& poses = folder_.sheets.layout().poses;
  std::vector<std::vector<size_t>> by_pose(poses.size());
  for (size_t i = 0; i < cat_sprites.size(); ++i)
    by_pose[static_cast<size_t>(cat_sprites[i].pose - poses.data())].push_back(i);
  std::vector<NamedRecipe> sprites(cat_sprites.size());
  MissingColors missing_colors;
  parallel_for(poses.size(), [&](size_t index) {
    Easel easel(folder_, art_, poses[index], fields, missing_colors, found);
    for (const size_t i : by_pose[index]) {
      Recipe recipe = easel.draw(cat_sprites[i]);
      sprites[i] = {std::move(cat_sprites[i].id), std::move(recipe), file};
    }
  });
  missing_colors.report(folder_.palettes, found);
  report_folded(found, file, diagnostics_);
  return unspoilt(std::move(sprites));
}

Drawing Portraits::of_one(const CatSprite& cat_sprite, std::span<const Json> entries, bool steps) {
  const CatFields fields(entries);
  fields.warn_of_mistyped(folder_.recipes, diagnostics_);
  MissingColors missing_colors;
  Easel easel(folder_, art_, *cat_sprite.pose, fields, missing_colors, diagnostics_);
  Recipe recipe = easel.draw(cat_sprite);
  missing_colors.report(folder_.palettes, diagnostics_);
  if (!recipe || !steps) return {std::move(recipe)};
  if (!easel.whole) return lay_out_steps(cat_sprite, nullptr, folder_, easel.builder);
  const Features features = easel.whole->features_of(cat_sprite.cat);
  return lay_out_steps(cat_sprite, &features, folder_, easel.builder);
}

}  // namespace spritebake::pelts
