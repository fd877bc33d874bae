// Where a command's words go: results to standard output, as text or as one JSON object; the rest to standard error.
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

// Progress on standard error: a bar that redraws itself on a terminal, and a plain line now and then elsewhere.
// Work that is over quickly shows nothing.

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

enum class Result : uint8_t { ok, differs, error };

/// What goes to standard output: lines of text, one JSON object, or that object on a single line.
enum class ResultFormat : uint8_t { text, json, json_line };

class Console {
 public:
  explicit Console(ResultFormat format);

  ResultFormat format() const { return format_; }
  Progress& progress() { return progress_; }

  /// A line of the result. Left out under --json.
  void print(std::string_view line);
  /// Each is printed once, though several atlases may share a bad file. Errors wait for `flush`, so that they come
  /// last, and so does the count of the warnings and notes that are left out for being like many others.
  void report(const Diagnostic& diagnostic);
  /// Counts a diagnostic that an earlier console printed towards the result and the JSON, and never prints it.
  /// Returns false if this console has it already.
  bool record(const Diagnostic& diagnostic);
  /// A note on work in progress, which is printed at once however many there are.
  void announce(const Diagnostic& note);
  void flush();

  /// The JSON object, which is open for members.
  JsonWriter& json() { return json_; }
  /// Opens the atlas's object in "atlases". The caller ends it.
  JsonWriter& atlas_json(std::string_view name) { return atlases_.key(name).object(); }
  /// The worst result given stands.
  void conclude(Result result) { result_ = std::max(result_, result); }
  Result result() const { return result_; }

  /// A command is about to run, so there will be a result.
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
