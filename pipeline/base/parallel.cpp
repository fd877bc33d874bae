#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "base/process.hpp"

namespace spritebake {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  // Each task takes the next few indices, so work starts in order and the threads seldom meet.
  const auto threads = static_cast<size_t>(tbb::this_task_arena::max_concurrency());
  const size_t step = std::clamp<size_t>(count / (threads * 64), 1, 32);
  std::atomic<size_t> next = 0;
  const auto drain = [&](size_t /*task*/) {
    try {
      for (size_t first = next.fetch_add(step); first < count; first = next.fetch_add(step)) {
        for (size_t index = first; index < std::min(first + step, count); ++index) {
          stop_if_interrupted();
          work(index);
        }
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  if (count <= 1) return drain(0);
  // Isolated, so that a failure in an outer loop cannot make this one return early as if it had finished.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(size_t{0}, std::min(count, threads), drain, tbb::simple_partitioner(), context);
}

void in_parallel(std::initializer_list<std::function<void()>> tasks) {
  parallel_for(tasks.size(), [&](size_t i) { tasks.begin()[i](); });
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control control(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

}  // namespace spritebake
