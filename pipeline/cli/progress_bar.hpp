// Progress on standard error: a bar that redraws itself on a terminal, and a plain line now and then elsewhere.
// Work that is over quickly shows nothing.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

#include "engine/progress.hpp"

namespace spritebake {

class ProgressBar final : public Progress {
 public:
  ProgressBar();

  void begin_atlas(const std::string& name) override;
  void begin_stage(std::string_view stage, size_t total) override;
  void advance() override;
  void waiting_for(const std::string& folder) override;

  /// Takes the bar off the screen, before other text is printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(size_t done);

  /// 0 if standard error is no terminal.
  int columns_;
  std::mutex mutex_;
  std::string atlas_;
  std::string stage_;
  size_t total_ = 0;
  std::atomic<size_t> done_ = 0;
  Clock::time_point next_draw_;
  bool on_screen_ = false;
};

}  // namespace spritebake
