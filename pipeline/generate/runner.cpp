#include "generate/runner.hpp"

#include <algorithm>
#include <list>
#include <thread>

#include "platform/system.hpp"

namespace spritebake::generate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t side_by_side = 4;
/// The smallest accounts allow this many open tickets at once. No step takes more.
constexpr size_t most_tickets = 8;
constexpr int most_stale_urls = 3;
/// Each setback in a row doubles the wait, up to a limit. At the default pace a task gives up after six minutes.
constexpr int most_setbacks = 8;
constexpr int most_polls_skipped = 16;

struct RunningTask {
  Task steps;
  size_t current = 0;
  /// The steps before this one are in the spend record.
  size_t settled = 0;
  /// When this run began to wait for the current step.
  std::optional<Clock::time_point> waiting_since;
  bool has_posted = false;
  int setbacks = 0;
  Clock::time_point next_turn;

  Step& step() { return steps[current]; }
  bool is_over() const { return current == steps.size(); }
  void end() { current = steps.size(); }
  void advance() {
    ++current;
    waiting_since.reset();
  }
  size_t open_tickets() const { return is_over() ? 0 : steps[current].payment.tickets.size(); }
  const std::string& character() const { return steps.front().payment.character; }
};

void sleep_until(Clock::time_point time) {
  constexpr std::chrono::milliseconds between_checks(50);
  do {
    std::this_thread::sleep_until(std::min(time, Clock::now() + between_checks));
    stop_if_interrupted();
  } while (Clock::now() < time);
}

class Runner {
 public:
  Runner(const RunLimits& limits, Service& service, const Project& project, Console& console)
      : limits_(limits), service_(service), project_(project), ledger_(project), console_(console) {}

  size_t run(std::vector<Task> tasks) {
    for (const Task& task : tasks) {
      targets_ += static_cast<size_t>(std::ranges::count_if(task, [](const Step& s) { return bool(s.collect); }));
    }
    for (auto next = tasks.begin(); next != tasks.end() || !running_.empty();) {
      while (next != tasks.end() && running_.size() < side_by_side) running_.push_back({std::move(*next++)});
      const auto due = std::ranges::min_element(running_, {}, &RunningTask::next_turn);
      sleep_until(due->next_turn);
      take_turn(*due);
      if (due->is_over()) running_.erase(due);
    }
    return saved_;
  }

 private:
  void take_turn(RunningTask& task) {
    try {
      task.step().is_sent ? poll(task) : send(task);
      task.setbacks = 0;
    } catch (const StaleUrl& error) {
      tell(task.step().payment, fmt::format("{}; asking for a fresh one", error.what()));
      if (++task.setbacks > most_stale_urls) fail(task, Unusable(error.what()));
    } catch (const TryLater& error) {
      tell(task.step().payment, fmt::format("{}; waiting", error.what()));
      if (++task.setbacks > most_setbacks) fail(task, error);
    } catch (const Error& error) {
      fail(task, error);
    }
    for (const Diagnostic& warning : warnings_.sorted()) console_.report(warning);
    const int polls = std::min(1 << task.setbacks, most_polls_skipped);
    task.next_turn = Clock::now() + std::chrono::duration_cast<Clock::duration>(limits_.between_polls * polls);
  }

  void send(RunningTask& task) {
    if (stopped_paying_) return task.end();
    Step& step = task.step();
    Payment& payment = step.payment;
    size_t tickets = step.tickets;
    for (const RunningTask& other : running_) tickets += other.open_tickets();
    if (tickets > most_tickets) return;
    if (committed_ + payment.estimate > limits_.max_generations) {
      throw Refused({}, "not sent: earlier jobs cost more than their estimates", "raise --max-generations");
    }
    if (step.needs_character) payment.character = task.character();
    task.has_posted = true;
    const Reply reply = post_with_intent(step);
    committed_ += payment.estimate;
    note_charge(task, usage_in(reply->root()));
    if (step.accept == nullptr) return finish_step(task, &reply->root());
    step.accept(reply->root(), payment, warnings_);
    if (payment.tickets.empty()) throw Unusable("the reply names no job");
    ledger_.record(payment);
    tell(payment, "started as job " + join(payment.tickets, ", "));
  }

  Reply post_with_intent(Step& step) {
    JsonWriter request = step.request();
    if (step.needs_character) request.member("character_id", step.payment.character);
    step.payment.sent_us = project_.disk.now_ns() / 1000;
    ledger_.record(step.payment);
    step.is_sent = true;
    try {
      return service_.post(step.endpoint, request.take());
    } catch (const Refused&) {
      ledger_.withdraw(step.payment);
      step.is_sent = false;
      throw;
    }
  }

  void poll(RunningTask& task) {
    // Skip a step if the next one was already sent, which proves that it finished. The service may have deleted its
    // tickets.
    while (!task.step().collect && task.steps[task.current + 1].is_sent) task.advance();
    const Clock::time_point since = task.waiting_since.value_or(Clock::now());
    task.waiting_since = since;
    Reply reply;
    std::optional<Cost> charged;
    for (const std::string& id : task.step().payment.tickets) {
      reply = fetch_status(id, task.step().payment);
      if (reply == nullptr) continue;
      if (const std::optional<Cost> usage = usage_in(reply->root())) charged = charged.value_or(Cost{}) + *usage;
      const std::string& status = reply->root().at("status").string();
      if (status == "failed") {
        note_charge(task, charged);
        const Json* response = optional_member(reply->root(), "last_response");
        throw Unusable("the job failed: " + service_.reason_in(response != nullptr ? *response : reply->root()));
      }
      if (status != "completed") return keep_waiting(since);
    }
    note_charge(task, charged);
    // A finished ticket does not prove that the character is complete. No move may be bought until it is.
    const Payment& payment = task.step().payment;
    if (!payment.character.empty() && !is_finished(character_of(payment)->root(), service_)) return keep_waiting(since);
    finish_step(task, reply ? &reply->root() : nullptr);
  }

  void keep_waiting(Clock::time_point since) {
    if (Clock::now() - since <= limits_.longest_wait) return;
    stopped_paying_ = true;  // its tickets still count at the service
    throw Error({}, fmt::format("the job is not done after {:g} seconds", limits_.longest_wait.count()),
                "--wait-seconds sets that time");
  }

  Reply character_of(const Payment& payment) { return service_.get("/characters/" + url_escaped(payment.character)); }

  /// Null if the service has deleted the ticket but still has the character, which holds the result.
  Reply fetch_status(const std::string& id, const Payment& payment) {
    try {
      return service_.get("/background-jobs/" + url_escaped(id));
    } catch (const Unusable& error) {
      if (has_character(payment)) return nullptr;
      throw Unusable(fmt::format("paid for and lost: {}", error.what()));
    }
  }

  bool has_character(const Payment& payment) {
    if (payment.character.empty()) return false;
    try {
      return character_of(payment) != nullptr;
    } catch (const Unusable&) {
      return false;
    }
  }

  /// Notes what the service charged. A request's reply and its ticket may both state the same charge, so the later
  /// figure replaces the earlier.
  void note_charge(RunningTask& task, const std::optional<Cost>& charged) {
    if (!charged) return;
    Payment& payment = task.step().payment;
    const auto counted = [&] { return std::max<double>(payment.estimate, payment.cost().generations); };
    const double before = counted();
    payment.charged = charged;
    if (task.has_posted) committed_ += counted() - before;
  }

  void finish_step(RunningTask& task, const Json* result) {
    Step& step = task.step();
    const Art art = step.collect ? collect(step, result) : Art{};
    step.payment.problem.clear();
    ledger_.record(step.payment);
    if (step.collect) {
      save_art(project_.disk, project_.root, step.payment, art);
      while (task.settled <= task.current) ledger_.settle(task.steps[task.settled++].payment);
      tell(step.payment, fmt::format("saved, {} of {}", ++saved_, targets_));
    }
    task.advance();
  }

  Art collect(const Step& step, const Json* result) {
    try {
      return step.collect({service_, result, step.payment, warnings_});
    } catch (const Refused&) {
      throw;
    } catch (const Error& error) {
      throw Unusable(error.what());
    }
  }

  void fail(RunningTask& task, const Error& error) {
    Step& step = task.step();
    Payment& payment = step.payment;
    std::string remedy = error.diagnostic().note;
    if (step.is_sent && dynamic_cast<const Unusable*>(&error) != nullptr) {
      payment.problem = error.what();
      remedy = "--resend pays for it again";
    } else if (step.is_sent) {
      remedy += remedy.empty() ? "" : "; ";
      remedy += payment.tickets.empty() ? "it may have been charged, so only --resend sends it again"
                                        : "it is paid for, and the next run resumes it";
    }
    const std::string place =
        dynamic_cast<const DiskError*>(&error) ? error.diagnostic().position.file : payment.target;
    console_.report({{place}, Severity::error, fmt::format("{}: {}", payment.step, error.what()), remedy});
    if (step.is_sent && (payment.is_stuck() || task.has_posted)) warnings_.attempt([&] { ledger_.record(payment); });
    stopped_paying_ = stopped_paying_ || task.has_posted;
    task.end();
  }

  void tell(const Payment& payment, const std::string& news) {
    console_.announce({{payment.target}, Severity::note, payment.step + ": " + news});
  }

  const RunLimits& limits_;
  Service& service_;
  const Project& project_;
  PaymentLedger ledger_;
  Console& console_;
  std::list<RunningTask> running_;
  Diagnostics warnings_;
  /// Generations that this run has spent, counting each request at no less than its estimate.
  double committed_ = 0;
  bool stopped_paying_ = false;
  size_t targets_ = 0;
  size_t saved_ = 0;
};

}  // namespace

size_t run_tasks(std::vector<Task> tasks, const RunLimits& limits, Service& service, const Project& project,
                 Console& console) {
  return Runner(limits, service, project, console).run(std::move(tasks));
}

}  // namespace spritebake::generate
