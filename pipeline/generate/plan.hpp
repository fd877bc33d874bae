// What to buy: the art that a rule lacks, set against the ledger and the budget. Nothing here sends or writes.
#pragma once

#include <vector>

#include "cli/generate_command.hpp"
#include "generate/pending.hpp"
#include "generate/steps.hpp"

namespace spritebake::generate {

// Finds the art that a rule has a prompt for and its source folder lacks.

enum class Wanted : uint8_t { bases, items, npcs };

/// The tasks that would make it, for the ids in `arguments` or for all. Reports as an error whatever would make a
/// payment useless: a mistake in the rule, an item with no slot, a body that is incomplete or too large to edit.
std::vector<Task> missing_art(Wanted wanted, const GenerateArguments& arguments, const Project& project,
                              PendingPayments& pending, Console& console);

struct Plan {
  /// Those that are paid for come first, since the service deletes results after a while. A step that `is_sent` has
  /// tickets.
  std::vector<Task> tasks;
  /// Pending entries to move to the spend record first: their art is there, or they are to be paid for again.
  std::vector<Payment> to_settle;
  /// For the steps that are not sent, in generations.
  int estimate = 0;
};

/// A task that is stuck without --resend, or past --max-generations, is left out and reported as an error.
Plan make_plan(std::vector<Task> wanted, const PendingPayments& pending, const GenerateArguments& arguments,
               const Project& project, Console& console);

}  // namespace spritebake::generate
