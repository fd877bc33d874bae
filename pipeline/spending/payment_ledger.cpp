#include "spending/payment_ledger.hpp"

#include <algorithm>

#include "atlas/manifest.hpp"
#include "base/files.hpp"

namespace spritebake {
namespace {

constexpr uint64_t most_entry_bytes = uint64_t{1} << 20;

/// Part of the format. It doubles as a checksum: an entry cannot silently come to stand for another job.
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
    if (entry.name.starts_with('.')) continue;  // staged, and so never acted on
    const std::string path = join_path(folder, entry.name);
    try {
      payments.push_back(read_entry(path, path_of));
    } catch (const Error&) {
      // 1. `status` lists the folder. 2. A run settles the entry. 3. There is nothing left to read.
      if (disk_.stat_link(path).exists()) throw;
    }
  }
  std::ranges::sort(payments, {}, &Payment::sent_us);
  return payments;
}

}  // namespace spritebake
