#include "kinds/pelts/whole_cat.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace spritebake::pelts {
namespace {

constexpr std::string_view collar_sheet = "acc_collars";

/// The inputs are a collar, a row of the colours to replace and a row of their replacements. The game replaces one
/// column after another, so a later column sees the results of earlier ones.
JobResult swap_by_columns(std::span<const Image> inputs) {
  JobResult result;
  Image& collar = result.images.emplace_back(inputs[0]);
  for (int x = 0; x < inputs[1].width(); ++x) {
    const ColorSwap swap{inputs[1].at(x, 0), inputs[2].at(x, 0)};
    recolor_pixels(collar.pixels(), collar.pixels(), {&swap, 1}, Match::rgba);
  }
  return result;
}

}  // namespace

CatArt::CatArt(const GameFolder& folder, SourcePath source, Sources& sources)
    : folder_(folder), source_(std::move(source)), sources_(sources) {
  for (const std::string_view name : folder.sheets.groups(collar_sheet)) {
    const Json& style = *folder.sheets.find(collar_sheet, name);
    sources.diagnostics().attempt([&] {
      int row = 0;
      for (const Json& color : style.items()) collars_[fmt::format("{}_{}", name, color.string())] = {&style, ++row};
    });
  }
}

const Json* CatArt::table(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = tables_.try_emplace(name);
  const Json*& file = known->second;
  if (is_new) {
    sources_.diagnostics().attempt(
        [&] { file = &sources_.json(source_ / ("dicts/" + name + ".json"), DuplicateKeys::last_wins); });
  }
  return file;
}

const Sheet* CatArt::open(const std::string& file, std::optional<Size> cell) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = sheets_.try_emplace(file);
  std::optional<Sheet>& sheet = known->second;
  if (is_new) {
    sources_.diagnostics().attempt([&] {
      const SourcePath path = source_ / file;
      sheet = sources_.sheet(path, {.cell = cell ? *cell : Size{sources_.image(path)->size.w, 1}}, HiddenColor::kept);
    });
  }
  return sheet ? &*sheet : nullptr;
}

Recipe CatArt::plain(const std::string& sheet, const Pose& pose, int block) {
  const Size cell = folder_.sheets.layout().cell;
  const std::string file = sheet + ".png";
  const Sheet* pixels = open(file, cell);
  if (pixels == nullptr) return nullptr;
  if (Recipe found = pixels->cell(block * folder_.sheets.layout().block.w + pose.cell.x, pose.cell.y)) return found;
  sources_.diagnostics().warn(
      {(source_ / file).path},
      fmt::format("this sheet is {}, so some poses lie outside it; they are drawn blank", to_string(pixels->size)),
      R"(enlarge the image, or correct "sheet_layout")");
  return solid(cell, clear_pixel);
}

Recipe CatArt::collar(const Json& name, const Pose& pose) {
  const Collar& collar = collars_.at(name.string());
  const std::string& style = collar.style->key();
  const std::string file = fmt::format("palettes/{}{}_palette.png", collar_sheet, style);
  const Sheet* palette = open(file, std::nullopt);
  const Recipe cell = folder_.sheets.cell({&collar_sheet, 1}, style, pose, name);
  if (palette == nullptr || !cell) return nullptr;
  if (collar.row >= palette->rows) {
    collar.style->items()[static_cast<size_t>(collar.row - 1)].fail(
        fmt::format("{} has {}, and this colour needs {}", file, count_of(static_cast<uint64_t>(palette->rows), "row"),
                    collar.row + 1),
        "the first row holds the sheet's colours; add one below it for each colour of this list");
  }
  return job_image(make_job(hash_of("collar"), {cell, palette->cell(0, 0), palette->cell(0, collar.row)}, {cell->size},
                            swap_by_columns),
                   0);
}

/// The sheets of an afterlife, of which the last two may be null.
struct Afterlife {
  const char* lineart;
  /// Clear if it comes from the sheet line_ur_gradient.
  Rgba ink;
  const char* fog;
  const char* under;
  const char* over;
};

namespace {

/// In the order of `afterlife_names`.
constexpr std::array<Afterlife, 3> afterlives{{
    {"lineart_sc", {47, 51, 64, 255}, "fadestarclan", nullptr, "line_sc_overlay"},
    {"lineart_df", {30, 8, 11, 255}, "fadedarkforest", nullptr, nullptr},
    {"lineart_ur", clear_pixel, "fadeunknownresidence", "line_ur_underlay", "line_ur_overlay"},
}};

/// The inputs are a part and its ink, of one size.
JobResult replace_black(std::span<const Image> inputs) {
  JobResult result;
  const std::span<Rgba> pixels = result.images.emplace_back(inputs[0]).pixels();
  std::ranges::transform(pixels, inputs[1].pixels(), pixels.begin(), [](Rgba pixel, Rgba ink) {
    return pixel == Rgba{0, 0, 0, 255} ? ink : pixel;
  });
  return result;
}

struct TintTable {
  std::string_view key;
  Blend mode;
};

constexpr std::array<TintTable, 3> tint_tables = {{{"tint_colours", Blend::pygame_multiply},
                                                   {"dilute_tint_colours", Blend::pygame_add},
                                                   {"remove_tone_tint_colours", Blend::pygame_subtract}}};
constexpr std::array<std::string_view, 2> scar_sheets = {"scars", "scars_missing_part"};
constexpr std::array<std::string_view, 2> accessory_sheets = {"acc_plants", "acc_wilds"};

Rgba tint_color(const Json& value) {
  if (!value.is_array() || value.items().size() < 3 || value.items().size() > 4) {
    value.fail("a tint must be three numbers", "give its red, green and blue, as in [253, 237, 237]");
  }
  const auto channel = [&](size_t index) { return static_cast<uint8_t>(value.items()[index].integer(0, 255)); };
  return {channel(0), channel(1), channel(2), 255};
}

/// What each of `tables` does for the tint `name`. A tint of null does nothing.
std::vector<std::pair<Rgba, Blend>> tints_named(const Json& name, const Json& file, std::span<const TintTable> tables) {
  std::vector<std::pair<Rgba, Blend>> tints;
  Words known = {"none"};
  for (const auto& [key, mode] : tables) {
    const Json* table = file.find(key);
    if (table == nullptr) continue;
    for (const Json& tint : table->members()) {
      known.emplace_back(tint.key());
      if (tint.key() == name.string() && !tint.is_null()) tints.emplace_back(tint_color(tint), mode);
    }
  }
  if (std::ranges::find(known, name.string()) == known.end()) {
    name.fail(fmt::format("{} has no tint {}", file.position().file, in_quotes(name.string())),
              suggest(name.string(), known));
  }
  return tints;
}

bool names_a_tint(const Json* name) { return name != nullptr && name->string() != "none"; }

}  // namespace

Recipe Feature::added_to(const Recipe& cat) const {
  if (is_below) return stacked(cat->size, {layer, {cat, Blend::pygame_over}});
  std::vector<Layer> all = std::get<node::Stack>(cat->operation).layers;
  all.push_back(layer);
  return stacked(cat->size, std::move(all));
}

Recipe Features::over(const Recipe& pelt) const {
  if (!pelt || !complete) return nullptr;
  std::vector<Layer> all;
  all.reserve(layers.size() + 1);
  all.push_back({pelt, Blend::pygame_over});
  const auto first_below = std::ranges::find_if(layers, &Feature::is_below);
  for (const Feature& feature : std::span(layers.begin(), first_below)) all.push_back(feature.layer);
  Recipe cat = stacked(pelt->size, std::move(all));
  for (const Feature& feature : std::span(first_below, layers.end())) cat = feature.added_to(cat);
  return reversed ? mirrored(std::move(cat)) : cat;
}

Features WholeCats::features_of(const Cat& cat) {
  cat_ = cat;
  read_afterlife();
  const auto add_part = [&](std::string_view key, std::string_view sheet) {
    if (const Json* name = cat.field(key)) attempt([&] { add(key, name, part(sheet, *name)); });
  };
  if (const Json* tint = cat.field("tint")) attempt([&] { add_tint(*tint); });
  add_white();
  add_part("vitiligo", "patches_vitiligo");
  add_part("eye_colour", "eyes");
  if (const Json* eye = cat.field("eye_colour2")) attempt([&] { add_second_eye(*eye); });
  add_scars(false);
  if (flag("shaders") && afterlife_ == nullptr) {
    add("shader_mask", nullptr, art_.plain("shader_mask", pose_), Blend::pygame_multiply);
    add("shader_lighting", nullptr, art_.plain("shader_lighting", pose_));
  }
  const char* lineart = afterlife_ != nullptr ? afterlife_->lineart : "lineart";
  add(lineart, nullptr, art_.plain(lineart, pose_));
  add_part("skin", "skin");
  add_scars(true);
  add_accessories();
  if (afterlife_ != nullptr) add_afterlife();
  features_.reversed = flag("reverse");
  return std::exchange(features_, {});
}

void WholeCats::add(std::string_view what, const Json* name, Recipe recipe, Blend mode) {
  if (!recipe) features_.complete = false;
  features_.layers.push_back({what, name, {std::move(recipe), mode}});
}

void WholeCats::add_tint(const Json& name) {
  const Json* file = names_a_tint(&name) ? art_.table("tint") : nullptr;
  if (file == nullptr) return;
  for (const auto& [color, mode] : tints_named(name, *file, tint_tables)) {
    add("tint", &name, solid(folder_.sheets.layout().cell, color), mode);
  }
}

void WholeCats::add_white() {
  std::vector<std::pair<Rgba, Blend>> tints;
  attempt([&] {
    const Json* name = cat_.field("white_patches_tint");
    const Json* file = names_a_tint(name) ? art_.table("white_patches_tint") : nullptr;
    if (file != nullptr) tints = tints_named(*name, *file, std::span(tint_tables).first(1));
  });
  const auto add_patch = [&](const Json& name, const Recipe& cell) {
    add(name.key(), &name, cell && !tints.empty() ? cells_.recolored(cell, tints.front().first) : cell);
  };
  if (const Json* name = cat_.field("white_patches")) attempt([&] { add_patch(*name, cells_.white_patch(*name)); });
  if (const Json* name = cat_.field("points")) attempt([&] { add_patch(*name, part("patches_points", *name)); });
}

void WholeCats::add_second_eye(const Json& name) {
  const Recipe eyes = part("eyes", name);
  const Recipe mask = art_.plain("heterochromiamask", pose_);
  add(name.key(), &name,
      eyes && mask ? stacked(eyes->size, {{eyes, Blend::pygame_over}, {mask, Blend::pygame_mask}}) : nullptr);
}

void WholeCats::add_scars(bool missing_parts) {
  const std::string_view sheet = scar_sheets[missing_parts ? 1 : 0];
  for (const Json& name : names("scars")) {
    attempt([&] {
      if (folder_.sheets.find(sheet, name.string()) != nullptr) {
        add(sheet, &name, missing_parts ? inked(part(sheet, name)) : part(sheet, name),
            missing_parts ? Blend::pygame_min : Blend::pygame_over);
      } else if (!folder_.sheets.cell(scar_sheets, name.string(), pose_, name)) {
        features_.complete = false;
      }
    });
  }
}

void WholeCats::add_accessories() {
  static const Words slots = {"collar", "tail", "body", "head", "paw"};
  std::multimap<size_t, std::pair<const Json*, Recipe>> by_slot;
  for (const Json& name : names("accessory")) {
    attempt([&] {
      if (art_.is_collar(name.string())) {
        by_slot.emplace(0, std::pair(&name, collar(name)));
        return;
      }
      for (const std::string_view sheet : accessory_sheets) {
        const Json* slot = folder_.sheets.find(sheet, name.string());
        if (slot == nullptr) continue;
        if (slot->key().empty()) slot->fail("this accessory has no slot", R"(write its row as {"NAME": "head"})");
        const size_t rank = slot->choice(slots);
        by_slot.emplace(rank, std::pair(&name, part(sheet, name)));
        return;
      }
      features_.complete = false;
      if (!folder_.sheets.is_complete()) return;
      const auto accessories = [&] {
        Words known = art_.collar_names();
        for (const std::string_view sheet : accessory_sheets) {
          std::ranges::copy(folder_.sheets.groups(sheet), std::back_inserter(known));
        }
        return known;
      };
      name.fail("unknown accessory " + in_quotes(name.string()),
                art_.accessory_suggester().among(name.string(), accessories));
    });
  }
  for (const auto& [slot, accessory] : by_slot) add("accessory", accessory.first, inked(accessory.second));
}

void WholeCats::read_afterlife() {
  afterlife_ = nullptr;
  if (const Json* name = cat_.field("afterlife")) {
    attempt([&] { afterlife_ = &afterlives.at(name->choice(Words(afterlife_names.begin(), afterlife_names.end()))); });
  } else if (const Json* dead = cat_.field("dead"); dead != nullptr && dead->is_boolean() && dead->boolean()) {
    diagnostics_.add({dead->position(), Severity::note, R"(this cat is drawn alive, since it has no "afterlife")",
                      R"(give it "starclan", "dark_forest" or "unknown_residence")"});
  }
}

void WholeCats::add_afterlife() {
  const auto add_below = [&](const char* sheet, int block) {
    add(sheet, nullptr, art_.plain(sheet, pose_, block));
    features_.layers.back().is_below = true;
  };
  double opacity = 100;
  if (const Json* value = cat_.field("opacity")) attempt([&] { opacity = value->number(); });
  if (opacity <= 97 && !flag("prevent_fading")) {
    const int stage = opacity > 80 ? 0 : opacity > 45 ? 1 : 2;
    add("fademask", nullptr, art_.plain("fademask", pose_, stage), Blend::pygame_mask);
    add_below(afterlife_->fog, stage);
  }
  if (afterlife_->under != nullptr) add_below(afterlife_->under, 0);
  if (afterlife_->over != nullptr) add(afterlife_->over, nullptr, art_.plain(afterlife_->over, pose_));
}

Recipe WholeCats::inked(const Recipe& part) {
  if (afterlife_ == nullptr || !part) return part;
  const Recipe ink = afterlife_->ink.a > 0 ? solid(part->size, afterlife_->ink) : art_.plain("line_ur_gradient", pose_);
  return ink ? job_image(make_job(hash_of("ink"), {part, ink}, {part->size}, replace_black), 0) : nullptr;
}

Recipe WholeCats::part(std::string_view sheet, const Json& name) {
  return folder_.sheets.cell({&sheet, 1}, name.string(), pose_, name);
}

Recipe WholeCats::collar(const Json& name) {
  Recipe& known = collars_[name.string()];
  if (!known) known = art_.collar(name, pose_);
  return known;
}

bool WholeCats::flag(std::string_view key) {
  bool set = false;
  if (const Json* value = cat_.field(key)) attempt([&] { set = value->boolean(); });
  return set;
}

std::span<const Json> WholeCats::names(std::string_view key) const {
  const Json* value = cat_.field(key);
  return value != nullptr ? value->one_or_many() : std::span<const Json>();
}

}  // namespace spritebake::pelts
