#include "generate/plan.hpp"

#include <algorithm>

namespace spritebake::generate {
namespace {

/// Gives each step its pending entry. Returns the entries that `resend` gives up instead.
std::vector<Payment> adopt_entries(Task& task, std::span<const Payment> pending, bool resend) {
  std::vector<Payment> given_up;
  for (Step& step : task) {
    const auto entry = std::ranges::find_if(pending, [&](const Payment& payment) {
      return payment.target == step.payment.target && payment.step == step.payment.step;
    });
    if (entry == pending.end()) continue;
    if (resend && entry->is_stuck()) {
      given_up.push_back(*entry);
    } else {
      step.payment = *entry;
      step.is_sent = true;
    }
  }
  return given_up;
}

int estimate_of(const Task& task) {
  int estimate = 0;
  for (const Step& step : task) estimate += step.is_sent ? 0 : step.payment.estimate;
  return estimate;
}

/// An entry that has job ids is polled again even if it failed before, because that is free.
bool is_in_doubt(const Step& step) { return step.is_sent && step.payment.jobs.empty(); }

}  // namespace

Plan make_plan(std::vector<Task> wanted, std::span<const Payment> pending, const GenerateArguments& arguments,
               const Project& project, Console& console) {
  Plan plan;
  for (const Payment& payment : pending) {
    if (holds_art(project.disk, join_path(project.root, payment.target))) plan.to_settle.push_back(payment);
  }
  size_t past_budget = 0;
  for (Task& task : wanted) {
    for (Step& step : task) step.payment.rule = arguments.rule;
    const std::vector<Payment> given_up = adopt_entries(task, pending, arguments.resend);
    if (const auto doubt = std::ranges::find_if(task, is_in_doubt); doubt != task.end()) {
      console.report({{}, Severity::error, describe_pending(doubt->payment), "look for it in your account first"});
    } else if (estimate_of(task) > arguments.max_generations - plan.estimate) {
      ++past_budget;
    } else {
      plan.estimate += estimate_of(task);
      plan.to_settle.insert(plan.to_settle.end(), given_up.begin(), given_up.end());
      plan.tasks.push_back(std::move(task));
    }
  }
  if (past_budget > 0) {
    console.report(
        {{},
         Severity::error,
         fmt::format("--max-generations {} leaves out {}", arguments.max_generations, count_of(past_budget, "job")),
         "raise it, or run the command again"});
  }
  std::ranges::stable_partition(plan.tasks, [](const Task& task) { return task.front().is_sent; });
  return plan;
}

}  // namespace spritebake::generate
