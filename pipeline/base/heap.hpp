// Tunes malloc to avoid most page faults, which otherwise take a tenth of a bake. Only glibc on Linux needs this.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spritebake {

/// Makes the heap keep freed memory instead of returning it to the system, and grow in large steps.
void tune_heap();

/// Enables huge pages, if a quarter of `budget` bytes is enough to give each thread some.
/// `threads` is 0 for one thread on each core. Call this before any thread starts.
void allow_huge_pages(int threads, uint64_t budget);

/// Asks for huge pages for a block that was just allocated, and for the range that its heap will grow into.
/// It seldom makes a system call, and does nothing unless `allow_huge_pages` enabled them.
void prefer_huge_pages(const void* block, size_t size);

/// Asks for huge pages for the rest of every thread's heap.
/// Use it when a bake is known to need tens of megabytes for its table.
void prefer_huge_heaps();

/// Extends that request to what the calling thread's heap has grown by. Each parallel loop calls it on every thread.
/// It does nothing until `prefer_huge_heaps` has been called.
void renew_huge_heap();

}  // namespace spritebake
