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

/// Call this first in `main`.
/// On POSIX it turns a write past the file size limit into an error that we report, and tunes the heap.
/// On Windows it sets up the console for UTF-8. Under Node it finds out whether paths are those of Windows.
void prepare_process();

/// After this call, Ctrl-C or a termination request makes `stop_if_interrupted` throw. A second one ends the process.
void catch_interrupts();
/// Ends the process with the status that tells a shell or a build tool that it was interrupted.
[[noreturn]] void exit_interrupted();

/// Never frees `memory`. Ending the process returns it all at once, which is much quicker than piece by piece.
inline void leave_to_exit(std::shared_ptr<const void> memory) {
  static auto* const left = new std::vector<std::shared_ptr<const void>>();
  left->push_back(std::move(memory));
}

/// Runs the executable `name`, from this executable's folder, in place of this process and with its command line.
/// Killing this process stops that program too. `arguments` are those of `main`, the program's name first.
/// Throws an Error if the program cannot be started.
[[noreturn]] void hand_over_to(const std::string& name, std::span<char* const> arguments);

/// Runs a program from the PATH, with no shell, and ends it when its time is up. Safe from any thread.
ProgramResult run_other_program(const std::string& name, const ProgramCall& call);

/// The advice to print with an "out of memory" error.
std::string_view remedy_for_memory();

/// The width of the terminal that standard error writes to, or 0 if that is not a terminal that can redraw a line.
int terminal_columns();

// Build systems compare modification times. A bake's output never depends on those, so the next two bypass the Disk.

/// Returns a time, in nanoseconds since 1970, that separates the files saved before this call from those saved after
/// it. Files saved before have that modification time or an earlier one, and files saved after have a later one.
/// The call takes up to one tick of the kernel's clock.
int64_t dividing_date_ns();
/// Sets the time of the file's last modification. Throws a DiskError.
void set_file_date(const std::string& path, int64_t date_ns);

}  // namespace spritebake
