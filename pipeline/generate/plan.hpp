// Sets what is wanted against the ledger and the budget. Nothing here sends or writes.
#pragma once

#include <span>
#include <vector>

#include "cli/generate_command.hpp"
#include "generate/steps.hpp"

namespace spritebake::generate {

struct Plan {
  /// Those with paid jobs first, since the service deletes results after a while. A step that `is_sent` has job ids.
  std::vector<Task> tasks;
  /// Pending entries to move to the spend record first: their art is there, or they are to be paid for again.
  std::vector<Payment> to_settle;
  /// For the steps that are not sent, in generations.
  int estimate = 0;
};

/// A task that is stuck without --resend, or past --max-generations, is left out and reported as an error.
Plan make_plan(std::vector<Task> wanted, std::span<const Payment> pending, const GenerateArguments& arguments,
               const Project& project, Console& console);

}  // namespace spritebake::generate
