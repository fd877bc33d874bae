// Threads, through oneTBB. Results go to slots by index, so the thread count never shows in an output.
#pragma once

#include <cstddef>
#include <functional>

namespace spritebake {

/// Calls work(0) to work(count - 1) on all threads; calls may nest. The first exception stops the rest and is rethrown.
/// Throws Interrupted soon after Ctrl-C. Hold no lock while calling it: a waiting thread takes on other tasks.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// The same for a few unlike tasks. On one thread they run in order.
void in_parallel(std::initializer_list<std::function<void()>> tasks);

/// Runs `work` with exactly `threads` threads for its parallel loops, or one per core if that is 0.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace spritebake
