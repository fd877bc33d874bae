// The kind `hats`: a folder of Hedgewars hats, in every team's colour, alone or on a wearer.
#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "base/parallel.hpp"
#include "codecs/decoders.hpp"
#include "image/image.hpp"
#include "kinds/hats/hat_sheet.hpp"
#include "sources/rule.hpp"
#include "sources/section_names.hpp"

namespace spritebake::hats {
namespace {

struct Team {
  std::string name;
  Rgba color;
};

std::vector<Team> game_teams() {
  return {
      {"red", {0xff, 0x02, 0x04, 255}},    {"blue", {0x49, 0x80, 0xc1, 255}},  {"teal", {0x1d, 0xe6, 0xba, 255}},
      {"purple", {0xb5, 0x41, 0xef, 255}}, {"pink", {0xe5, 0x5b, 0xb0, 255}},  {"green", {0x20, 0xbf, 0x00, 255}},
      {"orange", {0xfe, 0x8b, 0x0e, 255}}, {"brown", {0x8f, 0x59, 0x02, 255}}, {"yellow", {0xff, 0xff, 0x01, 255}},
  };
}

Team read_team(const Json& member) {
  if (member.key().empty() || member.key().find('/') != std::string::npos) {
    throw Error(member.key_position(), fmt::format("{} cannot be a team's name", in_quotes(member.key())),
                R"(it is one part of HAT/TEAM/FRAME, so use a word without "/")");
  }
  const Rgba color = read_color(member);
  return {member.key(), color};
}

/// Reads the rule's "teams" in their order, and reports mistakes. Returns the game's teams if `value` is null or no
/// valid team is left, so the result is never empty.
std::vector<Team> read_teams(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return game_teams();
  std::vector<Team> teams;
  diagnostics.attempt([&] {
    if (value->members().empty()) {
      value->fail("this names no team", R"(add one, as in {"red": "#ff0204"}, or leave "teams" out for the game's)");
    }
    for (const Json& member : value->members()) diagnostics.attempt([&] { teams.push_back(read_team(member)); });
  });
  return teams.empty() ? game_teams() : teams;
}

struct Hat {
  std::string name;
  SourcePath file;
  HatSheet sheet;
};

HatSheet read_sheet(const SourcePath& file, Format (*format_of)(Size, const std::string&), Sources& sources) {
  const Sheet grid = sources.sheet(file, {.cell = cell_size});
  HatSheet sheet{format_of(grid.size, file.path)};
  for (int column = 0; column < grid.columns; ++column) {
    for (int row = 0; row < grid.rows; ++row) sheet.cells.push_back(grid.cell(column, row));
  }
  return sheet;
}

/// Reads the hats in the rule's source. A hat that cannot be read is reported and left out.
std::vector<Hat> read_hats(const Rule& rule, Sources& sources, std::string& excluded_files) {
  const Json& source = rule.json.at("source");
  Diagnostics& diagnostics = sources.diagnostics();

  const SourcePath folder = sources.folder(source);
  std::vector<Hat> found;
  std::vector<std::string> unread;
  std::set<std::string> names;
  std::optional<Patterns> exclude = rule.exclude;
  PatternTable excluded(std::array{exclude ? &*exclude : nullptr});
  for (const std::string& path : sources.walk(folder)) {
    const SourcePath file = folder / path;
    if (decoder_for_name(path) == nullptr || rule.palette_files.contains(file.path)) continue;
    // `exclude` does not drop PNG sources here. A pattern that names a PNG file applies to the exported files, which
    // have the same names.
    if (extension_of(path) != ".png" && excluded.selects({split(path, '/')})) continue;
    if (is_read_image(path)) {
      found.push_back({std::string(without_extension(path)), file});
      names.emplace(without_extension(file.path));
    } else {
      unread.push_back(file.path);
    }
  }
  std::erase_if(unread, [&](const std::string& path) { return names.contains(std::string(without_extension(path))); });
  warn_of_unread_art(unread, diagnostics);
  if (exclude) excluded_files = exclude->matches();

  if (found.empty()) diagnostics.warn(source.position(), "this folder holds no hat", "put PNG files in it");
  parallel_for(found.size(), [&](size_t i) {
    diagnostics.attempt([&] { found[i].sheet = read_sheet(found[i].file, hat_format, sources); });
  });
  std::erase_if(found, [](const Hat& hat) { return hat.sheet.cells.empty(); });
  return found;
}

uint64_t sprite_count(std::span<const Hat> all, uint64_t teams, bool is_worn) {
  uint64_t count = 0;
  for (const Hat& hat : all) {
    const Format& format = hat.sheet.format;
    count += (format.team ? teams : 1) * static_cast<size_t>(is_worn ? frame_count : format.frames());
  }
  return count;
}

/// Adds the animation `name` and its sprites.
void add_frames(Description& description, const std::string& name, const Hat& hat, Rgba team_color,
                const std::optional<HatSheet>& wearer) {
  const bool animated = hat.sheet.format.animated;
  std::vector<Frame> frames;
  Recipe picture;
  for (int frame = 0; frame < frame_count; ++frame) {
    const bool is_new = animated || frame == 0;
    if (is_new) picture = finished(hat.sheet, frame, team_color);
    const int dy = animated ? 0 : bounce(frame);
    const std::string sprite = fmt::format("{}/{}", name, wearer || animated ? frame : 0);
    if (wearer || is_new) {
      Recipe recipe = wearer ? worn(picture, wearer->cell(frame), dy) : picture;
      description.sprites.push_back({sprite, std::move(recipe), hat.file.path});
    }
    frames.push_back({.sprite = sprite, .ms = frame_ms, .dy = wearer ? 0 : dy});
  }
  description.animations[name] = std::move(frames);
}

/// The game looks for hats in its Hats folder and in Hats/Reserved, and in no other subfolder. So any other folder
/// becomes a part of the file's name.
std::string game_file_of(std::string name) {
  constexpr std::string_view reserved = "Reserved/";
  const size_t kept = name.starts_with(reserved) ? reserved.size() : 0;
  std::replace(name.begin() + static_cast<ptrdiff_t>(kept), name.end(), '/', '_');
  return fmt::format("Data/Graphics/Hats/{}.png", name);
}

void add_game_files(Description& description, std::span<const Hat> all, Rgba icon_color, Diagnostics& diagnostics) {
  std::map<std::string, const Hat*> by_file;
  for (const Hat& hat : all) {
    const std::string file = game_file_of(hat.name);
    const auto [first, is_new] = by_file.emplace(file, &hat);
    if (!is_new) {
      diagnostics.error(
          {hat.file.path}, fmt::format("this hat and {} would both be exported as {}", first->second->file.path, file),
          R"(Hedgewars lists no hat in a subfolder, so each "/" in a name becomes "_"; rename one of them)");
      continue;
    }
    description.loose_images.push_back({file, whole(hat.sheet), hat.file.path});
    description.loose_images.push_back(
        {fmt::format("icons/{}.png", hat.name), finished(hat.sheet, 0, icon_color), hat.file.path});
  }
}

/// What the manifest's section says of a hat.
struct HatEntry {
  std::string name;
  Format format;
  /// One group of sprites for each team, or a single group if the hat has no team overlay.
  std::vector<SpriteGroup> sprites;
};

std::string manifest_section(std::span<const HatEntry> all, std::span<const Team> teams, bool is_worn,
                             const SectionNames& names, const SectionView& view) {
  JsonWriter json(1);
  json.object(JsonWriter::lines).key("hats").object(JsonWriter::lines);
  std::set<std::string_view> shown_teams;
  for (const HatEntry& hat : all) {
    const auto is_excluded = [&](const SpriteGroup& group) { return names.is_excluded(group, view); };
    if (std::ranges::all_of(hat.sprites, is_excluded)) continue;
    json.key(hat.name).object().member("format", hat.format.name).key("teams").array();
    for (size_t i = 0; hat.format.team && i < teams.size(); ++i) {
      if (is_excluded(hat.sprites[i])) continue;
      json.value(teams[i].name);
      shown_teams.insert(teams[i].name);
    }
    json.end().end();
  }
  json.end().key("teams").object(JsonWriter::lines);
  for (const Team& team : teams) {
    // If no listed hat has team colours, all teams are listed.
    if (shown_teams.empty() || shown_teams.contains(team.name)) json.member(team.name, to_hex(team.color));
  }
  names.write_renamed(json.end(), view);
  return json.member("worn", is_worn).take();
}

Description describe(const Rule& rule, Sources& sources) {
  const std::vector<Team> teams = read_teams(rule.json.find("teams"), sources.diagnostics());
  std::optional<HatSheet> wearer;
  if (const Json* on = rule.json.find("on")) {
    sources.diagnostics().attempt([&] { wearer = read_sheet(sources.file(*on), wearer_format, sources); });
  }
  const Json& source = rule.json.at("source");
  Description description;
  const std::vector<Hat> all = read_hats(rule, sources, description.excluded);
  check_sprite_count(sprite_count(all, teams.size(), wearer.has_value()), source.position());

  std::vector<HatEntry> entries;
  for (const Hat& hat : all) {
    HatEntry& entry = entries.emplace_back(HatEntry{hat.name, hat.sheet.format});
    const auto add = [&](const std::string& name, Rgba color) {
      const size_t first = description.sprites.size();
      add_frames(description, name, hat, color, wearer);
      entry.sprites.push_back(sprites_since(first, description));
    };
    if (hat.sheet.format.team) {
      for (const Team& team : teams) add(hat.name + "/" + team.name, team.color);
    } else {
      add(hat.name, white_pixel);
    }
    description.jobs.push_back(pixel_checks(hat.sheet, hat.file.path));
  }
  if (rule.exports_to("hedgewars")) add_game_files(description, all, teams.front().color, sources.diagnostics());
  description.section.write =
      std::bind_front(manifest_section, std::move(entries), teams, wearer.has_value(), SectionNames(description));
  return description;
}

Starter start(const std::string& source, JsonWriter& rule) {
  rule.member("source", source + "/Hats").member("on", source + "/Idle.png");
  return {.sprite = "wizard", .sample_folder = "hats/"};
}

bool holds_art(const ArtSurvey& art) {
  bool is_any_animated = false;
  for (const std::string& image : art.images) {
    const auto format =
        std::ranges::find(formats, declared_image_size(art.read(image, 4096), decoder_for_name(image)), &Format::size);
    if (format == formats.end()) return false;
    is_any_animated = is_any_animated || format->animated;
  }
  // The sizes of static hats are common among plain sprites, so at least one hat must be animated.
  return is_any_animated;
}

}  // namespace
}  // namespace spritebake::hats

namespace spritebake {

const Kind& hats_kind() {
  static const Kind kind{
      .name = "hats",
      .keys = {"source", "teams", "on"},
      .describe = hats::describe,
      .exports = {"hedgewars"},
      .start = hats::start,
      .holds_art = hats::holds_art,
      .commands = hats::commands(),
  };
  return kind;
}

}  // namespace spritebake
