// The kind `sprites`: a folder of images, each named by its path.
#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "kinds/sprites/glyphs.hpp"
#include "kinds/sprites/numbered.hpp"
#include "kinds/sprites/proposal.hpp"
#include "kinds/sprites/selection.hpp"

namespace spritebake {
namespace {

struct SpriteOptions {
  bool animations = true;
  bool endings = false;
  int frame_ms = default_frame_ms;
};

SpriteOptions read_options(const Json& rule, Diagnostics& diagnostics) {
  SpriteOptions options;
  if (const Json* value = rule.find("animations")) diagnostics.attempt([&] { options.animations = value->boolean(); });
  if (const Json* value = rule.find("endings")) diagnostics.attempt([&] { options.endings = value->boolean(); });
  if (const Json* value = rule.find("frame_ms")) diagnostics.attempt([&] { options.frame_ms = read_frame_ms(*value); });
  return options;
}

/// Returns how many characters at the end of the sprite's name are its file's ending, including the ".9" of a
/// nine-patch.
uint8_t ending_length(const ArtFile& file, const NamedRecipe& sprite) {
  if (!file.keeps_ending || sprite.name != file.path) return 0;
  const bool is_nine_patch = file.may_be_nine_patch && sprite.settings && sprite.settings->borders;
  return static_cast<uint8_t>(file.path.size() - (is_nine_patch ? without_extension(file.stem()) : file.stem()).size());
}

/// Returns the folders and files that `source` names. Mistakes are ignored here, because `survey` reports them.
std::vector<std::string> places_of(const Json& source) {
  if (source.is_string()) return {tidy_path(source.string())};
  std::vector<std::string> places;
  if (!source.is_array() && !source.is_object()) return places;
  for (const Json& entry : source.is_array() ? source.items() : source.members())
    std::ranges::move(places_of(entry), std::back_inserter(places));
  return places;
}

void put_paths(ByteWriter& out, std::span<const SourcePath> paths) {
  out.put(static_cast<uint32_t>(paths.size()));
  for (const SourcePath& path : paths) out.put(path.path, path.label);
}

std::vector<SourcePath> get_paths(ByteReader& in) {
  std::vector<SourcePath> paths(in.get<uint32_t>());
  for (SourcePath& path : paths) path = {std::string(in.text()), std::string(in.text())};
  return paths;
}

/// A unit is one file with its maps, or one font. The first byte of its address says which.
class SpriteFiles final : public UnitReader {
 public:
  SpriteFiles(const Rule& rule, Diagnostics& diagnostics)
      : rule_(rule),
        options_(read_options(rule.json, diagnostics)),
        sheets_(read_sheet_plans(rule.json, diagnostics)),
        layers_(read_layer_plans(rule.json, diagnostics)),
        map_plans_(read_map_plans(rule, diagnostics)),
        fonts_(read_font_plans(rule, diagnostics)) {
    if (const Json* source = rule.json.find("source")) source_places_ = places_of(*source);
    for (const MapPlan& map : map_plans_) maps.push_back(map.kind);
  }

  Survey survey(Sources& sources) override {
    std::optional<Patterns> exclude = rule_.exclude;
    std::vector<ArtFile> files = list_source(rule_.json.at("source"), sources);
    const std::vector<FontFiles> fonts = find_font_files(fonts_, files, sources);
    std::vector<SourcePath> typefaces;
    for (const ArtFile& file : files) {
      if (file.reader == nullptr && has_typeface_name(file.path)) typefaces.push_back(file.source);
    }
    files = select_files(rule_, std::move(files), sheets_, layers_, map_plans_, options_.endings,
                         exclude ? &*exclude : nullptr, sources);
    check_sprite_count(files.size() * rule_.copies(), rule_.json.at("source").position());
    Survey found{std::vector<std::string>(files.size()), exclude ? exclude->matches() : ""};
    parallel_for(files.size(),
                 [&](size_t i) { found.addresses[i] = address_of(std::exchange(files[i], {}), typefaces); });
    for (const FontFiles& font : fonts) {
      ByteWriter out;
      put_paths(out.put(Unit::font, font.plan, font.font.path, font.font.label), font.texts);
      found.addresses.push_back(out.take());
    }
    return found;
  }

  Description describe(std::string_view address, Sources& sources) const override {
    ByteReader in(address);
    if (in.get<Unit>() == Unit::font) {
      const FontFiles files{in.get<uint32_t>(), {std::string(in.text()), std::string(in.text())}, get_paths(in)};
      return describe_font(fonts_[files.plan], files, rule_.atlas, sources);
    }
    const ArtFile file = read_address(in);
    std::vector<Outline> outlines;
    const auto read = [&](const ArtFile& one) { return read_file_art(one, options_.frame_ms, sources, outlines); };
    FileArt art = read(file);
    add_maps(file, art, read);
    check_frame_count(art.frame_count() * rule_.copies(), {file.source.path});

    Description description{.repeats = std::move(art.repeats)};
    // Only `settings` and `separate` match sprites by their file's path.
    const bool needs_paths = !rule_.settings.empty() || rule_.atlas.separates();
    for (NamedRecipe& sprite : art.sprites) {
      if (needs_paths) sprite.file_path = file.path;
      if (art.animations.empty() && options_.animations) sprite.ending_of_frame = ending_length(file, sprite);
    }
    if (art.tileset_columns > 0) {
      description.tilesets.push_back({std::string(file.stem()), art.tileset_columns, std::move(art.sprites)});
    } else {
      description.sprites = std::move(art.sprites);
      description.indexed_animations = std::move(art.animations);
      description.durations = std::move(art.durations);
    }
    if (file.layers == nullptr) return description;
    ByteWriter memo;
    for (const Outline& outline : outlines) memo.put(number_in(layers_, file.layers), encode_outline(outline));
    description.memo = memo.take();
    return description;
  }

  void join(std::span<const NumberedSprite> sprites, std::span<const std::string_view> memos, Animations& animations,
            Diagnostics& diagnostics) const override {
    LayerPlans plans = layers_;
    for (const std::string_view memo : memos) {
      for (ByteReader in(memo); !in.done();) {
        LayerPlan& plan = plans[in.get<uint32_t>() - 1];
        plan.note_layers(decode_outline(in.text()).layers);
      }
    }
    for (const LayerPlan& plan : plans) plan.warn_of_unmatched_layers(diagnostics);
    add_numbered_animations(rule_, sprites, options_.frame_ms, animations, diagnostics);
  }

 private:
  enum class Unit : uint8_t { file, font };

  /// Returns the plan's position in `plans`, counted from 1, or 0 if `plan` is null.
  template <class Plan>
  static uint32_t number_in(const std::vector<Plan>& plans, const Plan* plan) {
    return plan == nullptr ? 0 : static_cast<uint32_t>(plan - plans.data() + 1);
  }

  /// Encodes a file as a unit's address. Its source path, label and path in the rule share a suffix, which is stored
  /// once.
  std::string address_of(const ArtFile& file, std::span<const SourcePath> typefaces) const {
    const std::array<std::string_view, 3> names = {file.source.path, file.source.label, file.path};
    size_t shared = names[0].size();
    for (const std::string_view name : names) {
      const auto differs = std::mismatch(name.rbegin(), name.rend(), names[0].rbegin(), names[0].rend()).first;
      shared = std::min(shared, static_cast<size_t>(differs - name.rbegin()));
    }
    ByteWriter& out = per_thread([] { return ByteWriter(); });
    out.clear();
    out.put(Unit::file, names[0].substr(names[0].size() - shared));
    for (const std::string_view name : names) out.put(name.substr(0, name.size() - shared));
    out.put(number_in(sheets_, file.sheet), number_in(layers_, file.layers), file.color_key, file.may_be_nine_patch);
    put_paths(out, file.maps);
    const auto is_vector = [](const SourcePath& map) {
      return !map.path.empty() && reader_for_name(map.path)->is_vector();
    };
    if (file.reader->is_vector() || std::ranges::any_of(file.maps, is_vector)) put_paths(out, typefaces);
    return out.bytes();
  }

  ArtFile read_address(ByteReader& in) const {
    const std::string_view end = in.text();
    const auto name = [&] { return std::move(std::string(in.text()).append(end)); };
    ArtFile file{{name(), name()}, name()};
    file.reader = reader_for_name(file.path);
    if (const auto number = in.get<uint32_t>(); number > 0) file.sheet = &sheets_[number - 1];
    if (const auto number = in.get<uint32_t>(); number > 0) file.layers = &layers_[number - 1];
    file.color_key = in.get<Rgba>();
    file.may_be_nine_patch = in.get<bool>();
    file.maps = get_paths(in);
    if (!in.done()) file.typefaces = get_paths(in);
    file.source_places = source_places_;
    file.hidden = rule_.atlas.keeps_hidden_color ? HiddenColor::kept : HiddenColor::cleared;
    file.keeps_ending = options_.endings;
    return file;
  }

  const Rule& rule_;
  SpriteOptions options_;
  std::vector<SheetPlan> sheets_;
  LayerPlans layers_;
  std::vector<MapPlan> map_plans_;
  std::vector<FontPlan> fonts_;
  std::vector<std::string> source_places_;
};

std::unique_ptr<UnitReader> open_sprites(const Rule& rule, Diagnostics& diagnostics) {
  return std::make_unique<SpriteFiles>(rule, diagnostics);
}

}  // namespace

const Kind& sprites_kind() {
  static const Kind kind{
      .name = "sprites",
      .keys = {"source", "include", "sheets", "layers", "animations", "frame_ms", "nine_patches", "maps", "endings",
               "fonts"},
      .open = open_sprites,
      .start = start_sprites,
      .propose_keys = propose_sprite_keys,
  };
  return kind;
}

}  // namespace spritebake
