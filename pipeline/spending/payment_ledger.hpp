// A project's paid requests, a file each: those in flight in art_src/.pending/, and the spend record in
// art_src/.spent/.
//
// Every change is atomic and synced before it returns. Reading needs no lock; changing needs `lock`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/progress.hpp"
#include "engine/project.hpp"
#include "spending/payment.hpp"

namespace spritebake {

class PaymentLedger {
 public:
  explicit PaymentLedger(const Project& project);

  /// Waits for any other run. Whoever decides what to pay for must read the ledger and the art after this.
  std::unique_ptr<FolderLock> lock(Progress& progress) const;

  /// Oldest first. A damaged entry is an Error: it could stand for any job.
  std::vector<Payment> pending() const;
  std::vector<Payment> spent() const;

  /// Adds a pending entry, or replaces the one with the same target and step.
  void record(const Payment& payment) const;
  /// Drops the intent for a request that is known not to have been charged.
  void withdraw(const Payment& payment) const;
  /// Moves a pending entry, as it was last recorded, to the spend record.
  void settle(const Payment& payment) const;

 private:
  using PathOf = std::string (PaymentLedger::*)(const Payment&) const;

  std::string pending_path(const Payment& payment) const;
  std::string spent_path(const Payment& payment) const;
  Payment read_entry(const std::string& path, PathOf path_of) const;
  std::vector<Payment> read_entries(const std::string& folder, PathOf path_of) const;

  Disk& disk_;
  std::string pending_;
  std::string spent_;
};

}  // namespace spritebake
