#include "spending/payment.hpp"

#include <climits>

#include "base/json_text.hpp"

namespace spritebake {
namespace {

/// The largest whole number that JSON holds exactly.
constexpr double largest_exact = 0x1p53;

std::string cost_text(const std::optional<Cost>& cost) {
  if (!cost) return "null";
  return json_object({{"generations", fmt::format("{}", cost->generations)}, {"usd", fmt::format("{}", cost->usd)}});
}

std::optional<Cost> read_cost(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Cost{json.at("generations").number(), json.at("usd").number()};
}

}  // namespace

std::string to_string(const Cost& cost) {
  const std::string generations = fmt::format("{:g} generation{}", cost.generations, cost.generations == 1 ? "" : "s");
  const std::string usd = fmt::format("${:.2f}", cost.usd);
  return cost.usd == 0 ? generations : cost.generations == 0 ? usd : generations + " and " + usd;
}

std::string payment_text(const Payment& payment) {
  const JsonMembers members = {
      {"format", std::to_string(payment_format)},   {"rule", json_string(payment.rule)},
      {"target", json_string(payment.target)},      {"step", json_string(payment.step)},
      {"sent_us", std::to_string(payment.sent_us)}, {"estimate", std::to_string(payment.estimate)},
      {"jobs", json_strings(payment.jobs)},         {"character", json_string(payment.character)},
      {"charged", cost_text(payment.charged)},      {"problem", json_string(payment.problem)}};
  return json_object_lines(members, 0) + "\n";
}

Payment read_payment(const Json& json) {
  Payment payment{.rule = json.at("rule").string(),
                  .target = json.at("target").string(),
                  .step = json.at("step").string(),
                  .sent_us = static_cast<int64_t>(json.at("sent_us").number(0, largest_exact)),
                  .estimate = json.at("estimate").integer(0, INT_MAX),
                  .character = json.at("character").string(),
                  .charged = read_cost(json.at("charged")),
                  .problem = json.at("problem").string()};
  for (const Json& job : json.at("jobs").items()) payment.jobs.push_back(job.string());
  return payment;
}

std::string title_of(const Payment& payment) { return fmt::format("{} ({})", payment.target, payment.step); }

std::string describe_pending(const Payment& payment) {
  const std::string state = !payment.problem.empty() ? payment.problem
                            : payment.jobs.empty()   ? "sent with no reply, so it may have been charged"
                                                     : "paid for as job " + join(payment.jobs, ", ");
  return fmt::format("{}: {}; {}", title_of(payment), state,
                     payment.is_stuck() ? "`generate --resend` pays again" : "`generate` resumes it");
}

}  // namespace spritebake
