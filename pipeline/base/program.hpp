// An external program that a bake runs, as the layers above `platform` see it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace spritebake {

struct ProgramCall {
  std::vector<std::string> arguments;
  /// The text for the program's standard input.
  std::string input;
  int most_seconds = 10;
};

struct ProgramResult {
  enum class End : unsigned char { succeeded, failed, timed_out, not_found };

  End end = End::not_found;
  std::string output;
  std::string errors;
};

struct Program {
  /// What the program prints for --version. It is empty if the program is not on the PATH.
  std::string version;
  /// Runs the program. It may be called from any thread.
  std::function<ProgramResult(const ProgramCall&)> run;
};

}  // namespace spritebake
