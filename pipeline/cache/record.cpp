#include "cache/record.hpp"

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"
#include "base/stored.hpp"

namespace spritebake {
namespace {

Digest record_key() { return hash_of("record"); }

/// Paths are sorted, so each is stored as the length of the prefix that it shares with the previous
/// path, followed by the rest.
void write_path(ByteWriter& out, std::string_view path, std::string_view last) {
  // Neighbours share long prefixes, so compare eight bytes at a time first.
  constexpr size_t step = 8;
  const size_t most = std::min(path.size(), last.size());
  size_t shared = 0;
  while (shared + step <= most && std::memcmp(&path[shared], &last[shared], step) == 0) shared += step;
  while (shared < most && path[shared] == last[shared]) ++shared;
  out.put(static_cast<uint32_t>(shared), path.substr(shared));
}

std::string read_path(ByteReader& in, std::string_view last) {
  const std::string_view shared = last.substr(0, in.get<uint32_t>());
  const std::string_view rest = in.text();
  std::string path;
  path.reserve(shared.size() + rest.size());
  return std::move(path.append(shared).append(rest));
}

/// Observations are stored in runs of this many, which threads can write and read side by side.
constexpr size_t observations_in_run = 2048;

size_t count_runs(size_t observations) { return (observations + observations_in_run - 1) / observations_in_run; }

template <class Seen>
std::span<Seen> run_of(std::span<Seen> all, size_t run) {
  return all.subspan(run * observations_in_run)
      .first(std::min(observations_in_run, all.size() - run * observations_in_run));
}

void write_observations(ByteWriter& out, std::span<const Observation> observations) {
  std::vector<ByteWriter> runs(count_runs(observations.size()));
  parallel_for(runs.size(), [&](size_t run) {
    const SourcePath none;
    const SourcePath* last = &none;
    ByteWriter bytes;
    for (const Observation& seen : run_of(observations, run)) {
      write_path(bytes, seen.source.path, last->path);
      write_path(bytes, seen.source.label, last->label);
      bytes.put(seen.type, seen.stat, seen.settled, seen.digest, seen.value != seen.digest);
      if (seen.value != seen.digest) bytes.put(seen.value);
      last = &seen.source;
    }
    runs[run] = std::move(bytes);
  });
  out.put(observations.size());
  for (const ByteWriter& run : runs) out.put(run.bytes());
}

std::vector<Observation> read_observations(ByteReader& all) {
  std::vector<Observation> observations(all.get<size_t>());
  std::vector<std::string_view> runs(count_runs(observations.size()));
  for (std::string_view& run : runs) run = all.text();
  parallel_for(runs.size(), [&](size_t run) {
    ByteReader in(runs[run]);
    const SourcePath none;
    const SourcePath* last = &none;
    for (Observation& seen : run_of(std::span(observations), run)) {
      SourcePath source{read_path(in, last->path), read_path(in, last->label)};
      seen = {in.get<Observation::Type>(), std::move(source), in.get<FileStat>(), in.get<bool>(), in.get<Digest>()};
      seen.value = in.get<bool>() ? in.get<Digest>() : seen.digest;
      last = &seen.source;
    }
  });
  return observations;
}

}  // namespace

std::optional<BakeRecord> load_record(Cache& cache) {
  const std::optional<std::string> stored = cache.large(record_key());
  if (!stored) return std::nullopt;
  ByteReader in(*stored);
  BakeRecord record{read_observations(in), read_observations(in), {}, in.get<AtlasSummary>()};
  record.atlases_read.resize(in.get<size_t>());
  for (std::string& name : record.atlases_read) name = in.text();
  record.table = get_all<Digest>(in);
  while (!in.done()) record.warnings.push_back(get_diagnostic(in));
  return record;
}

void save_record(Cache& cache, const BakeRecord& record) {
  constexpr size_t usual_bytes = 128;
  ByteWriter out;
  out.reserve(usual_bytes * (record.inputs.size() + record.outputs.size()));
  write_observations(out, record.inputs);
  write_observations(out, record.outputs);
  out.put(record.summary, record.atlases_read.size());
  for (const std::string& name : record.atlases_read) out.put(name);
  put_all<Digest>(out, record.table);
  for (const Diagnostic& warning : record.warnings) put_diagnostic(out, warning);
  cache.put_large(record_key(), out.bytes());
}

namespace {

Digest pending_key() { return hash_of("pending work"); }

}  // namespace

PendingWork::PendingWork(Cache& cache) : cache_(cache) {
  const std::string stored = cache.blob(pending_key()).value_or("");
  on_record_ = !stored.empty();
  for (ByteReader in(stored); !in.done();) {
    const auto key = in.get<Digest>();
    if (!cache.fact(key) && inherited_.insert(key).second) pending_.put(key);
  }
}

size_t PendingWork::begin(std::span<const Digest> keys) {
  size_t resumed = 0;
  for (const Digest& key : keys) {
    if (inherited_.contains(key)) {
      ++resumed;
    } else {
      pending_.put(key);
    }
  }
  if (resumed < keys.size()) save();
  return resumed;
}

void PendingWork::close() {
  pending_.clear();
  inherited_.clear();
  if (on_record_) save();
}

void PendingWork::save() {
  cache_.commit_facts();
  cache_.put_blob(pending_key(), pending_.bytes());
  on_record_ = !pending_.bytes().empty();
}

}  // namespace spritebake
