#include "base/parallel.hpp"

#ifndef SPRITEBAKE_PLAIN_THREADS
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/heap.hpp"
#include "base/progress.hpp"

namespace spritebake {
namespace {

#ifdef SPRITEBAKE_PLAIN_THREADS

// Debian's oneTBB does not build as WebAssembly, and ThreadSanitizer cannot see the synchronisation inside it. Those
// two builds have this pool instead.
std::atomic<size_t> thread_limit = 0;

size_t thread_count() {
  static const size_t cores = std::max(1U, std::thread::hardware_concurrency());
  return thread_limit != 0 ? thread_limit.load() : cores;
}

/// A pool of threads, which start when they are first needed and run until the process ends.
class Pool {
 public:
  /// Runs `task` on the calling thread, and on up to `helpers` other threads that become free before that call ends.
  void run(size_t helpers, const std::function<void()>& task) {
    std::unique_lock lock(mutex_);
    for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    Offer offer{task, ++offers_made_, helpers};
    offers_.push_back(&offer);
    lock.unlock();
    changed_.notify_all();
    task();
    lock.lock();
    std::erase(offers_, &offer);
    // While waiting, help only with newer loops.
    // An older loop may enclose this one, and working on it could delay our return for a long time.
    while (offer.running > 0) help_or_wait(lock, offer.number);
  }

 private:
  struct Offer {
    const std::function<void()>& task;
    uint64_t number;
    size_t wanted;
    size_t running = 0;
  };

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) help_or_wait(lock, 0);
  }

  void help_or_wait(std::unique_lock<std::mutex>& lock, uint64_t after) {
    const auto found =
        std::ranges::find_if(offers_, [&](const Offer* one) { return one->number > after && one->wanted > 0; });
    if (found == offers_.end()) return changed_.wait(lock);
    Offer& offer = **found;
    --offer.wanted;
    ++offer.running;
    lock.unlock();
    offer.task();
    lock.lock();
    // The task returns only when no work is left.
    offer.wanted = 0;
    if (--offer.running == 0) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Offer*> offers_;
  uint64_t offers_made_ = 0;
  size_t threads_ = 0;
};

void run_tasks(size_t count, const std::function<void()>& task) {
  static auto* const pool = new Pool();
  pool->run(count - 1, task);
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
  // Each task takes the next few indices, so work starts in order and the threads seldom contend for the counter.
  const size_t threads = thread_count();
  const size_t step = std::clamp<size_t>(count / (threads * 64), 1, 32);
  std::atomic<size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  // No exception may escape a task.
  // If one did, oneTBB would cancel the loops nested in this one, and they would return unfinished.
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
    run_tasks(std::min(count, threads), [&] {
      renew_huge_heap();
      drain();
    });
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
