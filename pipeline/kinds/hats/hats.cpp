#include "kinds/hats/hats.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/json_text.hpp"
#include "base/parallel.hpp"
#include "engine/rule.hpp"
#include "kinds/hats/checks.hpp"
#include "kinds/hats/teams.hpp"

namespace spritebake::hats {
namespace {

struct Hat {
  std::string name;
  SourcePath file;
  HatSheet sheet;
};

HatSheet read_sheet(const SourcePath& file, Format (*format_of)(Size, const std::string&), Sources& sources) {
  const Sheet grid = sources.sheet(file, cell_size, HiddenColor::cleared);
  HatSheet sheet{format_of(grid.size, file.path)};
  for (int column = 0; column < grid.columns; ++column) {
    for (int row = 0; row < grid.rows; ++row) sheet.cells.push_back(grid.cell(column, row));
  }
  return sheet;
}

/// Those that cannot be read are reported and left out.
std::vector<Hat> read_hats(const Json& source, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Words other_images = {".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".webp"};
  const SourcePath folder = sources.folder(source);
  std::vector<Hat> found;
  for (const std::string& path : sources.walk(folder)) {
    const std::string ending = ending_of(path);
    const SourcePath file = folder / path;
    if (ending == ".png") {
      found.push_back({std::string(without_ending(path)), file});
    } else if (std::ranges::count(other_images, ending) > 0) {
      diagnostics.warn({file.path}, "skipped, since a hat is a PNG file", "export it as PNG");
    }
  }
  if (found.empty()) diagnostics.warn(source.position(), "this folder holds no hat", "put PNG files in it");
  parallel_for(found.size(), [&](size_t i) {
    diagnostics.attempt([&] { found[i].sheet = read_sheet(found[i].file, hat_format, sources); });
  });
  std::erase_if(found, [](const Hat& hat) { return hat.sheet.cells.empty(); });
  return found;
}

size_t sprite_count(std::span<const Hat> all, size_t teams, bool is_worn) {
  size_t count = 0;
  for (const Hat& hat : all) {
    const Format& format = hat.sheet.format;
    count += (format.team ? teams : 1) * static_cast<size_t>(is_worn ? frame_count : format.frames());
  }
  return count;
}

/// The animation `name` and its sprites.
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

std::string manifest_section(std::span<const Hat> all, std::span<const Team> teams, bool is_worn) {
  std::vector<std::string> names;
  JsonMembers colors;
  for (const Team& team : teams) {
    names.push_back(team.name);
    colors.emplace_back(team.name, json_string(to_hex(team.color)));
  }
  JsonMembers entries;
  for (const Hat& hat : all) {
    const Format& format = hat.sheet.format;
    entries.emplace_back(hat.name, json_object({{"format", json_string(format.name)},
                                                {"teams", format.team ? json_strings(names) : "[]"}}));
  }
  return json_object_lines({{"hats", json_object_lines(std::move(entries), 2)},
                            {"teams", json_object_lines(std::move(colors), 2)},
                            {"worn", is_worn ? "true" : "false"}},
                           1);
}

Description describe(const Rule& rule, Sources& sources) {
  const std::vector<Team> teams = read_teams(rule.json.find("teams"), sources.diagnostics());
  std::optional<HatSheet> wearer;
  if (const Json* on = rule.json.find("on")) {
    sources.diagnostics().attempt([&] { wearer = read_sheet(sources.file(*on), wearer_format, sources); });
  }
  const Json& source = rule.json.at("source");
  const std::vector<Hat> all = read_hats(source, sources);
  check_sprite_count(sprite_count(all, teams.size(), wearer.has_value()), source.position());

  Description description;
  for (const Hat& hat : all) {
    if (hat.sheet.format.team) {
      for (const Team& team : teams) add_frames(description, hat.name + "/" + team.name, hat, team.color, wearer);
    } else {
      add_frames(description, hat.name, hat, white_pixel, wearer);
    }
    description.jobs.push_back(pixel_checks(hat.sheet, hat.file.path));
  }
  if (rule.exports_to("hedgewars")) add_game_files(description, all, teams.front().color, sources.diagnostics());
  description.section = manifest_section(all, teams, wearer.has_value());
  return description;
}

}  // namespace
}  // namespace spritebake::hats

namespace spritebake {

const Kind& hats_kind() {
  static const Kind kind{
      .name = "hats", .keys = {"source", "teams", "on"}, .describe = hats::describe, .exports = {"hedgewars"}};
  return kind;
}

}  // namespace spritebake
