// Carries out tasks so that no request is paid for twice.
//
// For each step: record the intent; POST; record the tickets; poll; record the cost; save the art; settle. After a kill
// the ledger thus holds nothing (not sent), an intent (perhaps charged) or tickets (free to poll again).
// The service works on several requests at once, but one thread makes all calls, so at most one reply can be lost at a
// time.
#pragma once

#include <chrono>
#include <vector>

#include "cli/console.hpp"
#include "generate/steps.hpp"
#include "spending/payment_ledger.hpp"

namespace spritebake::generate {

struct RunLimits {
  std::chrono::duration<double> between_polls;
  /// How long to wait for one step's tickets. After that they are left pending in the ledger.
  std::chrono::duration<double> longest_wait;
  int max_generations = 0;
};

/// Runs the tasks, and returns how many targets were saved. The caller holds the ledger's lock. A failure is reported
/// to the console and ends its task. If that task sent a request in this run, all further payments stop too, since the
/// next would probably fail in the same way. Requests that are already paid for are still collected.
size_t run_tasks(std::vector<Task> tasks, const RunLimits& limits, Service& service, const Project& project,
                 Console& console);

}  // namespace spritebake::generate
