#include "spending/payment_ledger.hpp"

#include <algorithm>
#include <climits>

#include "atlas/manifest.hpp"
#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

/// The largest whole number that JSON holds exactly.
constexpr double largest_exact = 0x1p53;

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
  JsonWriter json;
  json.object(JsonWriter::lines).member("format", payment_format).member("rule", payment.rule);
  json.member("target", payment.target).member("step", payment.step).member("sent_us", payment.sent_us);
  json.member("estimate", payment.estimate).key("jobs").list(payment.tickets).member("character", payment.character);
  if (!payment.subject.empty()) json.member("subject", payment.subject);
  if (!payment.parts.empty()) json.key("parts").list(payment.parts);
  if (const Rect& window = payment.window; !window.empty()) json.key("window").list({window.x, window.y, window.w});
  json.member("problem", payment.problem).key("charged");
  if (!payment.charged) return json.null().take_file();
  return json.object()
      .member("generations", payment.charged->generations)
      .member("usd", payment.charged->usd)
      .take_file();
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
  for (const Json& id : json.at("jobs").items()) payment.tickets.push_back(id.string());
  if (const Json* subject = json.find("subject")) payment.subject = subject->string();
  if (const Json* parts = json.find("parts")) {
    for (const Json& part : parts->items()) {
      if (!part.string().empty() && !is_contained_name(part.string())) part.fail("this is no path under the target");
      payment.parts.push_back(part.string());
    }
  }
  if (const Json* window = json.find("window")) {
    if (window->items().size() != 3) window->fail("a window is three numbers");
    const auto number = [&](size_t i) { return window->items()[i].integer(0, limits::image_side); };
    payment.window = {number(0), number(1), number(2), number(2)};
  }
  return payment;
}

std::string title_of(const Payment& payment) { return fmt::format("{} ({})", payment.target, payment.step); }

std::string describe_pending(const Payment& payment) {
  const std::string state = !payment.problem.empty()  ? payment.problem
                            : payment.tickets.empty() ? "sent with no reply, so it may have been charged"
                                                      : "paid for as job " + join(payment.tickets, ", ");
  return fmt::format("{}: {}; {}", title_of(payment), state,
                     payment.is_stuck() ? "`generate --resend` pays again" : "`generate` resumes it");
}

namespace {

constexpr uint64_t most_entry_bytes = uint64_t{1} << 20;

/// Returns an entry's file name, which is part of the file format.
/// The name doubles as a checksum, so a changed entry cannot silently stand for another payment.
std::string entry_name(const Payment& payment) {
  return to_hex(hash_bytes(payment.step + " " + payment.target)) + ".json";
}

}  // namespace

PaymentLedger::PaymentLedger(const Project& project)
    : disk_(project.disk),
      pending_(join_path(project.root, "art_src/.pending")),
      spent_(join_path(project.root, "art_src/.spent")) {}

std::unique_ptr<FolderLock> PaymentLedger::lock(Progress& progress) const {
  return make_and_lock(disk_, pending_, [&] { progress.waiting_for(pending_); });
}

std::vector<Payment> PaymentLedger::pending() const { return read_entries(pending_, &PaymentLedger::pending_path); }

std::vector<Payment> PaymentLedger::spent() const { return read_entries(spent_, &PaymentLedger::spent_path); }

void PaymentLedger::record(const Payment& payment) const {
  replace_file(disk_, pending_path(payment), payment_text(payment));
}

void PaymentLedger::withdraw(const Payment& payment) const {
  disk_.remove(pending_path(payment));
  disk_.sync_folder(pending_);
}

void PaymentLedger::settle(const Payment& payment) const {
  make_folders(disk_, spent_);
  disk_.rename(pending_path(payment), spent_path(payment));
  disk_.sync_folder(spent_);
  disk_.sync_folder(pending_);
}

std::string PaymentLedger::pending_path(const Payment& payment) const {
  return join_path(pending_, entry_name(payment));
}

std::string PaymentLedger::spent_path(const Payment& payment) const {
  return join_path(spent_, fmt::format("{}-{}", payment.sent_us, entry_name(payment)));
}

Payment PaymentLedger::read_entry(const std::string& path, PathOf path_of) const {
  try {
    const JsonFile file(path, read_file(disk_, path, most_entry_bytes).bytes);
    check_format(file.root(), payment_format);
    Payment payment = read_payment(file.root());
    if ((this->*path_of)(payment) != path) throw Error({path}, "its name does not match its content");
    return payment;
  } catch (const Error& error) {
    throw Error(error.diagnostic().position, fmt::format("cannot read this record of a paid job: {}", error.what()),
                "restore the file; deleting it may mean paying for its job again");
  }
}

std::vector<Payment> PaymentLedger::read_entries(const std::string& folder, PathOf path_of) const {
  std::vector<Payment> payments;
  if (!disk_.stat(folder).exists()) return payments;
  for (const FolderEntry& entry : disk_.list(folder)) {
    if (entry.name.starts_with('.')) continue;  // a half-written file, which was never acted on
    const std::string path = join_path(folder, entry.name);
    try {
      payments.push_back(read_entry(path, path_of));
    } catch (const Error&) {
      // Ignore an entry that has vanished: 1. `status` lists the folder. 2. A `generate` run settles the entry. 3.
      // `status` tries to read the entry, which has moved.
      if (disk_.stat_link(path).exists()) throw;
    }
  }
  std::ranges::sort(payments, {}, &Payment::sent_us);
  return payments;
}

}  // namespace spritebake
