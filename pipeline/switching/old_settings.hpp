// Holds another packer's settings and tracks which were carried over, so that none is dropped silently.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace spritebake {

class OldSettings {
 public:
  struct Setting {
    /// A plain value is a list of one.
    std::vector<std::string> values;
    Position position;
    bool is_used = false;
  };

  explicit OldSettings(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  void set(const std::string& key, std::vector<std::string> values, Position position);
  bool has(const std::string& key) const { return settings_.contains(key); }

  /// Says which files the settings under `prefix` apply to.
  /// Messages then show such a setting as the rest of its key, followed by those files.
  void name_group(const std::string& prefix, std::span<const std::string> files);

  // Each getter marks the setting as used. It returns `usual` if the setting is absent, and throws an Error if the
  // value has the wrong type.

  std::vector<std::string> list(const std::string& key, std::vector<std::string> usual = {});
  std::string text(const std::string& key, std::string usual = "");
  bool flag(const std::string& key, bool usual = false);
  double number(const std::string& key, double usual, double least, double most);
  int integer(const std::string& key, int usual, int least, int most);
  /// The value must be one of `words`. The first is the default.
  std::string word(const std::string& key, const Words& words);

  /// Warns that the setting is not carried over, or not in full, and says what happens instead.
  void warn(const std::string& key, std::string_view instead);
  /// Warns about each unused setting, unless `is_harmless` says that it changes nothing that a game sees.
  /// The harmless settings are listed in one note for each file.
  void report_unused(const std::function<bool(const std::string& key, const std::string& value)>& is_harmless);

 private:
  std::string shown(const std::string& key) const;
  [[noreturn]] void fail(const std::string& key, std::string_view wanted) const;

  Diagnostics* diagnostics_;
  std::map<std::string, Setting> settings_;
  std::map<std::string, std::string> groups_;
};

}  // namespace spritebake
