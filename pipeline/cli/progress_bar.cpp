#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/json_text.hpp"
#include "base/process.hpp"

namespace spritebake {
namespace {

using namespace std::chrono_literals;

constexpr auto first_bar = 200ms;
constexpr auto between_bars = 50ms;
constexpr auto between_lines = 2s;
constexpr size_t bar_width = 30;
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar() : columns_(terminal_columns()) {}

void ProgressBar::begin_atlas(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::string escaped = json_string(name);
  atlas_ = escaped.substr(1, escaped.size() - 2);
  next_draw_ = Clock::now() + (columns_ > 0 ? first_bar : between_lines);
}

void ProgressBar::begin_stage(std::string_view stage, size_t total) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
  total_ = total;
  done_ = 0;
}

void ProgressBar::advance() {
  const size_t done = ++done_;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + (columns_ > 0 ? between_bars : between_lines);
  draw(std::min(done, total_));
}

void ProgressBar::draw(size_t done) {
  if (columns_ == 0) {
    std::fputs(fmt::format("{}: {} {}/{}\n", atlas_, stage_, done, total_).c_str(), stderr);
    return;
  }
  const std::string bar(bar_width * done / std::max<size_t>(total_, 1), '#');
  std::string line = fmt::format("{}: {:9} [{:.<{}}] {}/{}", atlas_, stage_, bar, bar_width, done, total_);
  line.resize(std::min(line.size(), static_cast<size_t>(columns_) - 1));  // a line that wraps cannot be redrawn
  std::fputs((erase_line + line).c_str(), stderr);
  on_screen_ = true;
}

void ProgressBar::waiting_for(const std::string& folder) {
  clear();
  std::fputs(fmt::format("waiting for another spritebake to finish with {}\n", json_string(folder)).c_str(), stderr);
}

void ProgressBar::clear() {
  const std::scoped_lock lock(mutex_);
  if (on_screen_) std::fputs(erase_line, stderr);
  on_screen_ = false;
}

}  // namespace spritebake
