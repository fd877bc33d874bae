// The stored forms of a unit's summary and of an assembly.
#include "adjust/summary.hpp"

#include <algorithm>

#include "base/stored.hpp"

namespace spritebake {
namespace {

/// A summary starts with its UnitCounts. A sequence of entries follows, each of which starts with one of these tags.
enum class Entry : uint8_t {
  diagnostic,
  colors,
  excluded,
  memo,
  remedy,
  section,
  font,
  sprite,
  mirror,
  image,
  tileset,
  animation,
  indexed
};

template <class T>
void put_optional(ByteWriter& out, const std::optional<T>& value) {
  out.put(value.has_value());
  if (value) out.put(*value);
}

template <class T>
std::optional<T> get_optional(ByteReader& in) {
  return in.get<bool>() ? std::optional(in.get<T>()) : std::nullopt;
}

void put_settings(ByteWriter& out, const SharedSettings& settings) {
  out.put(settings != nullptr);
  if (!settings) return;
  put_optional(out, settings->trim);
  put_optional(out, settings->borders);
  put_optional(out, settings->content);
  put_optional(out, settings->scale);
  put_optional(out, settings->lossless);
  put_optional(out, settings->effects.outline);
  put_optional(out, settings->effects.shadow);
  put_optional(out.put(settings->is_glyph), settings->vertices);
  put_marks(out, settings->marks);
  out.put(settings->pivot.has_value());
  if (const std::optional<Pivot>& pivot = settings->pivot) out.put(pivot->x, pivot->y);
}

SharedSettings get_settings(ByteReader& in) {
  if (!in.get<bool>()) return nullptr;
  SpriteSettings settings{.trim = get_optional<Trim>(in),
                          .borders = get_optional<Borders>(in),
                          .content = get_optional<Borders>(in),
                          .scale = get_optional<double>(in),
                          .lossless = get_optional<bool>(in),
                          .effects = {get_optional<Stroke>(in), get_optional<Shadow>(in)},
                          .is_glyph = in.get<bool>(),
                          .vertices = get_optional<int>(in),
                          .marks = get_marks(in)};
  if (in.get<bool>()) settings.pivot = Pivot{in.get<double>(), in.get<double>()};
  return std::make_shared<const SpriteSettings>(settings);
}

void put_font(ByteWriter& out, const Font& font) {
  out.put(font.name, font.scales.size());
  for (const FontMetrics& metrics : font.scales) out.put(encode_metrics(metrics));
}

Font get_font(ByteReader& in) {
  Font font{std::string(in.text()), std::vector<FontMetrics>(in.get<size_t>())};
  for (FontMetrics& metrics : font.scales) metrics = decode_metrics(in.text());
  return font;
}

void put_animation(ByteWriter& out, const Animations::value_type& animation, const Repeats& repeats) {
  const auto& [name, frames] = animation;
  out.put(name, repeat_of(repeats, name), frames.size());
  for (const Frame& frame : frames) out.put(frame.sprite, frame.ms, frame.dx, frame.dy);
}

Frame get_frame(ByteReader& in) { return {std::string(in.text()), in.get<int>(), in.get<int>(), in.get<int>()}; }

/// Reads one animation into `animations`.
/// If the name is already taken, this keeps the existing frames and returns the name.
template <class GetFrame>
std::optional<std::string_view> get_animation(ByteReader& in, Animations& animations, Repeats& repeats, GetFrame next) {
  const std::string_view name = in.text();
  if (const auto repeat = in.get<int>(); repeat > 0) repeats.emplace(name, repeat);
  std::vector<Frame> frames(in.get<size_t>());
  for (Frame& frame : frames) frame = next(in);
  const size_t count = animations.size();
  animations.emplace_hint(animations.end(), name, std::move(frames));
  return animations.size() == count ? std::optional(name) : std::nullopt;
}

void put_item(ByteWriter& out, Entry entry, std::string_view name, const NamedRecipe& item) {
  out.put(entry, name, item.recipe->size, item.origin, item.file_path);
  put_settings(out, item.settings);
}

DraftRow& add_item(ByteReader& in, const RowSource& source, std::vector<DraftRow>& rows, std::string_view& name) {
  name = in.text();
  DraftRow& row = rows.emplace_back(DraftRow{{std::string(name), source, in.get<Size>()}, in.text(), in.text()});
  row.settings = get_settings(in);
  return row;
}

template <class GetFrame>
void add_animation(ByteReader& in, Draft& draft, Diagnostics& diagnostics, GetFrame next) {
  if (const auto taken = get_animation(in, draft.animations, draft.repeats, next)) {
    diagnostics.error({std::string(draft.sprites.back().origin)},
                      fmt::format("the animation {} also comes from other files", in_quotes(*taken)),
                      "rename one of them");
  }
}

void put_indexed_animations(ByteWriter& out, const Description& description) {
  out.put(description.sprites.size(), description.indexed_animations.size());
  for (size_t i = 0; i < description.sprites.size(); ++i) out.put(description.durations[i]);
  for (const auto& [name, indices] : description.indexed_animations) {
    out.put(name, repeat_of(description.repeats, name), indices.size());
    for (const uint32_t index : indices) out.put(index);
  }
}

/// Expects the unit's sprites to be the last ones in `draft.sprites`.
void add_indexed_animations(ByteReader& in, Draft& draft, Diagnostics& diagnostics) {
  std::vector<int> durations(in.get<size_t>());
  const auto count = in.get<size_t>();
  for (int& ms : durations) ms = in.get<int>();
  const std::span<const DraftRow> sprites = std::span(draft.sprites).last(durations.size());
  for (size_t i = 0; i < count; ++i) {
    add_animation(in, draft, diagnostics, [&](ByteReader& frames) {
      const auto index = frames.get<uint32_t>();
      return Frame{sprites[index].name, durations[index]};
    });
  }
}

}  // namespace

std::string summarise_unit(const Description& description, Sources& sources) {
  UnitCounts counts{static_cast<uint32_t>(description.sprites.size())};
  for (const TilesetArt& tileset : description.tilesets) counts.sprites += static_cast<uint32_t>(tileset.cells.size());
  for (const auto& [name, frames] : description.animations) counts.frames += static_cast<uint32_t>(frames.size());
  for (const auto& [name, frames] : description.indexed_animations)
    counts.frames += static_cast<uint32_t>(frames.size());
  // The kind's manifest section may hold data that is in no row. So the summary includes a digest of the section,
  // written with nothing renamed or excluded, and changes whenever the section does.
  const auto same = [](const std::string& name) { return std::optional(name); };
  const std::string section =
      description.section.write ? description.section.write({same, same, [](const std::string&) { return true; }}) : "";

  ByteWriter& out = per_thread([] { return ByteWriter(); });
  out.clear();
  out.put(counts);
  for (const Diagnostic& diagnostic : sources.diagnostics().sorted())
    put_diagnostic(out.put(Entry::diagnostic), diagnostic);
  for (const auto& [cause, files] : sources.unusual_colors()) {
    for (const std::string& file : files) out.put(Entry::colors, cause, file);
  }
  if (!description.excluded.empty()) out.put(Entry::excluded, description.excluded);
  if (!description.memo.empty()) out.put(Entry::memo, description.memo);
  if (!description.remedy_for_blanks.empty()) out.put(Entry::remedy, description.remedy_for_blanks);
  if (!section.empty()) out.put(Entry::section, hash_bytes(section));
  if (description.font) put_font(out.put(Entry::font), *description.font);
  for (const NamedRecipe& sprite : description.sprites) {
    put_item(out, Entry::sprite, sprite.name, sprite);
    put_optional(out, sprite.ending_of_frame);
    if (!sprite.mirror_of.empty()) out.put(Entry::mirror, sprite.mirror_of);
  }
  for (const NamedRecipe& image : description.loose_images) put_item(out, Entry::image, image.name, image);
  for (const TilesetArt& tileset : description.tilesets) {
    put_item(out, Entry::tileset, tileset.name, tileset.cells.front());
    out.put(Size{tileset.columns, static_cast<int>(tileset.cells.size()) / tileset.columns});
  }
  for (const auto& animation : description.animations)
    put_animation(out.put(Entry::animation), animation, description.repeats);
  if (!description.indexed_animations.empty()) put_indexed_animations(out.put(Entry::indexed), description);
  return out.bytes();
}

std::vector<NamedRecipe> items_of(Description description) {
  std::vector<NamedRecipe> items = std::move(description.sprites);
  std::ranges::move(description.loose_images, std::back_inserter(items));
  for (TilesetArt& tileset : description.tilesets) std::ranges::move(tileset.cells, std::back_inserter(items));
  return items;
}

UnitCounts counts_of(std::string_view summary) { return ByteReader(summary).get<UnitCounts>(); }

void add_unit(std::string_view summary, uint32_t unit, Draft& draft, Diagnostics& diagnostics) {
  ByteReader in(summary);
  in.get<UnitCounts>();
  RowSource source{unit};
  std::string_view name;
  bool is_font = false;
  while (!in.done()) {
    switch (in.get<Entry>()) {
      case Entry::diagnostic: diagnostics.add(get_diagnostic(in)); break;
      case Entry::colors: {
        std::set<std::string_view>& files = draft.unusual_colors[in.text()];
        files.insert(in.text());
        break;
      }
      case Entry::excluded: draft.exclude.value().add_matches(in.text()); break;
      case Entry::memo: draft.memos.push_back(in.text()); break;
      case Entry::remedy: draft.remedy_for_blanks = in.text(); break;
      case Entry::section: in.get<Digest>(); break;
      case Entry::font:
        draft.fonts.push_back(get_font(in));
        is_font = true;
        break;
      case Entry::sprite: {
        const DraftRow& sprite = add_item(in, source, is_font ? draft.glyphs : draft.sprites, name);
        if (const auto ending = get_optional<uint8_t>(in)) draft.numbered.push_back({name, sprite.origin, *ending});
        ++source.item;
        break;
      }
      case Entry::mirror: draft.sprites.back().mirror_of = in.text(); break;
      case Entry::image:
        add_item(in, source, draft.images, name);
        ++source.item;
        break;
      case Entry::tileset: {
        DraftRow& tileset = add_item(in, source, draft.tilesets, name);
        tileset.source.grid = in.get<Size>();
        source.item += static_cast<uint32_t>(tileset.source.grid.area());
        break;
      }
      case Entry::animation: add_animation(in, draft, diagnostics, get_frame); break;
      case Entry::indexed: add_indexed_animations(in, draft, diagnostics);
    }
  }
}

Digest key_of_rows(const Assembly& assembly) {
  ByteWriter& out = per_thread([] { return ByteWriter(); });
  Digest key;
  // The data is hashed in pieces that are small enough to stay in the processor's cache.
  const auto fold = [&](size_t least) {
    if (out.bytes().size() < least) return;
    key = hash_bytes(out.put(key).bytes());
    out.clear();
  };
  constexpr size_t piece_bytes = 32 << 10;
  out.clear();
  out.put(assembly.sprites.size());
  for (const Row& row : assembly.sprites) {
    put_settings(out.put(row.name, row.size, row.section), row.settings);
    fold(piece_bytes);
  }
  for (const auto& animation : assembly.animations) {
    put_animation(out, animation, assembly.repeats);
    fold(piece_bytes);
  }
  fold(0);
  return key;
}

std::string encode_assembly(const Assembly& assembly) {
  constexpr size_t ample_per_sprite = 256;
  ByteWriter out;
  out.reserve(ample_per_sprite * assembly.sprites.size());
  out.put(assembly.key, assembly.remedy_for_blanks);
  for (const std::vector<Row>* rows : {&assembly.sprites, &assembly.images, &assembly.tilesets}) {
    out.put(rows->size());
    for (const Row& row : *rows) put_settings(out.put(row.name, row.source, row.size, row.section), row.settings);
  }
  out.put(assembly.fonts.size(), assembly.sections.size(), assembly.diagnostics.size());
  for (const Font& font : assembly.fonts) put_font(out, font);
  for (const std::string& section : assembly.sections) out.put(section);
  for (const Diagnostic& diagnostic : assembly.diagnostics) put_diagnostic(out, diagnostic);
  for (const auto& animation : assembly.animations) put_animation(out, animation, assembly.repeats);
  return out.take();
}

Assembly decode_assembly(std::string_view bytes) {
  ByteReader in(bytes);
  Assembly assembly{.key = in.get<Digest>()};
  assembly.remedy_for_blanks = in.text();
  for (std::vector<Row>* rows : {&assembly.sprites, &assembly.images, &assembly.tilesets}) {
    const auto count = in.get<size_t>();
    rows->reserve(count);
    while (rows->size() < count) {
      Row& row = rows->emplace_back(
          Row{std::string(in.text()), in.get<RowSource>(), in.get<Size>(), nullptr, std::string(in.text())});
      row.settings = get_settings(in);
    }
  }
  assembly.fonts.resize(in.get<size_t>());
  assembly.sections.resize(in.get<size_t>());
  assembly.diagnostics.resize(in.get<size_t>());
  for (Font& font : assembly.fonts) font = get_font(in);
  for (std::string& section : assembly.sections) section = in.text();
  for (Diagnostic& diagnostic : assembly.diagnostics) diagnostic = get_diagnostic(in);
  while (!in.done()) get_animation(in, assembly.animations, assembly.repeats, get_frame);
  return assembly;
}

}  // namespace spritebake
