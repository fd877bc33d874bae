#include "cli/generate_command.hpp"

#include <algorithm>

#include "spending/payment_ledger.hpp"

namespace spritebake {

Command generate_command(Exit (*function)(const GenerateArguments&, const Project&, Console&)) {
  const auto arguments = std::make_shared<GenerateArguments>();
  return {
      .name = "generate",
      .summary = "Buy the character art that a rule lacks from PixelLab",
      .example = "generate characters items hat_cap --max-generations 40",
      .takes = Takes::project,
      .options = {{"NAME", &arguments->rule, "", "A rule of the kind characters", true},
                  {"ACTION", &arguments->action, "", "bases, items, npcs, ledger or balance", true},
                  {"ID", &arguments->ids, "", "Bodies, items or NPCs (default: all that have a prompt)"},
                  {"--yes", &arguments->yes, "", "Pay without asking"},
                  {"--dry-run", &arguments->dry_run, "", "Show the jobs and their cost, and send nothing"},
                  {"--resend", &arguments->resend, "", "Pay again for jobs that failed or were lost"},
                  {"--max-generations", &arguments->max_generations, "N", "Start no job that would cost more in all"},
                  {"--base-url", &arguments->base_url, "URL", "The API (default: " + arguments->base_url + ")"},
                  {"--poll-seconds", &arguments->poll_seconds, "SECONDS", "The time between polls (default: 5)"},
                  {"--wait-seconds", &arguments->wait_seconds, "SECONDS",
                   "Stop waiting for a job after this (default: 1800)"}},
      .run = running(function, arguments),
      .is_handed_over = function == nullptr};
}

void show_pending_payments(const Project& project, std::span<const std::string> rules, Console& console) {
  std::vector<Payment> pending;
  try {
    pending = PaymentLedger(project).pending();
  } catch (const Error& error) {
    console.report(error.diagnostic());
  }
  JsonWriter& json = console.json().key("paid_jobs").array(JsonWriter::lines);
  for (const Payment& payment : pending) {
    if (!rules.empty() && std::ranges::find(rules, payment.rule) == rules.end()) continue;
    console.print(fmt::format("{}: pending: {}", payment.rule, describe_pending(payment)));
    json.object().member("rule", payment.rule).member("target", payment.target).member("step", payment.step);
    json.key("jobs").list(payment.tickets).member("needs_resend", payment.is_stuck()).end();
  }
  json.end();
}

}  // namespace spritebake
