// Decides what to buy, from the art that a rule lacks, the ledger and the budget. Nothing here sends or writes.
#pragma once

#include <vector>

#include "cli/generate_command.hpp"
#include "generate/pending.hpp"
#include "generate/steps.hpp"

namespace spritebake::generate {

// Art is missing if a rule has a prompt for it and the rule's source folder lacks it.

enum class Wanted : uint8_t { bases, items, npcs };

/// The tasks that would make the missing art, for the ids in `arguments` or for all ids. Reports as an error whatever
/// would make a payment useless: a mistake in the rule, an item with no slot, a body that is incomplete or too large to
/// edit.
std::vector<Task> missing_art(Wanted wanted, const GenerateArguments& arguments, const Project& project,
                              PendingPayments& pending, Console& console);

struct Plan {
  /// Tasks that are already paid for come first, since the service deletes results after a while. Every step here with
  /// `is_sent` has tickets.
  std::vector<Task> tasks;
  /// Pending entries to move to the spend record before the tasks run. Either their art has been delivered, or they
  /// will be paid for again.
  std::vector<Payment> to_settle;
  /// The estimated cost of the unsent steps, in generations.
  int estimate = 0;
};

/// A task that is stuck without --resend, or past --max-generations, is left out and reported as an error.
Plan make_plan(std::vector<Task> wanted, const PendingPayments& pending, const GenerateArguments& arguments,
               const Project& project, Console& console);

}  // namespace spritebake::generate
