#include "kinds/layers/palettes.hpp"

#include "sources/rule.hpp"

namespace spritebake::layers {
namespace {

std::vector<Rgba> read_entry(const Json& entry) {
  if (entry.key().find('.') != std::string::npos) {
    throw Error(entry.key_position(), "the name of a colour cannot hold a dot", "the dot parts it from its palette");
  }
  std::vector<Rgba> colors;
  for (const Json& color : entry.one_or_many()) colors.push_back(read_color(color));
  if (colors.empty()) entry.fail("this list holds no colour", "list the shades from dark to light");
  return colors;
}

}  // namespace

Palettes::Palettes(const Json& rule, Diagnostics& diagnostics) {
  const Json* palettes = rule.find("palettes");
  if (!palettes) return;
  for (const Json& palette : palettes->members()) {
    auto& entries = palettes_[palette.key()].entries;
    const bool read = diagnostics.attempt([&] {
      for (const Json& entry : palette.members()) {
        std::vector<Rgba>& colors = entries[entry.key()];
        diagnostics.attempt([&] { colors = read_entry(entry); });
      }
    });
    if (!read) broken_.insert(palette.key());
  }
}

std::vector<Rgba> Palettes::colors(const std::string& text, const Position& where) const {
  if (const std::optional<Rgba> color = parse_color(text)) return {*color};
  const size_t dot = text.rfind('.');
  if (dot == std::string::npos) {
    throw Error(where, in_quotes(text) + " is no colour",
                R"(write "#RRGGBB", "#RRGGBBAA", or a palette and its entry, as in "{palette}.body")");
  }
  const std::string name = text.substr(0, dot);
  const std::string key = text.substr(dot + 1);
  if (broken_.contains(name)) throw Reported();
  const auto palette = palettes_.find(name);
  if (palette == palettes_.end()) {
    throw Error(where, "there is no palette " + in_quotes(name),
                palettes_.empty() ? R"(add it under "palettes")" : suggester_.among_keys(name, palettes_));
  }
  const auto& [entries, suggester] = palette->second;
  const auto entry = entries.find(key);
  if (entry == entries.end()) {
    throw Error(where, fmt::format("the palette {} has no colour {}", in_quotes(name), in_quotes(key)),
                entries.empty() ? "add it to the palette" : suggester.among_keys(key, entries));
  }
  if (entry->second.empty()) throw Reported();
  return entry->second;
}

Rgba Palettes::color(const std::string& text, const Position& where) const {
  const std::vector<Rgba> found = colors(text, where);
  if (found.size() > 1) throw Error(where, in_quotes(text) + " is a list of colours", R"(only "ramp" takes a list)");
  return found.front();
}

}  // namespace spritebake::layers
