// Spares a bake most of its page faults, which are otherwise a tenth of its time. Only glibc on Linux needs it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spritebake {

/// Makes the heap keep what is freed, and grow in large steps.
void tune_heap();

/// Allows huge pages, if a quarter of the `budget` of bytes is enough to give each thread some. `threads` is 0 for one
/// on each core. Call it before any thread starts.
void allow_huge_pages(int threads, uint64_t budget);

/// Asks for huge pages under a block that was just allocated, and where its heap will grow next. It seldom makes a
/// system call, and does nothing without `allow_huge_pages`.
void prefer_huge_pages(const void* block, size_t size);

/// The same for the calling thread's heap, in a bake that is known to need tens of megabytes for its table.
void prefer_huge_heap();

}  // namespace spritebake
