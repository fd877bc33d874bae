#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/progress.hpp"

namespace spritebake {
namespace {

#ifdef SPRITEBAKE_PLAIN_THREADS

// ThreadSanitizer cannot see the synchronisation inside the system's oneTBB, and would report every task as a race.
// Its build therefore starts plain threads for each loop.
std::atomic<size_t> thread_limit = 0;

size_t thread_count() {
  return thread_limit != 0 ? thread_limit.load() : std::max(2U, std::thread::hardware_concurrency());
}

void run_tasks(size_t count, const std::function<void()>& task) {
  std::vector<std::thread> others;
  for (size_t i = 1; i < count; ++i) others.emplace_back(task);
  task();
  for (std::thread& other : others) other.join();
}

void run_with_limit(int threads, const std::function<void()>& work) {
  struct Restore {
    size_t limit;
    ~Restore() { thread_limit = limit; }
  };
  const Restore restore{thread_limit.exchange(static_cast<size_t>(threads))};
  work();
}

#else

size_t thread_count() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

void run_tasks(size_t count, const std::function<void()>& task) {
  tbb::parallel_for(
      size_t{0}, count, [&](size_t /*index*/) { task(); }, tbb::simple_partitioner());
}

void run_with_limit(int threads, const std::function<void()>& work) {
  const tbb::global_control control(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

#endif

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  // Each task takes the next few indices, so work starts in order and the threads seldom meet.
  const size_t threads = thread_count();
  const size_t step = std::clamp<size_t>(count / (threads * 64), 1, 32);
  std::atomic<size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  // No exception leaves a task. oneTBB would cancel the loops nested in this one, and they would return unfinished.
  const auto drain = [&] {
    try {
      for (size_t first = next.fetch_add(step); first < count; first = next.fetch_add(step)) {
        for (size_t index = first; index < std::min(first + step, count); ++index) {
          stop_if_interrupted();
          work(index);
        }
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  if (count <= 1) {
    drain();
  } else {
    run_tasks(std::min(count, threads), drain);
  }
  if (failure) std::rethrow_exception(failure);
}

void in_parallel(std::initializer_list<std::function<void()>> tasks) {
  parallel_for(tasks.size(), [&](size_t i) { tasks.begin()[i](); });
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  // As in parallel_for, no exception passes through oneTBB, which may have been built for another C++ library.
  std::exception_ptr failure;
  run_with_limit(threads, [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace spritebake
