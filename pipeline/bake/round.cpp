#include "bake/round.hpp"

#include <algorithm>
#include <chrono>

namespace spritebake {
namespace {

/// Puts an atlas off until another has had its turn. It is no Error, so that no kind can swallow it.
struct OutputNeeded : std::exception {
  explicit OutputNeeded(std::string name) : atlas(std::move(name)) {}
  std::string atlas;
};

}  // namespace

void Round::before_output_of(const std::string& atlas) const {
  if (const auto first = std::ranges::find(started_, atlas); first != started_.end()) {
    std::string cycle;
    for (const std::string& name : std::span(first, started_.end())) cycle += in_quotes(name) + " reads ";
    throw Error({}, "these atlases read each other's output in a cycle: " + cycle + in_quotes(atlas),
                "give one of them a source outside the output folder");
  }
  const auto outcome = done_.find(atlas);
  if (outcome == done_.end()) throw OutputNeeded(atlas);
  if (outcome->second == Outcome::failed) {
    throw Error({}, fmt::format("this is the output of the atlas {}, which has failed", in_quotes(atlas)),
                "mend that one first");
  }
  if (!project_.disk.stat(project_.out_of(atlas)).exists()) {
    throw Error({}, fmt::format("this is the output of the atlas {}, which has not been baked", in_quotes(atlas)),
                "run `spritebake bake`");
  }
}

void Round::take(const std::string& name, bool is_last) {
  BakeOptions options = options_;
  options.is_last = is_last;
  const BeforeOutput before_output = [this](const std::string& atlas) { before_output_of(atlas); };
  const Baker baker(project_, options, progress_, before_output);
  started_.push_back(name);
  while (!done_.contains(name)) {
    try {
      const auto start = std::chrono::steady_clock::now();
      AtlasReport report = run_ ? run_(name, before_output) : baker.run(name, goal_);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      report.reads_stale_output = std::ranges::any_of(report.atlases_read, [&](const std::string& atlas) {
        return done_.contains(atlas) && done_.at(atlas) == Outcome::stale;
      });
      const bool is_stale = goal_ == Goal::compare && report.is_stale();
      done_[name] = report.failed ? Outcome::failed : is_stale ? Outcome::stale : Outcome::ready;
      tell_(std::move(report), taken.count());
    } catch (const OutputNeeded& needed) {
      take(needed.atlas);
    }
  }
  started_.pop_back();
}

}  // namespace spritebake
