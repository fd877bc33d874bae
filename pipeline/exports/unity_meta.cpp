#include "exports/unity_meta.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

Error foreign_meta() {
  return {{},
          "this file is in the way of the page's import settings, and is not Unity's",
          "mend it, or delete it to have it written afresh"};
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(" \r\n") + 1);
}

/// A line of Unity's YAML and the lines indented under it, with their original spelling.
/// A list item is an entry that has no line of its own.
struct YamlEntry {
  /// `head` is the line before the key's colon. `tail` is the rest, from the colon to the newline.
  std::string head;
  std::string tail;
  std::vector<YamlEntry> inside;

  std::string_view key() const {
    const std::string_view text = without_spaces(head);
    return text.substr(text.starts_with("- ") ? 2 : 0);
  }
  std::string_view value() const {
    return without_spaces(std::string_view(tail).substr(tail.starts_with(':') ? 1 : 0));
  }

  YamlEntry* find(std::string_view name) {
    const auto found = std::ranges::find(inside, name, &YamlEntry::key);
    return found == inside.end() ? nullptr : &*found;
  }
  /// Returns the child that has the same key as `model`. If there is none, a copy of `model` is added.
  YamlEntry& like(const YamlEntry& model) {
    YamlEntry* found = find(model.key());
    return found != nullptr ? *found : inside.emplace_back(model);
  }
  std::string_view value_of(std::string_view name) {
    const YamlEntry* found = find(name);
    return found != nullptr ? found->value() : "";
  }

  void print(std::string& out) const {
    out.append(head).append(tail);
    for (const YamlEntry& entry : inside) entry.print(out);
  }
};

YamlEntry parse_yaml(std::string_view text) {
  constexpr size_t most_depth = 64;
  YamlEntry root;
  // An entry's rank is its nesting order. A list's dashes have the same indent as the list's key, so an item ranks
  // between that key and the lines that are indented further.
  std::vector<std::pair<size_t, YamlEntry*>> open = {{0, &root}};
  const auto add = [&](size_t rank, YamlEntry entry) {
    while (open.back().first >= rank) open.pop_back();
    if (open.size() > most_depth) throw foreign_meta();
    open.emplace_back(rank, &open.back().second->inside.emplace_back(std::move(entry)));
  };
  for (std::string_view line : split(without_byte_order_mark(text), '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with("<<<<<<<")) throw foreign_meta();
    size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos) continue;
    if (line.substr(indent).starts_with("- ")) {
      add(2 * indent + 2, {});
      indent += 2;
    }
    const size_t colon = std::min(line.find(':'), line.size());
    add(2 * indent + 1, {std::string(line.substr(0, colon)), std::string(line.substr(colon)) + '\n'});
  }
  return root;
}

std::string text_of(const YamlEntry& entry) {
  std::string text;
  entry.print(text);
  return text;
}

std::vector<double> numbers_in(const YamlEntry& entry) {
  std::vector<double> numbers;
  const std::string text = text_of(entry);
  for (std::string_view rest = text; rest.find(": ") != std::string_view::npos;) {
    rest.remove_prefix(rest.find(": ") + 2);
    if (const auto number = parse_number<double>(rest.substr(0, rest.find_first_of(",} \n"))))
      numbers.push_back(*number);
  }
  return numbers;
}

/// Copies the value of each key from `fresh` to `present`, unless the numbers in it are nearly equal already.
/// The tolerance is needed because Unity stores the numbers as floats.
void take_numbers(YamlEntry& present, YamlEntry& fresh, const Words& keys) {
  const auto are_near = [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::max(1.0, std::abs(b)); };
  for (const std::string_view key : keys) {
    const YamlEntry& wanted = *fresh.find(key);
    YamlEntry& entry = present.like(wanted);
    if (std::ranges::equal(numbers_in(entry), numbers_in(wanted), are_near)) continue;
    entry.tail = wanted.tail;
    entry.inside = wanted.inside;
  }
}

/// Raises "maxTextureSize" to fit the page, because Unity shrinks a larger page.
/// A value below Unity's default of 2,048 was chosen by the user, and is kept.
void make_room_for_page(YamlEntry& settings, const YamlEntry& wanted) {
  constexpr double usual = 2048;
  YamlEntry* entry = settings.find(wanted.key());
  const double size = entry != nullptr ? parse_number<double>(entry->value()).value_or(0) : 0;
  if (size >= usual && size < numbers_in(wanted).front()) entry->tail = wanted.tail;
}

/// The list of sprites, or null if the file has none.
YamlEntry* sprites_of(YamlEntry& meta) {
  YamlEntry* entry = &meta;
  for (const char* key : {"TextureImporter", "spriteSheet", "sprites"})
    entry = entry != nullptr ? entry->find(key) : nullptr;
  return entry;
}

/// Returns the sprite's name, spelled as `yaml_string` would spell it.
std::string name_of(YamlEntry& sprite) {
  const std::string_view name = sprite.value_of("name");
  if (name.starts_with('"') && name.find('\\') != std::string_view::npos) return std::string(name);
  const bool is_quoted = name.size() > 1 && (name.starts_with('"') || name.starts_with('\''));
  return yaml_string(is_quoted ? name.substr(1, name.size() - 2) : name);
}

/// Rewrites the two tables in which Unity looks up a sprite's id by its name.
/// Versions before 2021 read internalIDToNameTable, and later ones read nameFileIdTable.
void write_id_tables(YamlEntry& importer, YamlEntry& fresh,
                     const std::vector<std::pair<std::string, std::string>>& ids) {
  constexpr int sprite_class = 213;
  std::string by_id = ":\n";
  std::string by_name = ":\n";
  for (const auto& [name, id] : ids) {
    by_id += fmt::format("  - first:\n      {}: {}\n    second: {}\n", sprite_class, id, name);
    by_name += fmt::format("      {}: {}\n", name, id);
  }
  const auto set = [](YamlEntry& entry, std::string text) { entry = {entry.head, std::move(text)}; };
  set(importer.like(*fresh.find("internalIDToNameTable")), std::move(by_id));
  set(importer.find("spriteSheet")->like(*fresh.find("spriteSheet")->find("nameFileIdTable")), std::move(by_name));
}

/// If the sprite has a mesh, that replaces its outline.
/// If it has none, an outline that came from a mesh is removed, and any other outline is kept.
void revise_outline(YamlEntry& present, YamlEntry& wanted) {
  if (wanted.find("outline") != nullptr) return take_numbers(present, wanted, {"outline", "tessellationDetail"});
  if (present.value_of("tessellationDetail") != unity_mesh_mark) return;
  std::erase_if(present.inside,
                [](const YamlEntry& entry) { return entry.key() == "outline" || entry.key() == "tessellationDetail"; });
}

/// Updates the list of sprites. An existing sprite keeps its ids and its physics shape.
/// Sprites are matched by id, or else by name, which finds those that Unity or another tool made.
void revise_sprites(YamlEntry& importer, YamlEntry& fresh) {
  YamlEntry& wanted = *fresh.find("spriteSheet")->find("sprites");
  YamlEntry& present = importer.like(*fresh.find("spriteSheet")).like(wanted);
  std::map<std::string, YamlEntry*> known;
  for (YamlEntry& sprite : present.inside) {
    known.emplace(sprite.value_of("internalID"), &sprite);
    known.emplace(name_of(sprite), &sprite);
  }
  std::set<const YamlEntry*> kept;
  std::vector<YamlEntry> revised;
  std::vector<std::pair<std::string, std::string>> ids;
  for (YamlEntry& sprite : wanted.inside) {
    const std::string name = name_of(sprite);
    auto old = known.find(std::string(sprite.value_of("internalID")));
    if (old == known.end()) old = known.find(name);
    const bool is_known = old != known.end() && kept.insert(old->second).second;
    if (is_known) {
      take_numbers(*old->second, sprite, {"rect", "alignment", "pivot", "border"});
      revise_outline(*old->second, sprite);
    }
    YamlEntry& entry = revised.emplace_back(is_known ? *old->second : sprite);
    ids.emplace_back(name, entry.like(*sprite.find("internalID")).value());
  }
  if (kept.size() == present.inside.size() && kept.size() == revised.size()) return;
  present = {wanted.head, wanted.tail, std::move(revised)};
  write_id_tables(importer, fresh, ids);
}

}  // namespace

std::string yaml_string(std::string_view text) {
  constexpr std::string_view plain_letters = "abcdefghijklmnopqrstuvwxyz_0123456789/.-";
  const std::string lower = to_lower(text);
  const Words keywords = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"};
  if (!text.empty() && lower.front() >= 'a' && lower.find_first_not_of(plain_letters) == std::string::npos &&
      std::ranges::count(keywords, lower) == 0)
    return std::string(text);
  // JSON's escapes are YAML's too. YAML also forbids the other control characters, and takes two more for line ends.
  const std::string json = json_string(text);
  std::string quoted;
  for (std::string_view rest = json; !rest.empty();) {
    size_t size = 1;
    while (size < rest.size() && is_utf8_continuation(rest[size])) ++size;
    unsigned code = static_cast<unsigned char>(rest.front()) & (size == 1 ? 0x7FU : 0x7FU >> size);
    for (const char c : rest.substr(1, size - 1)) code = code << 6 | (static_cast<unsigned char>(c) & 0x3FU);
    const bool is_special = (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
                            code == 0xFFFE || code == 0xFFFF;
    quoted += is_special ? fmt::format("\\u{:04x}", code) : std::string(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  return quoted;
}

std::string_view unity_guid_in(std::string_view meta) {
  constexpr std::string_view key = "\nguid: ";
  constexpr size_t digits = 32;
  const size_t at = meta.find(key);
  return at == std::string_view::npos ? "" : meta.substr(at + key.size(), digits);
}

size_t count_shared_sprites(std::string_view one, std::string_view other) {
  std::set<std::string> ids;
  size_t count = 0;
  for (const std::string_view text : {one, other}) {
    YamlEntry meta;
    Diagnostics().attempt([&] { meta = parse_yaml(text); });
    YamlEntry* sprites = sprites_of(meta);
    if (sprites == nullptr) return 0;
    for (YamlEntry& sprite : sprites->inside) count += ids.emplace(sprite.value_of("internalID")).second ? 0U : 1U;
  }
  return count;
}

std::string revise_unity_meta(std::string_view present, std::string_view fresh) {
  if (present == fresh) return std::string(present);
  YamlEntry meta = parse_yaml(present);
  YamlEntry model = parse_yaml(fresh);
  YamlEntry* importer = meta.find("TextureImporter");
  if (importer == nullptr || unity_guid_in(present).empty()) throw foreign_meta();
  const std::string before = text_of(meta);

  YamlEntry& wanted = *model.find("TextureImporter");
  take_numbers(*importer, wanted,
               {"textureType", "spriteMode", "spritePixelsToUnits", "nPOTScale", "alphaIsTransparency"});
  if (wanted.value_of("spriteMeshType") == "1") take_numbers(*importer, wanted, {"spriteMeshType"});
  YamlEntry& sampling = *wanted.find("textureSettings");
  take_numbers(importer->like(sampling), sampling, {"filterMode"});
  const YamlEntry& size = *wanted.find("maxTextureSize");
  make_room_for_page(*importer, size);
  for (YamlEntry& platform : importer->like(*wanted.find("platformSettings")).inside) {
    if (platform.value_of("buildTarget") == "DefaultTexturePlatform") make_room_for_page(platform, size);
  }
  revise_sprites(*importer, wanted);

  std::string after = text_of(meta);
  return after == before ? std::string(present) : std::move(after);
}

}  // namespace spritebake
