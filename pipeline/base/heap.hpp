// Spares a bake most of its page faults, which are otherwise a tenth of its time. Only glibc on Linux needs it.
#pragma once

#include <cstddef>

namespace spritebake {

/// Makes the heap keep what is freed, and grow in large steps. Call it before any thread starts.
void tune_heap();

/// Asks for huge pages under a block that was just allocated, and where its heap will grow next. It seldom makes a
/// system call, and does nothing without `tune_heap`.
void prefer_huge_pages(const void* block, size_t size);

}  // namespace spritebake
