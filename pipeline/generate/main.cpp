// The `generate` command: show the requests and their cost, ask, and run them.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "cli/generate_command.hpp"
#include "cli/reports.hpp"
#include "generate/plan.hpp"
#include "generate/runner.hpp"
#include "platform/system.hpp"

namespace spritebake::generate {
namespace {

std::chrono::duration<double> read_seconds(std::string_view flag, const std::string& text, double most) {
  const double seconds = parse_number<double>(text).value_or(0);
  if (seconds > 0 && seconds <= most) return std::chrono::duration<double>(seconds);
  throw UsageError(fmt::format("{} takes a number above 0 and up to {}, not {}", flag, most, in_quotes(text)));
}

RunLimits read_limits(const GenerateArguments& arguments) {
  constexpr double hour = 3600;
  return {read_seconds("--poll-seconds", arguments.poll_seconds, hour),
          read_seconds("--wait-seconds", arguments.wait_seconds, 24 * hour), arguments.max_generations};
}

void show_balance(const GenerateArguments& arguments, Console& console) {
  const Reply reply = Service(arguments.base_url).get("/balance");
  const Json* subscription = optional_member(reply->root(), "subscription");
  const Json* generations = subscription == nullptr ? nullptr : optional_member(*subscription, "generations");
  console.print(fmt::format("{:g} generations and ${:.2f} of credit are left",
                            generations == nullptr ? 0 : generations->number(),
                            reply->root().at("credits").at("usd").number()));
}

void show_ledger(const GenerateArguments& arguments, const Project& project, Console& console) {
  Cost total;
  for (const Payment& payment : PaymentLedger(project).spent()) {
    if (payment.rule != arguments.rule) continue;
    console.print(fmt::format("{}: {}{}{}", title_of(payment), payment.charged ? "" : "about ",
                              to_string(payment.cost()), payment.problem.empty() ? "" : "; " + payment.problem));
    total = total + payment.cost();
  }
  console.print(fmt::format("{}: spent {}", arguments.rule, to_string(total)));
  show_pending_payments(project, {&arguments.rule, 1}, console);
}

void show_plan(const Plan& plan, Console& console) {
  for (const Task& task : plan.tasks) {
    for (const Step& step : task) {
      const std::string price = step.is_sent ? "paid for; resuming" : "about " + to_string(step.payment.cost());
      console.print(fmt::format("{}: {}", title_of(step.payment), price));
    }
  }
  if (plan.estimate > 0) console.print("to pay: about " + count_of(static_cast<uint64_t>(plan.estimate), "generation"));
  if (plan.tasks.empty() && console.result() == Result::ok) console.print("nothing to generate");
}

void ask_to_pay(Console& console) {
  console.flush();
  std::cerr << "Pay for these? [y/N] ";
  std::string answer;
  if (!std::getline(std::cin, answer)) std::cerr << '\n';
  answer = to_lower(answer);
  if (answer != "y" && answer != "yes") throw Error({}, "nothing was sent", "answer y, or pass --yes");
}

void buy(Wanted wanted, const GenerateArguments& arguments, const Project& project, Console& console) {
  const RunLimits limits = read_limits(arguments);
  const PaymentLedger ledger(project);
  const auto lock = arguments.dry_run ? nullptr : ledger.lock(console.progress());
  PendingPayments pending(project, arguments.rule);
  std::vector<Task> tasks = missing_art(wanted, arguments, project, pending, console);
  if (console.result() == Result::error) return;
  Plan plan = make_plan(std::move(tasks), pending, arguments, project, console);
  show_plan(plan, console);
  if (arguments.dry_run) return;

  std::optional<Service> service;
  if (!plan.tasks.empty()) service.emplace(arguments.base_url);
  if (plan.estimate > 0 && !arguments.yes) ask_to_pay(console);
  // Until here Ctrl-C just ends the process. From here it lets a request finish, so that its tickets are recorded.
  catch_interrupts();
  pending.record_claims();
  for (const Payment& payment : plan.to_settle) ledger.settle(payment);
  if (!service) return;
  const size_t saved = run_tasks(std::move(plan.tasks), limits, *service, project, console);
  console.print(fmt::format("{}: {} saved", arguments.rule, count_of(saved, "result")));
}

Exit run_action(const GenerateArguments& arguments, const Project& project, Console& console) {
  const Words actions = {"bases", "items", "npcs", "ledger", "balance"};
  const std::string& action = arguments.action;
  if (std::ranges::count(actions, action) == 0) {
    throw UsageError("there is no action " + in_quotes(action), suggest(action, actions));
  }
  if ((action == "ledger" || action == "balance") && !arguments.ids.empty()) throw UsageError(action + " takes no ID");
  if (!is_private_url(arguments.base_url)) {
    throw UsageError("--base-url takes an https:// URL, or an http:// one on this machine", "the key is sent there");
  }
  project.select({&arguments.rule, 1});
  if (action == "balance") {
    show_balance(arguments, console);
  } else if (action == "ledger") {
    show_ledger(arguments, project, console);
  } else {
    buy(action == "bases"   ? Wanted::bases
        : action == "items" ? Wanted::items
                            : Wanted::npcs,
        arguments, project, console);
  }
  return exit_for(console);
}

}  // namespace
}  // namespace spritebake::generate

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if even a message cannot be allocated
  using namespace spritebake;
  prepare_process();
  const Command command = generate_command(generate::run_action);
  return run_program({argv, static_cast<size_t>(argc)}, {&command, 1});
}
