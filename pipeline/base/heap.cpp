#include "base/heap.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#if defined(__linux__) && defined(__GLIBC__)
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace spritebake {
namespace {

/// A block of this size gets a mapping of its own, unless the heap has room for it.
constexpr int least_mapped_bytes = 8 << 20;
/// The least M_TOP_PAD. Without this padding, a thread's heap would grow by one system call for each sprite.
constexpr int least_pad = 4 << 20;
/// The size of each heap that glibc makes for a thread, and its alignment.
constexpr int thread_heap_bytes = 64 << 20;
constexpr uintptr_t huge_page_bytes = 2 << 20;

bool wants_huge_pages = false;
std::atomic<bool> wants_huge_heaps = false;

/// Returns the end of the heap that holds this address. The main thread's heap ends at the program break.
uintptr_t end_of_heap(uintptr_t address) {
  const auto program_break = reinterpret_cast<uintptr_t>(::sbrk(0));
  return address <= program_break ? program_break : address + thread_heap_bytes - address % thread_heap_bytes;
}

/// Asks for huge pages in a range. The kernel applies the advice to the parts that are mapped, so errors are ignored.
void advise_huge_pages(uintptr_t start, uintptr_t end) {
  start = (start + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (start < end) ::madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
}

bool has_memory_limit() {
  return std::ranges::any_of(std::array{RLIMIT_DATA, RLIMIT_AS}, [](auto resource) {
    rlimit limit = {};
    return ::getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  });
}

}  // namespace

void tune_heap() {
  // By default glibc maps and unmaps each large buffer, and the page faults cost more than drawing in it.
  ::mallopt(M_MMAP_THRESHOLD, least_mapped_bytes);
  ::mallopt(M_TRIM_THRESHOLD, 128 << 20);
  ::mallopt(M_TOP_PAD, least_pad);
}

void allow_huge_pages(int threads, uint64_t budget) {
  // A huge page must lie in memory that is already mapped, so each thread's heap starts with a large pad. The pad has
  // two costs: an image in it stays resident after it is freed, and even an unused pad counts against resource limits.
  // So the pad is capped by the budget, and is not enlarged under a memory limit.
  cpu_set_t cores;
  if (has_memory_limit() || ::sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  const uint64_t share = budget / 4 / static_cast<uint64_t>(threads > 0 ? threads : CPU_COUNT(&cores));
  const auto pad = static_cast<int>(std::min<uint64_t>(share, thread_heap_bytes));
  // A sanitizer's allocator refuses the option.
  wants_huge_pages = pad >= 2 * least_pad && ::mallopt(M_TOP_PAD, pad) == 1;
}

void prefer_huge_pages(const void* block, size_t size) {
  if (!wants_huge_pages) return;
  const auto address = reinterpret_cast<uintptr_t>(block);
  uintptr_t end = address + size;
  if (size < least_mapped_bytes) {
    // Ask once for each huge page that a block reaches.
    static std::array<std::atomic<uintptr_t>, 1021> asked;
    const uintptr_t page = end / huge_page_bytes;
    if (asked[page % asked.size()].load(std::memory_order_relaxed) == page) return;
    asked[page % asked.size()].store(page, std::memory_order_relaxed);
    // The kernel takes a while to zero a huge page, and a small bake would not earn that time back.
    static std::atomic<size_t> pages_reached = 0;
    if (constexpr size_t small_bake = 4; ++pages_reached <= small_bake) return;
    end = end_of_heap(end);
  }
  advise_huge_pages(address, end);
}

void prefer_huge_heaps() {
  wants_huge_heaps = wants_huge_pages;
  renew_huge_heap();
}

void renew_huge_heap() {
  if (!wants_huge_heaps) return;
  // Find the unused part of the heap by allocating a large block, which comes from there. If the heap is nearly full,
  // this also makes it grow now, so that the new part gets the advice before it is used. The block is never written.
  constexpr size_t probe_bytes = least_mapped_bytes - (1 << 20);
  const auto probe = std::make_unique_for_overwrite<char[]>(probe_bytes);
  const auto address = reinterpret_cast<uintptr_t>(probe.get());
  const uintptr_t end = end_of_heap(address + probe_bytes);
  thread_local uintptr_t advised_end = 0;
  if (std::exchange(advised_end, end) != end) advise_huge_pages(address, end);
}

}  // namespace spritebake

#else

void spritebake::tune_heap() {}
void spritebake::allow_huge_pages(int /*threads*/, uint64_t /*budget*/) {}
void spritebake::prefer_huge_pages(const void* /*block*/, size_t /*size*/) {}
void spritebake::prefer_huge_heaps() {}
void spritebake::renew_huge_heap() {}

#endif
