#include "kinds/pelts/clan_save.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "base/path.hpp"
#include "kinds/pelts/cat_list.hpp"

namespace spritebake::pelts {
namespace {

using Renamings = std::initializer_list<std::pair<std::string_view, const char*>>;

constexpr std::string_view conversion_file = "resources/dicts/conversion_dict.json";

/// Null if the key is absent or says none, in any of the save's ways.
const Json* given(const Json& cat, std::string_view key) {
  const Json* value = Cat{&cat}.field(key);
  return value != nullptr && value->is_string() && to_lower(value->string()) == "none" ? nullptr : value;
}

bool is_set(const Json& cat, std::string_view key) {
  const Json* value = given(cat, key);
  return value != nullptr && value->boolean();
}

struct Age {
  int first_moon;
  /// Its keys in the save, the newest first.
  std::array<const char*, 3> keys;
  /// The poses that the numbers of old saves stand for, from 0 in threes.
  std::array<const char*, 5> by_number;
  const char* usual;
};

constexpr Age ages[] = {
    {120, {"sprite_senior", "spirit_senior", "spirit_elder"}, {"", "senior", "", "", "senior"}, "senior0"},
    {12, {"sprite_adult", "spirit_adult", ""}, {"adult_long", "", "adult_short", "adult_long", ""}, "adult_short0"},
    {6, {"sprite_adolescent", "spirit_adolescent", ""}, {"", "adolescent_short", "", "", ""}, "adolescent_short0"},
    {1, {"sprite_kitten", "spirit_kitten", ""}, {"kitten", "", "", "", ""}, "kitten0"},
    {0, {"sprite_newborn", "", ""}, {"", "", "", "", ""}, "newborn2"},
};

/// Translates one cat.
class SavedCat {
 public:
  /// `retired` is the game's table of retired names, or null.
  SavedCat(const Json& saved, const GameFolder& folder, const Json* retired, Diagnostics& diagnostics)
      : saved_(saved), folder_(folder), retired_(retired), diagnostics_(diagnostics) {}

  Json translated() && {
    for (const auto& [ours, theirs] : Renamings{{"id", "ID"}, {"name", "pelt_name"}, {"colour", "pelt_color"}}) {
      saved_.at(theirs);
      take(ours, theirs);
    }
    for (const char* key :
         {"tortie_base", "tortie_pattern", "tortie_marking", "tint", "white_patches", "white_patches_tint", "points",
          "vitiligo", "eye_colour", "eye_colour2", "skin", "reverse", "opacity", "prevent_fading"})
      take(key, key);
    take("tortie_colour", "tortie_color");
    take("tortie_marking", "pattern");
    if (saved_.find("white_patches_tint") == nullptr && (has("white_patches") || has("points")))
      set("white_patches_tint", saved_, "offwhite");
    add_pose();
    add_afterlife();
    convert_white();
    convert_eyes();
    convert_tortie();
    add_list("scars", {"scars", "specialty", "specialty2"}, {"scars", "scars_missing_part"});
    add_list("accessory", {"accessory"}, {"acc_plants", "acc_wilds"});

    std::vector<Json> members;
    members.reserve(fields_.size());
    for (const auto& [key, value] : fields_) members.push_back(value.with_key(std::string(key)));
    return saved_.with_children(Json::Type::object, std::move(members));
  }

 private:
  void take(std::string_view ours, std::string_view theirs) {
    if (const Json* value = given(saved_, theirs)) fields_.insert_or_assign(ours, *value);
  }
  void set(std::string_view field, const Json& place, std::string text) {
    fields_.insert_or_assign(field, place.with_string(std::move(text)));
  }
  bool has(std::string_view field) const { return fields_.contains(field); }
  /// Empty if the cat has none.
  std::string text(std::string_view field) const {
    const auto found = fields_.find(field);
    return found != fields_.end() ? found->second.string() : "";
  }
  void rename(std::string_view field, Renamings names) {
    for (const auto& [old_name, name] : names) {
      if (text(field) == old_name) set(field, fields_.at(field), name);
    }
  }
  /// What a table of the game's has for a name, or null.
  const Json* converted(std::string_view table, const std::string& name) const {
    const Json* names = retired_ != nullptr ? retired_->find(table) : nullptr;
    return names != nullptr ? names->find(name) : nullptr;
  }
  bool has_pose(std::string_view name) const {
    return std::ranges::count(folder_.sheets.layout().poses, name, &Pose::name) > 0;
  }

  std::string pose_at(const Age& age, const Json* value) const {
    if (value == nullptr) return age.usual;
    if (value->is_string()) {
      // For a while the adolescents' names had no length of fur.
      std::string name = value->string();
      const std::string_view stem = "adolescent";
      return name.size() == stem.size() + 1 && name.starts_with(stem) && !has_pose(name)
                 ? name.insert(stem.size(), "_short")
                 : name;
    }
    const auto number = static_cast<size_t>(value->integer(0, INT_MAX));
    const std::string_view group = number / 3 < age.by_number.size() ? age.by_number[number / 3] : "";
    return group.empty() ? age.usual : fmt::format("{}{}", group, number % 3);
  }

  void add_pose() {
    const Json& moons = saved_.at("moons");
    const double count = std::max(moons.number(), 0.0);
    const Age& age = *std::ranges::find_if(ages, [&](const Age& one) { return count >= one.first_moon; });
    if (is_set(saved_, "paralyzed") && count >= 1) {
      const Json* value = given(saved_, "sprite_para_adult");
      const Json* length = given(saved_, "pelt_length");
      const bool is_long = length != nullptr && length->string() == "long";
      if (count >= 12 && value != nullptr && value->is_string()) return set("pose", *value, value->string());
      return set("pose", saved_.at("paralyzed"),
                 count < 12 ? "para_young0"
                 : is_long  ? "para_adult_long0"
                            : "para_adult_short0");
    }
    const Json* value = nullptr;
    for (const char* key : age.keys) value = value != nullptr ? value : given(saved_, key);
    set("pose", value != nullptr ? *value : moons, pose_at(age, value));
  }

  void add_afterlife() {
    const Json* status = given(saved_, "status");
    const Json* history = status != nullptr && status->is_object() ? status->find("group_history") : nullptr;
    const Json* group =
        history != nullptr && !history->items().empty() ? given(history->items().back(), "group") : nullptr;
    if (group != nullptr) {
      set("afterlife", *group, group->is_number() ? fmt::format("{}", group->number()) : group->string());
      rename("afterlife",
             {{"2", "starclan"}, {"star_clan", "starclan"}, {"3", "unknown_residence"}, {"4", "dark_forest"}});
      if (std::ranges::count(afterlife_names, text("afterlife")) > 0) return;
      fields_.erase("afterlife");
    }
    if (!is_set(saved_, "dead")) return;
    set("afterlife", saved_.at("dead"),
        is_set(saved_, "df")        ? "dark_forest"
        : is_set(saved_, "outside") ? "unknown_residence"
                                    : "starclan");
  }

  void convert_white() {
    rename("white_patches",
           {{"POINTMARK", "SEALPOINT"}, {"PANTS2", "PANTSTWO"}, {"ANY2", "ANYTWO"}, {"VITILIGO2", "VITILIGOTWO"}});
    rename("vitiligo", {{"VITILIGO2", "VITILIGOTWO"}});
    if (const Json* plain = converted("old_creamy_patches", text("white_patches"))) {
      set("white_patches", fields_.at("white_patches"), plain->string());
      set("white_patches_tint", fields_.at("white_patches"), "darkcream");
    }
    // These were white patches before they had fields of their own.
    for (const auto& [field, sheet] : Renamings{{"vitiligo", "patches_vitiligo"}, {"points", "patches_points"}}) {
      if (folder_.sheets.find(sheet, text("white_patches")) != nullptr)
        fields_.insert_or_assign(field, fields_.extract("white_patches").mapped());
    }
  }

  void convert_eyes() {
    for (const auto& [both, second] : Renamings{{"BLUEYELLOW", "YELLOW"}, {"BLUEGREEN", "GREEN"}}) {
      if (text("eye_colour") == both) set("eye_colour2", fields_.at("eye_colour"), second);
    }
    rename("eye_colour", {{"BLUE2", "COBALT"}, {"BLUEYELLOW", "BLUE"}, {"BLUEGREEN", "BLUE"}});
    rename("eye_colour2", {{"BLUE2", "COBALT"}});
  }

  void convert_tortie() {
    const std::string_view prefix = "tortie";
    if (const std::string pattern = to_lower(text("tortie_pattern")); pattern.starts_with(prefix)) {
      set("tortie_pattern", fields_.at("tortie_pattern"), pattern.substr(prefix.size()));
      rename("tortie_pattern", {{"solid", "single"}});
    }
    // An old marking's name held the patches' colour, and "tortie_color" was that of the coat.
    if (const Json* old = converted("old_tortie_patches", text("tortie_marking"))) {
      if (old->items().size() != 2) old->fail("this must be a colour and a marking");
      take("colour", "tortie_color");
      set("tortie_colour", fields_.at("tortie_marking"), old->items()[0].string());
      set("tortie_marking", fields_.at("tortie_marking"), old->items()[1].string());
    }
    rename("tortie_marking", {{"MINIMAL1", "MINIMALONE"},
                              {"MINIMAL2", "MINIMALTWO"},
                              {"MINIMAL3", "MINIMALTHREE"},
                              {"MINIMAL4", "MINIMALFOUR"}});
  }

  bool is_collar(const std::string& name) const {
    return std::ranges::any_of(folder_.sheets.groups("acc_collars"), [&](std::string_view style) {
      const std::span<const Json> colors = folder_.sheets.find("acc_collars", style)->items();
      return name.starts_with(style) && std::ranges::any_of(colors, [&](const Json& color) {
               return name.substr(style.size()) == "_" + color.string();
             });
    });
  }

  /// Joins the names under some keys. The game does not draw one that none of `sheets` has.
  void add_list(std::string_view field, std::initializer_list<const char*> keys, const Words& sheets) {
    std::vector<Json> names;
    for (const char* key : keys) {
      const Json* value = given(saved_, key);
      for (const Json& name : value != nullptr ? value->one_or_many() : std::span<const Json>()) {
        if (name.is_null()) continue;
        const Json* collar = field == "accessory" ? converted("collar_map", name.string()) : nullptr;
        const std::string& word = (collar != nullptr ? *collar : name).string();
        const auto has_it = [&](std::string_view sheet) { return folder_.sheets.find(sheet, word) != nullptr; };
        if (std::ranges::any_of(sheets, has_it) || (field == "accessory" && is_collar(word))) {
          names.push_back(name.with_string(word));
        } else if (folder_.sheets.is_complete()) {
          diagnostics_.warn(
              name.position(), fmt::format("these sprites have no {}, so it is not drawn", in_quotes(word)),
              fmt::format("use the sprites of the game that wrote the save; old collars need its {}", conversion_file));
        }
      }
    }
    fields_.insert_or_assign(field, saved_.with_children(Json::Type::array, std::move(names)));
  }

  const Json& saved_;
  const GameFolder& folder_;
  const Json* retired_;
  Diagnostics& diagnostics_;
  std::map<std::string_view, Json> fields_;
};

}  // namespace

bool is_clan_save(std::span<const Json> entries) {
  return !entries.empty() && entries.front().is_object() && entries.front().find("ID") != nullptr &&
         entries.front().find("id") == nullptr;
}

std::vector<Json> translate_save(std::span<const Json> entries, const GameFolder& folder, const SourcePath& source,
                                 Sources& sources) {
  const SourcePath table{tidy_path(join_path(join_path(source.path, ".."), conversion_file)),
                         std::string(conversion_file)};
  const Json* retired =
      sources.kind_of(table) == FileKind::file ? &sources.json(table, DuplicateKeys::last_wins) : nullptr;
  Diagnostics found;
  std::vector<Json> cats;
  cats.reserve(entries.size());
  for (const Json& entry : entries)
    found.attempt([&] { cats.push_back(SavedCat(entry, folder, retired, found).translated()); });
  report_folded(found, entries.front().position().file, sources.diagnostics());
  const auto is_old = [](const Json& cat) { return cat.is_object() && cat.find("pattern") != nullptr; };
  if (retired == nullptr && std::ranges::any_of(entries, is_old)) {
    sources.diagnostics().add(
        {{entries.front().position().file},
         Severity::note,
         "this is an older save, and the game's table of retired collars and markings is not here",
         fmt::format("if a name is unknown, copy it from the game to {}", table.path)});
  }
  return cats;
}

}  // namespace spritebake::pelts
