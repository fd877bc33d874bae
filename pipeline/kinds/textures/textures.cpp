// The kind `textures`: a folder of formulas, each drawn at every size of the rule.
#include <algorithm>
#include <functional>
#include <map>

#include "atlas/settings.hpp"
#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "sources/rule.hpp"
#include "sources/section_names.hpp"
#include "sources/texture_file.hpp"

namespace spritebake {
namespace {

/// The default formula for a pair of types. The first type is on the left, and fades into the second around a slanted
/// line through the centre.
constexpr const char* default_dual = R"x("mix(first, second, smoothstep(0.35, 0.65, x / w + 0.3 * (y / h - 0.5)))")x";

using Sizes = std::map<std::string, Size>;

/// A texture to bake: one type (a formula file), or an ordered pair of types.
struct Texture {
  std::string name;
  std::string origin;
  formula::Formula formula;
  formula::Inputs inputs;
};

Sizes read_sizes(const Json& object, Diagnostics& diagnostics) {
  if (object.members().empty()) object.fail("there is no size here", R"(add one, such as "card": [130, 180])");
  Sizes sizes;
  for (const Json& value : object.members()) {
    diagnostics.attempt([&] {
      if (!value.is_array() || value.items().size() != 2) value.fail("a size is [width, height]");
      const Size size{value.items()[0].integer(1, limits::image_side), value.items()[1].integer(1, limits::image_side)};
      try {
        check_image_size(size.w, size.h);
      } catch (const Error& error) {
        throw error.at(value.position());
      }
      sizes[value.key()] = size;
    });
  }
  return sizes;
}

/// Holds the texture types in the rule's source, and the "dual" formula that blends a pair of them.
class TextureBook {
 public:
  TextureBook(const Json& rule, Sources& sources) : shared_(rule, sources) {
    const Json& source = rule.at("source");
    const SourcePath folder = sources.folder(source);
    for (const std::string& path : sources.walk(folder)) {
      const SourcePath file = folder / path;
      if (extension_of(path) != ".json" || file.path == shared_.path) continue;
      Type& type = types_[std::string(without_extension(path))];
      type.origin = file.path;
      sources.diagnostics().attempt(
          [&] { type.file.emplace(sources.json(file), &shared_.definitions, sources.diagnostics()); });
    }
    if (types_.empty()) {
      sources.diagnostics().warn(source.position(), "this folder holds no texture",
                                 R"(add NAME.json with {"color": "#336699"})");
    }
    const Json* dual = rule.find("dual");
    sources.diagnostics().attempt([&] { dual_ = formula::parse(dual != nullptr ? *dual : default_dual_.root()); });
  }

  Words names() const { return keys_of(types_); }
  bool has(const std::string& name) const { return types_.contains(name); }

  /// `name` is TYPE or TYPE+TYPE. Returns nothing if a formula that it needs has a mistake, which has already been
  /// reported.
  std::optional<Texture> find(const std::string& name, const Position& where) const {
    const size_t plus = has(name) ? std::string::npos : name.find('+');
    const Type& first = type(name.substr(0, plus), where);
    if (plus == std::string::npos) {
      if (!first.is_sound()) return std::nullopt;
      return Texture{name, first.origin, first.file->formula()};
    }
    const Type& second = type(name.substr(plus + 1), where);
    if (!first.is_sound() || !second.is_sound() || !dual_) return std::nullopt;
    return Texture{name,
                   where.file,
                   {&*dual_, &shared_.definitions},
                   {{"first", first.file->formula()}, {"second", second.file->formula()}}};
  }

 private:
  struct Type {
    std::string origin;
    std::optional<TextureFile> file;

    bool is_sound() const { return file && file->is_sound(); }
  };

  const Type& type(const std::string& name, const Position& where) const {
    if (!has(name)) throw Error(where, "there is no texture " + in_quotes(name), suggester_.among_keys(name, types_));
    return types_.at(name);
  }

  SharedDefinitions shared_;
  std::map<std::string, Type> types_;
  Suggester suggester_;
  JsonFile default_dual_{R"(the default "dual")", default_dual};
  std::optional<formula::Expression> dual_;
};

/// The names of the textures to bake, each with the place that asks for it.
std::map<std::string, Position> wanted_textures(const Json& rule, const TextureBook& book, size_t sizes) {
  std::map<std::string, Position> wanted;
  const Words names = book.names();
  for (const std::string_view name : names) wanted.emplace(name, rule.position());
  const Json* duals = rule.find("duals");
  if (duals != nullptr && !duals->is_boolean()) {
    for (const Json& pair : duals->one_or_many()) wanted.emplace(pair.string(), pair.position());
  } else if (duals != nullptr && duals->boolean()) {
    check_sprite_count(uint64_t{names.size()} * names.size() * sizes, duals->position());
    for (const std::string_view first : names) {
      for (const std::string_view second : names) {
        if (first != second) wanted.emplace(fmt::format("{}+{}", first, second), duals->position());
      }
    }
  }
  check_sprite_count(uint64_t{wanted.size()} * sizes, rule.position());
  return wanted;
}

/// Groups of sprites, keyed by the name of a type or of a size.
using SpriteGroups = std::map<std::string, SpriteGroup>;

std::string manifest_section(const Sizes& sizes, const SpriteGroups& by_size, const SpriteGroups& by_type,
                             const SectionNames& names, const SectionView& view) {
  JsonWriter json(1);
  json.object(JsonWriter::lines).key("sizes").object();
  for (const auto& [name, group] : by_size) {
    const Size size = scaled_size(sizes.at(name), view.scale);
    if (!names.is_excluded(group, view)) json.key(name).list({size.w, size.h});
  }
  json.end().key("types").array();
  for (const auto& [name, group] : by_type) {
    if (!names.is_excluded(group, view)) json.value(name);
  }
  names.write_renamed(json.end(), view);
  return json.take();
}

/// Sets the writer of the manifest's section. `description.sprites` must still have one entry for each texture in each
/// size, ordered by texture and then by size.
void add_section(std::span<const Texture> textures, const TextureBook& book, const Sizes& sizes,
                 Description& description) {
  SpriteGroups by_size;
  SpriteGroups by_type;
  for (const auto& [name, size] : sizes) by_size.try_emplace(name);
  for (const std::string_view name : book.names()) by_type.try_emplace(std::string(name));
  size_t sprite = 0;
  for (const Texture& texture : textures) {
    for (auto& [name, group] : by_size) {
      if (by_type.contains(texture.name)) by_type.at(texture.name).push_back(sprite);
      group.push_back(sprite++);
    }
  }
  description.section.write =
      std::bind_front(manifest_section, sizes, std::move(by_size), std::move(by_type), SectionNames(description));
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  Sizes sizes;
  diagnostics.attempt([&] { sizes = read_sizes(rule.json.at("sizes"), diagnostics); });
  const TextureBook book(rule.json, sources);
  std::vector<Texture> textures;
  for (const auto& wanted : wanted_textures(rule.json, book, sizes.size())) {
    diagnostics.attempt([&] {
      if (std::optional<Texture> texture = book.find(wanted.first, wanted.second))
        textures.push_back(std::move(*texture));
    });
  }

  Description description;
  description.sprites.resize(textures.size() * sizes.size());
  parallel_for(textures.size(), [&](size_t i) {
    const Texture& texture = textures[i];
    NamedRecipe* sprite = description.sprites.data() + i * sizes.size();
    diagnostics.attempt([&] {
      for (const auto& [size_name, size] : sizes) {
        Recipe recipe = computed(formula::compile(texture.formula, size, texture.inputs));
        *sprite++ = {fmt::format("{}/{}", texture.name, size_name), std::move(recipe), texture.origin};
      }
    });
  });
  add_section(textures, book, sizes, description);
  std::erase_if(description.sprites, [](const NamedRecipe& sprite) { return !sprite.recipe; });
  return description;
}

constexpr const char* starter_texture = R"json({
  "$schema": "../../rules/schemas/texture.schema.json",
  "let": {"wave": "noise(x / 20, y / 4, 2, 1)"},
  "color": "mix(#3878c8, #a0d0f8, wave > 0.2)"
}
)json";

void propose_size(JsonWriter& rule) { rule.key("sizes").object().key("tile").list({64, 64}).end(); }

Starter start(const std::string& source, JsonWriter& rule) {
  propose_size(rule.member("source", source));
  return {.sprite = "water/tile", .files = {{"water.json", starter_texture}}};
}

bool holds_art(const ArtSurvey& art) {
  return art.images.empty() && std::ranges::any_of(art.files, [&](const std::string& file) {
           if (extension_of(file) != ".json") return false;
           return Diagnostics().attempt([&] { JsonFile(file, art.read(file, limits::json_bytes)).root().at("color"); });
         });
}

void propose_keys(const ArtSurvey& art, JsonWriter& rule) {
  propose_size(rule);
  const std::string shared = "definitions.json";
  if (std::ranges::count(art.files, shared) > 0) rule.member("definitions", join_path(art.source, shared));
}

}  // namespace

const Kind& textures_kind() {
  static const Kind kind{
      .name = "textures",
      .keys = {"source", "sizes", "definitions", "duals", "dual"},
      .describe = describe,
      .start = start,
      .holds_art = holds_art,
      .propose_keys = propose_keys,
  };
  return kind;
}

}  // namespace spritebake
