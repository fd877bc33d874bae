#include "kinds/hats/teams.hpp"

#include "engine/rule.hpp"

namespace spritebake::hats {
namespace {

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

}  // namespace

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

}  // namespace spritebake::hats
