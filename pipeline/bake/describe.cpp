#include "bake/describe.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "adjust/adjust.hpp"
#include "adjust/summary.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"

namespace spritebake {
namespace {

/// Treats the whole rule as one unit, for a kind that has no smaller units.
class WholeRule final : public UnitReader {
 public:
  explicit WholeRule(const Rule& rule) : rule_(rule) {}

  Survey survey(Sources& /*sources*/) override { return {{""}}; }
  Description describe(std::string_view /*address*/, Sources& sources) const override {
    return rule_.kind.describe(rule_, sources);
  }
  void join(std::span<const NumberedSprite> /*sprites*/, std::span<const std::string_view> /*memos*/,
            Animations& /*animations*/, Diagnostics& /*diagnostics*/) const override {}

 private:
  const Rule& rule_;
};

/// Maps each address to the unit that had it in the last bake.
/// The old and new lists usually share a long prefix and suffix, so only the addresses between those are hashed.
class EarlierUnits {
 public:
  EarlierUnits(std::span<const Unit> units, std::span<const std::string> addresses)
      : count_(addresses.size()), earlier_count_(units.size()) {
    const size_t most = std::min(count_, earlier_count_);
    while (head_ < most && units[head_].address == addresses[head_]) ++head_;
    while (head_ + tail_ < most && units[earlier_count_ - 1 - tail_].address == addresses[count_ - 1 - tail_]) ++tail_;
    for (size_t i = head_; i + tail_ < earlier_count_; ++i) middle_.add(hash_bytes(units[i].address), i);
  }

  std::optional<size_t> find(size_t index, std::string_view address) const {
    if (index < head_) return index;
    if (index + tail_ >= count_) return index + earlier_count_ - count_;
    return head_ + tail_ == earlier_count_ ? std::nullopt : middle_.find(hash_bytes(address));
  }

 private:
  size_t count_;
  size_t earlier_count_;
  size_t head_ = 0;
  size_t tail_ = 0;
  FirstIndices middle_;
};

}  // namespace

Describer::Describer(const Rule& rule, UnitTable& table, Workspace& work, Diagnostics& diagnostics)
    : rule_(rule),
      table_(table),
      work_(work),
      reader_(is_whole() ? std::make_unique<WholeRule>(rule) : rule.kind.open(rule, diagnostics)),
      rule_errors_(diagnostics.sorted()) {
  std::erase_if(rule_errors_, [](const Diagnostic& one) { return one.severity != Severity::error; });
}

UnitDelta Describer::survey() {
  Reading reading(work_);
  for (const Diagnostic& error : rule_errors_) reading.diagnostics.add(error);
  UnitReader::Survey found;
  reading.diagnostics.attempt([&] { found = reader_->survey(reading.sources); });
  Unit survey{"", summarise_unit({.excluded = found.excluded}, reading.sources), std::move(reading.inputs)};
  UnitDelta delta{std::vector(found.addresses.size(), UnitDelta::described),
                  survey.summary != table_.survey.summary || found.addresses.size() != table_.units.size()};
  table_.survey = std::move(survey);

  std::vector<Unit> before = std::exchange(table_.units, std::vector<Unit>(found.addresses.size()));
  const EarlierUnits earlier(before, found.addresses);
  for (size_t i = 0; i < found.addresses.size(); ++i) {
    const std::optional<size_t> old = earlier.find(i, found.addresses[i]);
    // A rule may list the same file twice. Only the first occurrence reuses the earlier unit.
    if (old && !before[*old].summary.empty()) {
      table_.units[i] = std::exchange(before[*old], {});
      delta.earlier[i] = static_cast<uint32_t>(*old);
    } else {
      table_.units[i].address = std::move(found.addresses[i]);
    }
    delta.is_reshaped = delta.is_reshaped || delta.earlier[i] != i;
  }
  return delta;
}

std::vector<NamedRecipe> Describer::describe(Unit& unit) {
  auto reading = std::make_unique<Reading>(work_);
  if (is_whole()) {
    for (const Diagnostic& error : rule_errors_) reading->diagnostics.add(error);
  }
  Description description;
  reading->diagnostics.attempt([&] { description = reader_->describe(unit.address, reading->sources); });
  unit.summary = summarise_unit(description, reading->sources);
  unit.inputs = std::move(reading->inputs);
  if (is_whole()) {
    reading_ = std::move(reading);
    jobs_ = std::move(description.jobs);
    section_ = std::move(description.section);
  }
  return items_of(std::move(description));
}

void Describer::describe_due(UnitDelta& delta) {
  std::vector<uint32_t> due;
  for (uint32_t unit = 0; unit < delta.earlier.size(); ++unit) {
    if (delta.earlier[unit] == UnitDelta::described) due.push_back(unit);
  }
  described_ = due.size();
  // A few small files can ask for very many sprites, so describing stops once the atlas is past a limit.
  const uint64_t copies = rule_.copies();
  std::atomic<size_t> sprites = 0;
  std::atomic<size_t> frames = 0;
  std::atomic<bool> is_reshaped = delta.is_reshaped;
  if (!is_whole()) work_.progress.begin_stage("reading", due.size());
  parallel_for(due.size(), [&](size_t i) {
    Unit& unit = table_.units[due[i]];
    const std::string before = std::exchange(unit.summary, {});
    if (sprites * copies <= limits::sprites && frames * copies <= limits::frames) {
      items_[due[i]] = describe(unit);
      sprites += counts_of(unit.summary).sprites;
      frames += counts_of(unit.summary).frames;
    }
    if (unit.summary != before || before.empty()) is_reshaped = true;
    if (!is_whole()) work_.progress.advance();
  });
  delta.is_reshaped = is_reshaped;
  if (!delta.is_reshaped) return;

  // Which units were skipped above depends on thread timing.
  // Counting all units in order gives the same error on every run.
  const Position source = (is_whole() ? rule_.json : rule_.json.at("source")).position();
  sprites = frames = 0;
  for (size_t i = 0; i < table_.units.size(); ++i) {
    Unit& unit = table_.units[i];
    if (unit.summary.empty()) items_[i] = describe(unit);
    const UnitCounts counts = counts_of(unit.summary);
    sprites += counts.sprites;
    frames += counts.frames;
    check_sprite_count(sprites * copies, source);
    if (frames * copies <= limits::frames) continue;
    check_frame_count(frames * copies,
                      is_whole() ? source : Position{work_.reader.at(unit.inputs.front()).source.path});
  }
}

UnitDelta Describer::update(const Digest& rule_key, bool reads_atlases) {
  if (table_.rule != rule_key) table_ = {.rule = rule_key};
  const Digest surroundings = work_.reader.surroundings();
  UnitDelta delta;
  // A rule that reads other atlases is always surveyed, because only the survey finds out that one of
  // them must be baked first.
  if (std::exchange(table_.surroundings, surroundings) != surroundings || reads_atlases ||
      !work_.reader.all_hold(table_.survey.inputs) || work_.reader.may_have_moved_into_output()) {
    delta = survey();
  } else {
    delta.earlier.resize(table_.units.size());
    std::iota(delta.earlier.begin(), delta.earlier.end(), 0);
  }
  // A rule that is a single unit is always described here.
  // Describing it may start parallel loops, so that cannot be put off until a page asks for its recipes.
  for (size_t i = 0; i < table_.units.size(); ++i) {
    if (is_whole() || !work_.reader.all_hold(table_.units[i].inputs)) delta.earlier[i] = UnitDelta::described;
  }
  items_.resize(table_.units.size());
  describe_due(delta);
  return delta;
}

Assembly Describer::assemble() const {
  std::vector<std::string_view> summaries(table_.units.size());
  std::ranges::transform(table_.units, summaries.begin(), &Unit::summary);
  return spritebake::assemble(rule_, *reader_, section_, table_.survey.summary, summaries);
}

std::span<const NamedRecipe> Describer::items(uint32_t unit) {
  const std::scoped_lock lock(mutexes_[unit % mutexes_.size()]);
  if (!items_[unit].empty()) return items_[unit];
  const Unit& stored = table_.units[unit];
  Unit again{stored.address};
  std::vector<NamedRecipe> items = describe(again);
  if (again.summary != stored.summary) throw SourceChanged(work_.reader.at(stored.inputs.front()).source.path);
  return items_[unit] = std::move(items);
}

}  // namespace spritebake
