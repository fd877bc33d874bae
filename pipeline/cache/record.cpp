#include "engine/record.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "engine/cache.hpp"

namespace spritebake {
namespace {

// 1. We hash a file. 2. It is saved again within the same tick of the file system's clock. 3. Its stat data still
// matches. So stat data is proof only for a file that was older than the coarsest tick, FAT's, when we hashed it.
constexpr int64_t settle_time_ns = 2'000'000'000;

Digest record_key() { return hash_of("record"); }

std::pair<std::string_view, Observation::Type> order_of(const Observation& seen) {
  return {seen.source.path, seen.type};
}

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

std::string observe_file(Disk& disk, const std::string& path, uint64_t limit, Observation& seen) {
  const int64_t before_reading = disk.now_ns();
  FileContent content = read_file(disk, path, limit);
  seen.stat = content.stat;
  seen.settled = std::max(seen.stat.modified_ns, seen.stat.changed_ns) < before_reading - settle_time_ns;
  seen.digest = hash_bytes(content.bytes);
  return std::move(content.bytes);
}

bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::file || stat.size != seen.stat.size) return false;
  if (seen.settled && stat == seen.stat) return true;
  Observation now = seen;
  observe_file(disk, path, stat.size, now);
  if (now.digest != seen.digest) return false;
  seen = std::move(now);
  return true;
}

const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type) {
  const std::pair wanted(path, type);
  const auto found = std::partition_point(observations.begin(), observations.end(),
                                          [&](const Observation& seen) { return order_of(seen) < wanted; });
  return found != observations.end() && order_of(*found) == wanted ? &*found : nullptr;
}

void sort_observations(std::vector<Observation>& observations) {
  std::sort(observations.begin(), observations.end(),
            [](const Observation& a, const Observation& b) { return order_of(a) < order_of(b); });
}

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

}  // namespace spritebake
