// What the program needs from the operating system besides the disk: signals, the console and other programs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/program.hpp"
#include "base/progress.hpp"

namespace spritebake {

/// Comes first in `main`. It makes a write past the file size limit an error that we report, and tunes the heap.
void prepare_process();

/// From now on Ctrl-C, or a request to end, makes `stop_if_interrupted` throw. A second one ends the process.
void catch_interrupts();
/// Ends the process in the way by which a shell or a build tool knows that it was interrupted.
[[noreturn]] void exit_interrupted();

/// Never frees `memory`. Ending the process returns it all at once, which is much quicker than piece by piece.
inline void leave_to_exit(std::shared_ptr<const void> memory) {
  static auto* const left = new std::vector<std::shared_ptr<const void>>();
  left->push_back(std::move(memory));
}

/// Passes the command line to the executable `name` that lies beside this one, so that one kill stops either.
/// `arguments` are main's, the program's name first. Throws an Error if it cannot be started.
[[noreturn]] void hand_over_to(const std::string& name, std::span<char* const> arguments);

/// Runs a program from the PATH, with no shell, and ends it when its time is up. Safe from any thread.
ProgramResult run_other_program(const std::string& name, const ProgramCall& call);

/// What to do about "out of memory".
std::string_view remedy_for_memory();

/// The width of the terminal that standard error writes to, or 0 if it is none that can redraw a line.
int terminal_columns();

// Build systems go by files' dates. A bake's output never depends on them, so these two bypass the Disk.

/// A date, in nanoseconds since 1970, later than or equal to that of every file saved before the call, and earlier
/// than that of every file saved after it. Takes up to one tick of the kernel's clock.
int64_t dividing_date_ns();
/// Sets the time of the file's last modification. Throws a DiskError.
void set_file_date(const std::string& path, int64_t date_ns);

}  // namespace spritebake
