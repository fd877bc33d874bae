// The parts of `generate` that the main program needs: its command line, and the payments that it left pending.
#pragma once

#include <climits>
#include <span>

#include "cli/command.hpp"

namespace spritebake {

struct GenerateArguments {
  std::string rule;
  std::string action;
  std::vector<std::string> ids;
  bool yes = false;
  bool dry_run = false;
  bool resend = false;
  int max_generations = INT_MAX;
  std::string base_url = "https://api.pixellab.ai/v2";
  std::string poll_seconds = "5";
  std::string wait_seconds = "1800";
};

/// With no `function`, the command is handed over to spritebake-generate, which supplies one.
Command generate_command(Exit (*function)(const GenerateArguments&, const Project&, Console&) = nullptr);

/// Lists the pending payments of the named rules, or of all rules if none is named. They are printed as text and added
/// to the JSON as "paid_jobs". A damaged ledger entry is reported as an error.
void show_pending_payments(const Project& project, std::span<const std::string> rules, Console& console);

}  // namespace spritebake
