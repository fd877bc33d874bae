// A tiny atlas of every kind, in two versions. Between them some output files change and others come or go.
#pragma once

#include "support/test_project.hpp"

namespace spritebake {

enum class Version : uint8_t { small, large };

/// The name of each fixture's atlas.
constexpr const char* subject = "subject";

/// To compare with, so that a failure prints the names.
inline const std::vector<std::string> no_files;

struct Fixture {
  std::string_view kind;
  /// The files under art_src/, by their path from there.
  Tree (*art)(Version version);
  /// The rule's keys besides "kind" and "atlas", each followed by a comma.
  std::string_view keys;
  int max_size;
  /// A file of the large version that decides some pixels, and no size or name.
  std::string_view painted;

  /// `atlas` holds more keys for the rule's "atlas".
  void write_rule(TestProject& project, std::string_view atlas = "") const;
  /// Writes the rule, and makes art_src/ hold that version. Files that are right already are not saved again.
  void install(TestProject& project, Version version) const;
  /// Gives that file other colours. `red` has two digits.
  void repaint(TestProject& project, uint8_t red) const;
};

/// Throws an Error if the kind has none, so that a new kind cannot go without the proofs.
const Fixture& fixture_of(const Kind& kind);

/// The files that the subject's manifest lists and that are absent or have other bytes. None if there is no manifest.
std::vector<std::string> broken_files(const TestProject& project);

}  // namespace spritebake
