// Records a project's paid requests, one file for each. Requests in flight are in art_src/.pending/, and finished ones
// are in art_src/.spent/, which is the record of spending.
//
// Every change is atomic and synced before it returns. Reading needs no lock; changing needs `lock`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/progress.hpp"
#include "image/image.hpp"
#include "project/project.hpp"

namespace spritebake {

// The file format of one paid request.
//
// Users keep these files, so every release reads every earlier format. The service has no idempotency key and no list
// of requests, so a file is the only proof that something was paid for. Every key that the first release wrote is
// therefore required. Otherwise a damaged file could be mistaken for a request that was never sent.
//
//   .pending/DIGEST.json         DIGEST is the XXH128, in hex, of the step, a space and the target.
//   .spent/SENT_US-DIGEST.json   A request that is finished, or was given up with --resend.
//
// A name that starts with a dot is a half-written file, and is ignored. A file is a JSON object with "format" and the
// members of `Payment`, where `tickets` is "jobs". "charged" is null or {"generations": N, "usd": N}, and "window" is
// [left, top, side]. Only "subject", "parts" and "window" may be absent.

constexpr int payment_format = 1;

struct Cost {
  double generations = 0;
  double usd = 0;

  Cost operator+(const Cost& other) const { return {generations + other.generations, usd + other.usd}; }
};

/// Returns text such as "20 generations", "$0.15", or both.
std::string to_string(const Cost& cost);

struct Payment {
  std::string rule;
  /// The folder or file that the request makes, relative to the project's folder.
  std::string target;
  /// "character", "walk", "move NAME", "item", "item FILE" or "portrait". With `target`, it identifies a pending
  /// payment.
  std::string step;
  /// When the request was sent, in microseconds since 1970.
  int64_t sent_us = 0;
  /// The estimated cost, in generations.
  int estimate = 0;
  /// The ids by which the service is polled for the result. The API and the stored file call them jobs.
  /// The list is empty until the service replies. Until then, the request may or may not have been charged.
  std::vector<std::string> tickets;
  std::string character;
  /// What the service said that it charged, if it did.
  std::optional<Cost> charged;
  /// Why the result cannot be used. It is empty if no problem is known.
  std::string problem;
  /// A digest of what was requested, which finds the entry again if its target is renamed. It may be empty.
  std::string subject;
  /// The files or folders under the target that the request makes, if it does not make the whole target.
  /// For an edit they are in the order of the edited frames, with "" for a frame that is dropped.
  std::vector<std::string> parts;
  /// The area of the body's frames that was sent for an edit. It is empty if the whole frames were sent.
  Rect window;

  /// Whether the request cannot be resumed, so that getting the art means paying again.
  bool is_stuck() const { return tickets.empty() || !problem.empty(); }
  Cost cost() const { return charged.value_or(Cost{static_cast<double>(estimate)}); }
};

std::string payment_text(const Payment& payment);
/// Throws an Error at whatever is missing or of the wrong type.
Payment read_payment(const Json& json);

/// Returns text such as "art_src/dolls/ada (walk)".
std::string title_of(const Payment& payment);
/// Returns a line that gives the state of a pending payment, and what to do about it.
std::string describe_pending(const Payment& payment);

class PaymentLedger {
 public:
  explicit PaymentLedger(const Project& project);

  /// Takes the ledger's lock, waiting for any other run that holds it.
  /// Code that decides what to pay for must read the ledger and the art after taking the lock.
  std::unique_ptr<FolderLock> lock(Progress& progress) const;

  /// Both return the payments oldest first. A damaged entry throws an Error, because it could stand for any payment.
  std::vector<Payment> pending() const;
  std::vector<Payment> spent() const;

  /// Adds a pending entry, or replaces the one with the same target and step.
  void record(const Payment& payment) const;
  /// Removes the pending entry of a request that is known not to have been charged.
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
