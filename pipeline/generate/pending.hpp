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

  /// Comes first, with everything that the rule could ask for. An entry for anything else is a stray: its target was
  /// renamed or removed.
  void expect(std::set<std::string> targets) { targets_ = std::move(targets); }
  /// The target's entries that are not delivered, oldest first. If it has none, it takes over those of a stray that
  /// asked for the same.
  std::vector<Payment> claim(const std::string& target, const std::string& subject);

  /// With the targets that `claim` gave them.
  const std::vector<Payment>& all() const { return entries_; }
  bool is_stray(const Payment& entry) const;
  /// Writes the new targets to the ledger.
  void record_claims() const;

 private:
  const Project& project_;
  std::string rule_;
  std::set<std::string> targets_;
  /// As the ledger has them, and as they are now.
  std::vector<Payment> recorded_;
  std::vector<Payment> entries_;
};

}  // namespace spritebake::generate
