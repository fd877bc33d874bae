#include "generate/pending.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "generate/art.hpp"

namespace spritebake::generate {

PendingPayments::PendingPayments(const Project& project, std::string rule)
    : project_(project), rule_(std::move(rule)), recorded_(PaymentLedger(project).pending()), entries_(recorded_) {}

bool PendingPayments::is_stray(const Payment& entry) const {
  const bool is_anothers =
      entry.rule != rule_ && project_.disk.stat(join_path(project_.root, rule_path(entry.rule).path)).exists();
  return !is_anothers && !targets_.contains(entry.target) && !is_delivered(project_.disk, project_.root, entry);
}

std::vector<Payment> PendingPayments::claim(const std::string& target, const std::string& subject) {
  const auto stray =
      std::ranges::find_if(entries_, [&](const Payment& entry) { return entry.subject == subject && is_stray(entry); });
  if (stray != entries_.end() && std::ranges::count(entries_, target, &Payment::target) == 0) {
    const std::string old_target = stray->target;
    for (Payment& entry : entries_) {
      if (entry.target != old_target) continue;
      entry.target = target;
      entry.rule = rule_;
    }
  }
  std::vector<Payment> own;
  std::ranges::copy_if(entries_, std::back_inserter(own), [&](const Payment& entry) {
    return entry.target == target && !is_delivered(project_.disk, project_.root, entry);
  });
  return own;
}

void PendingPayments::record_claims() const {
  const PaymentLedger ledger(project_);
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].target == recorded_[i].target) continue;
    // Record before withdrawing. A kill in between then leaves the payment in the ledger twice, but never loses it.
    ledger.record(entries_[i]);
    ledger.withdraw(recorded_[i]);
  }
}

}  // namespace spritebake::generate
