#include "cache/record.hpp"

namespace spritebake {
namespace {

Digest record_key() { return hash_of("record"); }

void write_observations(ByteWriter& out, const std::vector<Observation>& observations) {
  out.put(observations.size());
  for (const Observation& seen : observations) {
    out.put(seen.type, seen.source.path, seen.source.label, seen.stat, seen.settled, seen.digest, seen.value);
  }
}

std::vector<Observation> read_observations(ByteReader& in) {
  std::vector<Observation> observations(in.get<size_t>());
  for (Observation& seen : observations) {
    seen = {in.get<Observation::Type>(),
            {std::string(in.text()), std::string(in.text())},
            in.get<FileStat>(),
            in.get<bool>(),
            in.get<Digest>(),
            in.get<Digest>()};
  }
  return observations;
}

}  // namespace

std::optional<BakeRecord> load_record(Cache& cache) {
  const std::optional<std::string> stored = cache.blob(record_key());
  if (!stored) return std::nullopt;
  ByteReader in(*stored);
  BakeRecord record{read_observations(in), read_observations(in), {}, in.get<AtlasSummary>()};
  record.atlases_read.resize(in.get<size_t>());
  for (std::string& name : record.atlases_read) name = in.text();
  while (!in.done()) {
    record.warnings.push_back({{std::string(in.text()), in.get<int>(), in.get<int>()},
                               in.get<Severity>(),
                               std::string(in.text()),
                               std::string(in.text())});
  }
  return record;
}

void save_record(Cache& cache, const BakeRecord& record) {
  ByteWriter out;
  write_observations(out, record.inputs);
  write_observations(out, record.outputs);
  out.put(record.summary, record.atlases_read.size());
  for (const std::string& name : record.atlases_read) out.put(name);
  for (const auto& [position, severity, message, note] : record.warnings) {
    out.put(position.file, position.line, position.column, severity, message, note);
  }
  cache.put_blob(record_key(), out.bytes());
}

namespace {

Digest pending_key() { return hash_of("pending jobs"); }

}  // namespace

PendingJobs::PendingJobs(Cache& cache) : cache_(cache) {
  const std::string stored = cache.blob(pending_key()).value_or("");
  on_record_ = !stored.empty();
  for (ByteReader in(stored); !in.done();) {
    const auto job = in.get<Digest>();
    if (!cache.fact(job) && inherited_.insert(job).second) pending_.put(job);
  }
}

size_t PendingJobs::begin(std::span<const Digest> jobs) {
  size_t resumed = 0;
  for (const Digest& job : jobs) {
    if (inherited_.contains(job)) {
      ++resumed;
    } else {
      pending_.put(job);
    }
  }
  if (resumed < jobs.size()) save();
  return resumed;
}

void PendingJobs::close() {
  pending_.clear();
  inherited_.clear();
  if (on_record_) save();
}

void PendingJobs::save() {
  cache_.commit_facts();
  cache_.put_blob(pending_key(), pending_.bytes());
  on_record_ = !pending_.bytes().empty();
}

}  // namespace spritebake
