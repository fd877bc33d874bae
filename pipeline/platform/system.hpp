// What the program needs from the operating system besides the disk.
#pragma once

#include <exception>
#include <memory>

namespace spritebake {

/// Unwinds the program after Ctrl-C, so that finished work is recorded and staged files are removed.
struct Interrupted : std::exception {};

/// From now on SIGINT and SIGTERM make `stop_if_interrupted` throw, and a second one ends the process.
void catch_interrupts();
void stop_if_interrupted();
/// Ends the process by the signal that was caught, which is how a shell or a build tool learns of it.
[[noreturn]] void exit_interrupted();

/// Makes a write past the file size limit an error that we report, and keeps freed pixel buffers for reuse.
void prepare_process();

/// Never frees `memory`. Ending the process returns it all at once, which is much quicker than piece by piece.
void leave_to_exit(std::shared_ptr<const void> memory);

/// The width of the terminal that standard error writes to, or 0 if it is none that can redraw a line.
int terminal_columns();

}  // namespace spritebake
