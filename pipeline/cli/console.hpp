// A command's output. Results go to standard output, as text or as one JSON object.
// Diagnostics and progress go to standard error.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/json_writer.hpp"
#include "base/progress.hpp"

namespace spritebake {

// Shows progress on standard error. On a terminal it is a bar that redraws itself; elsewhere it is an occasional plain
// line. Work that finishes quickly shows nothing.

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

  /// The width of the terminal, or 0 if standard error is not a terminal.
  int columns_;
  std::mutex mutex_;
  std::string atlas_;
  std::string stage_;
  size_t total_ = 0;
  std::atomic<size_t> done_ = 0;
  Clock::time_point next_draw_;
  bool on_screen_ = false;
};

enum class Result : uint8_t { ok, differs, error };

/// What goes to standard output: lines of text, one JSON object, or that object on a single line.
enum class ResultFormat : uint8_t { text, json, json_line };

class Console {
 public:
  explicit Console(ResultFormat format);

  ResultFormat format() const { return format_; }
  Progress& progress() { return progress_; }

  /// Prints a line of the result. Under --json it prints nothing.
  void print(std::string_view line);
  /// Prints each distinct diagnostic once, even if several atlases share a bad file.
  /// Errors are held until `flush`, so that they come last.
  /// Of many similar warnings or notes only the first few are printed, and `flush` says how many more there were.
  void report(const Diagnostic& diagnostic);
  /// Adds a diagnostic to the result and to the JSON without printing it, for one that an earlier console has printed.
  /// Returns false if this console has it already.
  bool record(const Diagnostic& diagnostic);
  /// Prints a diagnostic at once, however many similar ones there are. It is meant for notes on work in progress.
  void announce(const Diagnostic& note);
  void flush();

  /// The top-level JSON object. It is still open, so a command can add members.
  JsonWriter& json() { return json_; }
  /// Opens the atlas's object in "atlases". The caller ends it.
  JsonWriter& atlas_json(std::string_view name) { return atlases_.key(name).object(); }
  /// Records a result. The console keeps the worst one that it is given.
  void conclude(Result result) { result_ = std::max(result_, result); }
  Result result() const { return result_; }

  /// Notes that a command is about to run, so that `finish` prints the JSON object even if nothing goes wrong.
  void start() { started_ = true; }
  /// Flushes, and prints the JSON object, if one was asked for and there is a result or an error.
  void finish();

 private:
  ResultFormat format_;
  bool colors_;
  bool started_ = false;
  ProgressBar progress_;
  Result result_ = Result::ok;
  std::set<Diagnostic> reported_;
  std::vector<Diagnostic> errors_;
  /// Warnings or notes that differ only in their names and numbers.
  struct Alike {
    size_t count = 0;
    Diagnostic first_left_out;
  };
  std::map<std::string, Alike> alike_;
  JsonWriter json_;
  JsonWriter diagnostics_{1};
  JsonWriter atlases_{1};
};

}  // namespace spritebake
