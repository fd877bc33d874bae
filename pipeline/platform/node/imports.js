// An Emscripten library that passes the calls of host.hpp, and the C library's few needs, to npm/src/host/.

addToLibrary({
  $host__deps: ["malloc"],
  $host__postset: `host = require("./host/calls.cjs").connect(() => wasmMemory, (size) => _malloc(size));`,
  $host: undefined,

  $flush_NO_FILESYSTEM__deps: ["fflush"],
  $flush_NO_FILESYSTEM: () => _fflush(0),
  fd_write__deps: ["$host", "$flush_NO_FILESYSTEM"],
  fd_write__proxy: "sync",
  fd_write: (stream, pieces, count, written) => host.print(stream, pieces, count, written),

  // SQLite tries to open /dev/urandom, and works without it.
  __syscall_openat__proxy: "none",
  __syscall_openat: (folder, path, flags, rest) => -{{{ cDefs.ENOENT }}},

  emscripten_num_logical_cores__deps: ["$host"],
  emscripten_num_logical_cores: () => host.threadCount(),
});

const onAnyThread = `is_windows stat stat_file read_link absolute real_path list open open_scratch read write truncate sync
  close wait_until_closed rename remove make_folder remove_folder sync_folder set_date run_program wait`.split(/\s+/);
const onMainThread = `lock unlock watch unwatch take_events catch_interrupts exit_interrupted
  terminal_columns`.split(/\s+/);

for (const name of [...onAnyThread, ...onMainThread]) {
  const call = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const parameters = onMainThread.includes(name) ? "reply, a, b" : "reply, a, b, c, d";
  addToLibrary({
    [`node_${name}`]: eval(`(${parameters}) => host.calls.${call}(${parameters})`),
    [`node_${name}__deps`]: ["$host"],
    [`node_${name}__proxy`]: onMainThread.includes(name) ? "sync" : "none",
  });
}
