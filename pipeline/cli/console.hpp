// Where a command's words go: results to standard output, as text or as one JSON object; the rest to standard error.
#pragma once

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
  /// Each is printed once, though several atlases may share a bad file.
  void report(const Diagnostic& diagnostic);

  /// Adds to the JSON object: a member of its own, or one of "atlases".
  void set(std::string key, std::string json) { members_.emplace_back(std::move(key), std::move(json)); }
  void set_atlas(std::string name, JsonMembers members);
  /// The worst result given stands.
  void conclude(Result result) { result_ = std::max(result_, result); }
  Result result() const { return result_; }

  /// A command is about to run, so there will be a result.
  void start() { started_ = true; }
  /// Prints the JSON object, if one was asked for and there is a result or an error.
  void finish();

 private:
  bool json_;
  bool started_ = false;
  ProgressBar progress_;
  Result result_ = Result::ok;
  std::set<Diagnostic> reported_;
  std::vector<std::string> diagnostics_;
  JsonMembers members_;
  JsonMembers atlases_;
};

}  // namespace spritebake
