// Another program that a bake runs, as the layers above the platform see it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace spritebake {

struct ProgramCall {
  std::vector<std::string> arguments;
  /// Its standard input.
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
  /// What it prints for --version. Empty if it is not on the PATH.
  std::string version;
  /// Safe from any thread.
  std::function<ProgramResult(const ProgramCall&)> run;
};

}  // namespace spritebake
