// Where a command's words go: results to standard output, as text or as one JSON object; the rest to standard error.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/json_text.hpp"
#include "cli/progress_bar.hpp"

namespace spritebake {

enum class Result : uint8_t { ok, differs, error };

class Console {
 public:
  explicit Console(bool json) : json_(json) {}

  Progress& progress() { return progress_; }

  /// A line of the result. Left out under --json.
  void print(std::string_view line);
  /// Each is printed once, though several atlases may share a bad file. Errors wait for `flush`, so that they come
  /// last, and so does the count of the warnings and notes that are left out for being like many others.
  void report(const Diagnostic& diagnostic);
  /// A note on work in progress, which is printed at once however many there are.
  void announce(const Diagnostic& note);
  void flush();

  /// Adds to the JSON object: a member of its own, or one of "atlases".
  void set(std::string key, std::string json) { members_.emplace_back(std::move(key), std::move(json)); }
  void set_atlas(std::string name, JsonMembers members);
  /// The worst result given stands.
  void conclude(Result result) { result_ = std::max(result_, result); }
  Result result() const { return result_; }

  /// A command is about to run, so there will be a result.
  void start() { started_ = true; }
  /// Flushes, and prints the JSON object, if one was asked for and there is a result or an error.
  void finish();

 private:
  bool json_;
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
  std::vector<std::string> diagnostics_;
  JsonMembers members_;
  JsonMembers atlases_;
};

}  // namespace spritebake
