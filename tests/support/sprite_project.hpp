#pragma once

#include "support/test_project.hpp"

namespace spritebake {

/// The rule "units" over art_src/units.
inline void write_units_rule(TestProject& project, std::string_view atlas) {
  project.rule("units", fmt::format(R"({{"kind": "sprites", "source": "art_src/units", "atlas": {}}})", atlas));
}

inline std::string unit_file(std::string_view name) { return fmt::format("art_src/units/{}.png", name); }

/// Sprites "a", "b" and so on: distinct 20x20 blocks, nine to a page, saved long enough ago to be settled.
inline TestProject sprite_project(int count) {
  TestProject project;
  write_units_rule(project, R"({"max_size": 64})");
  for (int i = 0; i < count; ++i) {
    const Rgba color{static_cast<uint8_t>(i), 0, 0, 255};
    project.write(unit_file(std::string(1, static_cast<char>('a' + i))), block({24, 24}, {2, 2, 20, 20}, color));
  }
  project.disk.pass_time(10);
  return project;
}

}  // namespace spritebake
