// The ledger's pending entries, matched with what a rule asks for now.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "spending/payment_ledger.hpp"

namespace spritebake::generate {

class PendingPayments {
 public:
  PendingPayments(const Project& project, std::string rule);

  /// Call this first, with every target that the rule could ask for. An entry for any other target is a stray: its
  /// target was renamed or removed.
  void expect(std::set<std::string> targets) { targets_ = std::move(targets); }
  /// Returns the target's undelivered entries, oldest first. A target with no entries takes over those of a stray that
  /// has the same subject.
  std::vector<Payment> claim(const std::string& target, const std::string& subject);

  /// All pending entries, with the targets that `claim` gave them.
  const std::vector<Payment>& all() const { return entries_; }
  bool is_stray(const Payment& entry) const;
  /// Writes the new targets to the ledger.
  void record_claims() const;

 private:
  const Project& project_;
  std::string rule_;
  std::set<std::string> targets_;
  /// `recorded_` has the entries as the ledger stores them. `entries_` has the same entries after `claim`.
  std::vector<Payment> recorded_;
  std::vector<Payment> entries_;
};

}  // namespace spritebake::generate
