#include "adjust/renaming.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace spritebake {
namespace {

/// The limit on entries that contain a {word}. Each of them is tried on every name, while the other
/// entries are looked up in a map.
constexpr size_t most_patterns = 256;

/// A name with {word} placeholders, split into literal text and words. There is one more literal than there are words.
struct NameTemplate {
  std::vector<std::string> literals{""};
  std::vector<std::string> words;

  NameTemplate(std::string_view text, const Position& where) {
    while (!text.empty()) {
      const bool is_doubled = text.starts_with("{{") || text.starts_with("}}");
      if (is_doubled || (text.front() != '{' && text.front() != '}')) {
        literals.back() += text.front();
        text.remove_prefix(is_doubled ? 2 : 1);
        continue;
      }
      const size_t end = text.find_first_of("{}", 1);
      if (text.front() == '}' || end == std::string_view::npos || text[end] != '}') {
        throw Error(where, "a brace here has no partner",
                    R"(write "{word}" for any text, and "{{" or "}}" for a brace)");
      }
      words.emplace_back(text.substr(1, end - 1));
      literals.emplace_back();
      text.remove_prefix(end + 1);
    }
  }

  /// Returns the text that each word matched, or nothing unless the whole name matches. Earlier words are greedy.
  std::optional<Words> match(std::string_view name) const {
    if (words.empty()) return name == literals.front() ? std::optional(Words()) : std::nullopt;
    if (!name.starts_with(literals.front())) return std::nullopt;
    name.remove_prefix(literals.front().size());
    if (!name.ends_with(literals.back())) return std::nullopt;
    name.remove_suffix(literals.back().size());
    Words parts(words.size());
    for (size_t i = words.size() - 1; i > 0; --i) {
      const size_t at = name.rfind(literals[i]);
      if (at == std::string_view::npos) return std::nullopt;
      parts[i] = name.substr(at + literals[i].size());
      name = name.substr(0, at);
    }
    parts.front() = name;
    return parts;
  }
};

struct RenameEntry {
  explicit RenameEntry(const Json& given)
      : json(&given),
        from(composed(given.key()), given.key_position()),
        to(composed(given.string()), given.position()) {
    for (size_t i = 1; i < from.words.size(); ++i) {
      if (from.literals[i].empty())
        throw Error(given.key_position(), "two words stand side by side here", "put text between them");
    }
    for (const std::string& word : to.words) {
      const auto uses = std::ranges::count(from.words, word);
      if (uses > 1)
        throw Error(given.key_position(), fmt::format("{{{}}} stands here twice", word), "give each word its own name");
      if (uses == 0)
        given.fail(fmt::format("the old name has no {{{}}}", word),
                   suggest(word, {from.words.begin(), from.words.end()}));
    }
  }

  std::string filled(const Words& parts) const {
    std::string name = to.literals.front();
    for (size_t i = 0; i < to.words.size(); ++i) {
      name.append(parts[static_cast<size_t>(std::ranges::find(from.words, to.words[i]) - from.words.begin())])
          .append(to.literals[i + 1]);
    }
    return name;
  }

  const Json* json;
  NameTemplate from;
  NameTemplate to;
  bool was_used = false;
};

class Renamer {
 public:
  Renamer(const Json& object, const Rule& rule, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const Variant& variant : rule.variants) suffixes_.insert("@" + variant.name);
    for (const Json& member : object.members()) {
      if (!diagnostics.attempt([&] { entries_.emplace_back(member); })) continue;
      const NameTemplate& from = entries_.back().from;
      if (from.words.empty()) {
        plain_.emplace(from.literals.front(), entries_.size() - 1);
      } else {
        patterns_.push_back(entries_.size() - 1);
      }
    }
    if (patterns_.size() > most_patterns)
      object.fail(fmt::format("this is past the limit of {} entries with a {{word}}", most_patterns));
  }

  /// Returns the new name. The first entry that matches wins.
  /// An entry that matches a variant's original also renames the variant.
  std::string operator()(const std::string& name) {
    const std::string_view suffix = variant_suffix(name);
    const std::string_view original = std::string_view(name).substr(0, name.size() - suffix.size());
    const size_t first_plain = std::min(find_plain(name), find_plain(original));
    for (const size_t index : patterns_) {
      if (index > first_plain) break;
      if (std::optional<std::string> renamed = apply(entries_[index], name, original)) return *renamed;
    }
    return first_plain < entries_.size() ? *apply(entries_[first_plain], name, original) : name;
  }

  /// Warns of entries that renamed nothing.
  /// The warnings are skipped after an error, because an entry may refer to the very file that could not be read.
  void warn_of_unused(std::string_view noun) const {
    if (diagnostics_.has_errors()) return;
    for (const RenameEntry& entry : entries_) {
      if (entry.was_used) continue;
      diagnostics_.warn(entry.json->key_position(), fmt::format("{} renames no {}", in_quotes(entry.json->key()), noun),
                        "it must match a whole name that no earlier entry does");
    }
  }

 private:
  std::string_view variant_suffix(std::string_view name) const {
    for (size_t at = name.find('@'); at != std::string_view::npos; at = name.find('@', at + 1)) {
      if (suffixes_.contains(name.substr(at))) return name.substr(at);
    }
    return {};
  }

  size_t find_plain(std::string_view name) const {
    const auto found = plain_.find(name);
    return found == plain_.end() ? entries_.size() : found->second;
  }

  std::optional<std::string> apply(RenameEntry& entry, std::string_view name, std::string_view original) const {
    for (const std::string_view tried : {name, original}) {
      const std::optional<Words> parts = entry.from.match(tried);
      if (!parts) continue;
      entry.was_used = true;
      const std::string renamed = entry.filled(*parts);
      if (renamed.empty())
        diagnostics_.error(entry.json->position(), fmt::format("this leaves {} with no name", in_quotes(name)));
      return renamed + std::string(name.substr(tried.size()));
    }
    return std::nullopt;
  }

  Diagnostics& diagnostics_;
  std::set<std::string, std::less<>> suffixes_;
  std::vector<RenameEntry> entries_;
  /// These two hold indices into `entries_`, for the entries without a {word} and with one.
  std::map<std::string, size_t, std::less<>> plain_;
  std::vector<size_t> patterns_;
};

using NewName = std::function<std::string(const std::string&)>;

/// If two sprites end up with the same name, `sorted_rows` reports that later, like any other duplicate.
void rename_sprites(Draft& draft, const NewName& new_name) {
  for (DraftRow& sprite : draft.sprites) {
    std::string name = new_name(sprite.name);
    if (draft.tracks_names && name != sprite.name) draft.new_sprite_names[sprite.name] = name;
    sprite.name = std::move(name);
  }
  for (auto& [name, frames] : draft.animations) {
    for (Frame& frame : frames) frame.sprite = new_name(frame.sprite);
  }
}

/// Throws an Error at `where` if two animations end up with the same name.
void rename_animations(Draft& draft, const NewName& new_name, const Position& where) {
  const Repeats repeats = std::exchange(draft.repeats, {});
  std::map<std::string, std::string> old_names;
  for (auto& [old, frames] : std::exchange(draft.animations, {})) {
    const std::string name = new_name(old);
    if (const auto [first, is_new] = old_names.emplace(name, old); !is_new) {
      throw Error(where,
                  fmt::format("the animations {} and {} would both be named {}", in_quotes(first->second),
                              in_quotes(old), in_quotes(name)),
                  "keep more of their names");
    }
    if (draft.tracks_names && name != old) draft.new_animation_names[old] = name;
    draft.animations[name] = std::move(frames);
    if (repeats.contains(old)) draft.repeats[name] = repeats.at(old);
  }
}

/// Returns a function that converts `names` to NFC, except for a name whose NFC form is already taken.
/// The function is empty if no name would change.
NewName composer_for(const Words& names) {
  std::map<std::string, std::string> changes;
  std::set<std::string> taken;
  for (const std::string_view name : names) {
    if (!is_ascii(name)) taken.emplace(name);
  }
  for (const std::string& name : std::set(taken)) {
    if (const std::string wanted = composed(name); taken.insert(wanted).second) changes[name] = wanted;
  }
  if (changes.empty()) return {};
  return [changes](const std::string& name) { return changes.contains(name) ? changes.at(name) : name; };
}

Words names_of(std::span<const DraftRow> rows) {
  Words names(rows.size());
  std::ranges::transform(rows, names.begin(), &DraftRow::name);
  return names;
}

}  // namespace

void compose_names(Draft& draft) {
  if (const NewName change = composer_for(names_of(draft.sprites))) rename_sprites(draft, change);
  if (const NewName change = composer_for(keys_of(draft.animations))) rename_animations(draft, change, {});
  if (const NewName change = composer_for(names_of(draft.images))) {
    for (DraftRow& image : draft.images) image.name = change(image.name);
  }
  for (DraftRow& tileset : draft.tilesets) tileset.name = composed(tileset.name);
}

void apply_renaming(const Rule& rule, Draft& draft, Diagnostics& diagnostics) {
  if (const Json* object = rule.json.find("rename")) {
    diagnostics.attempt([&] {
      Renamer renamer(*object, rule, diagnostics);
      rename_sprites(draft, std::ref(renamer));
      renamer.warn_of_unused("sprite");
    });
  }
  if (const Json* object = rule.json.find("rename_animations")) {
    diagnostics.attempt([&] {
      Renamer renamer(*object, rule, diagnostics);
      rename_animations(draft, std::ref(renamer), object->key_position());
      renamer.warn_of_unused("animation");
    });
  }
}

}  // namespace spritebake
